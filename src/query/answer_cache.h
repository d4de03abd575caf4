/* Keeps the answer to a question about many units in the store's cache. Even stored traces take a
 * millisecond each to read, so a question about a whole build is not asked of them twice.
 *
 *     if (answer_cache_open(&cache, "question", units, count))
 *         read the answer with answer_cache_take_text and answer_cache_take_number
 *     else
 *         survey, write the answer with answer_cache_put_text and answer_cache_put_number, and call
 * answer_cache_keep
 */
#ifndef QUERY_ANSWER_CACHE_H
#define QUERY_ANSWER_CACHE_H

#include "record/config.h"

struct answer_cache {
    struct store *store; /* NULL if the answer cannot be kept */
    struct digest key;
    struct buf bytes; /* lasts until exit, once an answer is read from it */
    size_t at;
    unsigned long warnings; /* those given before the survey */
};

/* Tells whether an answer is there. None ever is for a what-if, or if a unit has been edited. The
 * question must change whenever the answer's form or meaning does. */
bool answer_cache_open(struct answer_cache *cache, const char *question,
                       const struct unit *const *units, size_t count);
/* Returns the next text, which may be NULL. */
const char *answer_cache_take_text(struct answer_cache *cache);
/* Returns the next number. */
uint32_t answer_cache_take_number(struct answer_cache *cache);
/* Appends a text, which may be NULL. */
void answer_cache_put_text(struct answer_cache *cache, const char *text);
/* Appends a number. */
void answer_cache_put_number(struct answer_cache *cache, size_t number);
/* Stores the answer and frees it. One that came with a warning is dropped, since the warning would
 * be lost the next time. */
void answer_cache_keep(struct answer_cache *cache);

#endif
