/* Keeps the answer to a question about many units in the store's cache. Even stored traces take a
 * millisecond each to read, so a question about a whole build is not asked of them twice.
 *
 * One function carries an answer both ways, with the calls below, so the two cannot disagree. If
 * answer_cache_open finds an answer they read it; otherwise they write one, for answer_cache_keep.
 */
#ifndef QUERY_ANSWER_CACHE_H
#define QUERY_ANSWER_CACHE_H

#include "base/map.h"
#include "record/config.h"

struct answer_cache {
    struct store *store; /* NULL if the answer cannot be kept */
    struct digest key;
    struct buf bytes; /* lasts until exit, once an answer is read from it */
    size_t at;
    bool is_reading;
    unsigned long warnings; /* those given before the survey */
};

/* Tells whether an answer is there. None ever is for a what-if, or if a unit has been edited. The
 * question must change whenever the answer's form or meaning does. */
bool answer_cache_open(struct answer_cache *cache, const char *question,
                       const struct unit *const *units, size_t count);
/* Writes a number and returns it, or returns the next. */
uint32_t answer_cache_number(struct answer_cache *cache, size_t number);
/* The same for a text, which may be NULL. */
const char *answer_cache_text(struct answer_cache *cache, const char *text);
/* Carries an array's length, and returns the array, whose items are zeroed if it is being read. */
void *answer_cache_array(struct answer_cache *cache, void *items, size_t *count, size_t size);
/* Carries the key of the entry at an index of a map, and returns that entry. */
struct map_entry *answer_cache_entry(struct answer_cache *cache, struct map *map, size_t index);
/* Stores an answer that has been written, and frees it. One that came with a warning is dropped,
 * since the warning would be lost the next time. */
void answer_cache_keep(struct answer_cache *cache);

#endif
