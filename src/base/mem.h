/* Allocation that succeeds or ends the program. */
#ifndef BASE_MEM_H
#define BASE_MEM_H

#include "base/diag.h"

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MEM_FRESH __attribute__((returns_nonnull, warn_unused_result))

/* Returns count zeroed items. */
void *mem_alloc(size_t count, size_t size) MEM_FRESH;
/* Returns items, moved to hold count of them. */
void *mem_resize(void *items, size_t count, size_t size) MEM_FRESH;
/* Returns items with a zeroed item at index count. For arrays grown by this call alone, from
 * NULL, one item at a time: the capacity is the next power of two, so none is stored. */
void *mem_grow(void *items, size_t count, size_t size) MEM_FRESH;
/* Adds a zeroed item to such an array, counts it, and gives its address. */
#define MEM_APPEND(items, count)                                                                   \
    ((items) = mem_grow((items), (count), sizeof(__typeof__(*(items)))), &(items)[(count)++])
/* Returns zeroed bytes that stay shared with the processes that this one forks; for munmap. */
void *mem_share(size_t size) MEM_FRESH;
/* Returns a copy of text. */
char *mem_strdup(const char *text) MEM_FRESH;
/* Returns a terminated copy of at most length bytes of text. */
char *mem_strndup(const char *text, size_t length) MEM_FRESH;
/* Returns what printf would print. */
char *mem_format(const char *format, ...) DIAG_PRINTF(1) MEM_FRESH;

#endif
