/* Binary search in an array of structs that is sorted by a uint32_t member. */
#ifndef BASE_SORTED_H
#define BASE_SORTED_H

#include <stddef.h>
#include <stdint.h>

/* Returns the index of the first item whose member is at least key, or count if there is none. */
#define SORTED_FIND(items, count, member, key)                                                     \
    ((count) ? sorted_find(&(items)->member, (count), sizeof *(items), (key)) : 0)

static inline size_t sorted_find(const uint32_t *first, size_t count, size_t stride, uint64_t key)
{
    size_t low = 0;

    for (size_t high = count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (*(const uint32_t *)((const char *)first + middle * stride) < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

#endif
