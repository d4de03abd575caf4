/* An entry of the trail (wire/trail.h), read back. */
#ifndef JOURNAL_STARTED_H
#define JOURNAL_STARTED_H

#include "inject/journal/entry.h"
#include "inject/wire/trail.h"

struct started {
    int64_t number; /* 0 if there is no such entry, or if it was not read by its number */
    int64_t above, by;
    char *starter, *directory;
    struct strvec argv;
};

/* Takes an ENTRY_COMMAND or ENTRY_SHELL apart. */
struct started started_take(struct entry *entry);
/* Reads the entry of that number, which may be 0, from a journal, which may be NULL. */
struct started started_load(FILE *journal, int64_t number);
/* Frees what was read. */
void started_free(struct started *started);

#endif
