/* A unit in the journal. In an ENTRY_UNIT, its lookups follow it. */
#ifndef JOURNAL_CAPTURED_H
#define JOURNAL_CAPTURED_H

#include "inject/journal/entry.h"
#include "record/config.h"

struct captured {
    int64_t id;
    enum pass pass;
    unsigned evidence;
    struct unit unit; /* its paths are absolute */
};

/* Adds a unit to an entry. */
void captured_put(const struct captured *captured, struct entry *entry);
/* Takes one from an entry. */
struct captured captured_take(struct entry *entry);
/* Returns the name of a unit's text, to free. There is no such file if its capture failed. */
char *captured_text_path(const struct session *session, int64_t id);

#endif
