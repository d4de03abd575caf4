#include "record/lookup.h"

#include "base/mem.h"

#include <stdlib.h>

void lookup_set_read(struct lookup *lookup, int64_t size, int64_t mtime)
{
    lookup->kind = LOOKUP_READ;
    if (!lookup->version)
        lookup->version = mem_alloc(1, sizeof *lookup->version);
    *lookup->version =
        (struct file){.size = size, .mtime = mtime, .system = lookup->version->system};
}

static void free_parts(const struct lookup *lookup)
{
    free(lookup->name);
    free(lookup->place);
    free(lookup->resolved);
    free(lookup->version);
}

void lookup_drop(struct lookups *lookups, bool (*test)(const struct lookup *, const void *context),
                 const void *context)
{
    size_t kept = 0;

    for (size_t i = 0; i < lookups->count; i++) {
        if (test(&lookups->items[i], context))
            free_parts(&lookups->items[i]);
        else
            lookups->items[kept++] = lookups->items[i];
    }
    lookups->count = kept;
}

struct lookup lookup_copy(const struct lookup *lookup, const struct file *version)
{
    struct lookup copy = {.kind = lookup->kind,
                          .name = mem_strdup(lookup->name),
                          .place = lookup->place ? mem_strdup(lookup->place) : NULL,
                          .resolved = lookup->resolved ? mem_strdup(lookup->resolved) : NULL,
                          .digest = lookup->digest};

    if (version) {
        copy.version = mem_alloc(1, sizeof *version);
        *copy.version = *version;
        copy.version->path = NULL;
    }
    return copy;
}

void lookup_free_all(struct lookups *lookups)
{
    for (size_t i = 0; i < lookups->count; i++)
        free_parts(&lookups->items[i]);
    free(lookups->items);
    free(lookups->reads);
    *lookups = (struct lookups){0};
}
