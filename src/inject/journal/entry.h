/* The fields of one journal entry, being packed or taken apart. {0} is an empty one. */
#ifndef JOURNAL_ENTRY_H
#define JOURNAL_ENTRY_H

#include "base/buf.h"
#include "base/digest.h"
#include "base/strvec.h"
#include "inject/wire/journal.h"
#include "record/lookup.h"

#include <stdio.h>

struct entry {
    enum entry_kind kind;
    int64_t line;
    struct buf bytes;
    size_t at; /* of the next field to take */
};

/* Adds a field. */
void entry_put(struct entry *entry, const char *text);
/* Adds a number. */
void entry_put_number(struct entry *entry, int64_t number);
/* Adds a digest. */
void entry_put_digest(struct entry *entry, struct digest digest);
/* Adds a list. */
void entry_put_list(struct entry *entry, const struct strvec *list);
/* Adds lookups. */
void entry_put_lookups(struct entry *entry, const struct lookups *lookups);
/* Appends the entry to the journal and frees it. Returns its place there. */
int64_t entry_send(struct entry *entry, struct session *session);

/* Reads a journal's next entry over the last one; false at the end. */
bool entry_read(struct entry *entry, FILE *journal);
/* Takes the next field, which lasts until the next entry_read; "" if there is none. */
const char *entry_take(struct entry *entry);
/* Takes a copy of the next field, to free; NULL if it is empty. */
char *entry_take_optional(struct entry *entry);
/* Takes a number. */
int64_t entry_take_number(struct entry *entry);
/* Takes a digest. */
struct digest entry_take_digest(struct entry *entry);
/* Takes a list, for the caller to free. */
struct strvec entry_take_list(struct entry *entry);
/* Takes lookups, likewise; none if they are cut short. */
struct lookups entry_take_lookups(struct entry *entry);

#endif
