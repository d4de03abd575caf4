/* Keeps the answer to a question about many units in the store's cache. Even stored traces take a
 * millisecond each to read, so a question about a whole build is not asked of them twice.
 *
 *     if (memo_open(&memo, "question", units, count))
 *         read the answer with memo_take_text and memo_take_number
 *     else
 *         survey, write the answer with memo_put_text and memo_put_number, and call memo_keep
 */
#ifndef QUERY_MEMO_H
#define QUERY_MEMO_H

#include "store/config.h"

struct memo {
    struct store *store; /* NULL if the answer cannot be kept */
    struct digest key;
    struct buf bytes; /* lasts until exit, once an answer is read from it */
    size_t at;
    unsigned long warnings; /* those given before the survey */
};

/* Tells whether an answer is there. None ever is for a what-if, or if a unit has been edited. The
 * question must change whenever the answer's form or meaning does. */
bool memo_open(struct memo *memo, const char *question, const struct unit *const *units,
               size_t count);
/* Returns the next text, which may be NULL. */
const char *memo_take_text(struct memo *memo);
/* Returns the next number. */
uint32_t memo_take_number(struct memo *memo);
/* Appends a text, which may be NULL. */
void memo_put_text(struct memo *memo, const char *text);
/* Appends a number. */
void memo_put_number(struct memo *memo, size_t number);
/* Stores the answer and frees it. One that came with a warning is dropped, since the warning would
 * be lost the next time. */
void memo_keep(struct memo *memo);

#endif
