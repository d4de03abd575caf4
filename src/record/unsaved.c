#include "record/unsaved.h"

#include "base/map.h"
#include "base/resolver.h"

static struct map texts; /* by resolved path */
static struct resolver resolver;

void unsaved_set(const char *path, const struct buf *text)
{
    map_enter(&texts, resolver_follow(&resolver, path))->value = (void *)text;
}

static const struct buf *find(const char *path)
{
    return texts.count > 0 ? map_get(&texts, resolver_follow(&resolver, path)) : NULL;
}

bool unsaved_has(const char *path)
{
    return find(path) != NULL;
}

bool unsaved_read_file(struct buf *text, const char *path)
{
    const struct buf *const unsaved = find(path);

    if (unsaved)
        buf_add(text, unsaved->data, unsaved->length);
    return unsaved || buf_read_file(text, path);
}
