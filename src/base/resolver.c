#include "base/resolver.h"

#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40 };

struct known {
    char *path;
    bool is_folder;
};

static struct known follow(struct resolver *resolver, const char *path, int links);

static struct known follow_parent(struct resolver *resolver, const char *path, int links)
{
    char *const parent = mem_strndup(path, (size_t)(strrchr(path, '/') - path));
    const struct known known = follow(resolver, parent, links);

    free(parent);
    return known;
}

static char *child_of(const char *folder, const char *name)
{
    if (text_is(name, "") || text_is(name, "."))
        return mem_strdup(folder);
    return mem_format("%s/%s", text_is(folder, "/") ? "" : folder, name);
}

static struct known look(struct resolver *resolver, const char *path, int links)
{
    const struct known parent = follow_parent(resolver, path, links);
    const char *const name = strrchr(path, '/') + 1;
    struct stat status;

    if (parent.is_folder && text_is(name, ".."))
        return (struct known){path_clean(parent.path, name), true};
    char *const child = child_of(parent.path, name);
    if (!parent.is_folder || lstat(child, &status) != 0)
        return (struct known){child, false};
    if (!S_ISLNK(status.st_mode) || links == MOST_LINKS || map_find(&resolver->unfollowed, child))
        return (struct known){child, S_ISDIR(status.st_mode)};

    map_add(&resolver->links, child);
    char *const target = mem_alloc(PATH_MAX + 1, 1);
    char *const next =
        path_join(parent.path, readlink(child, target, PATH_MAX) > 0 ? target : name);
    const struct known end = follow(resolver, next, links + 1);
    free(next);
    free(target);
    free(child);
    return (struct known){mem_strdup(end.path), end.is_folder};
}

static struct known follow(struct resolver *resolver, const char *path, int links)
{
    static char root[] = "/";

    if (!*path)
        return (struct known){root, true};
    struct known *known = map_get(&resolver->known, path);
    if (!known) {
        known = mem_alloc(1, sizeof *known);
        *known = look(resolver, path, links);
        map_enter(&resolver->known, path)->value = known;
    }
    return *known;
}

const char *resolver_follow(struct resolver *resolver, const char *path)
{
    return follow(resolver, path, 0).path;
}

char *resolver_locate(struct resolver *resolver, const char *path)
{
    return child_of(follow_parent(resolver, path, 0).path, strrchr(path, '/') + 1);
}

void resolver_free(struct resolver *resolver)
{
    for (size_t i = 0; i < resolver->known.count; i++) {
        struct known *const known = resolver->known.entries[i].value;
        free(known->path);
        free(known);
    }
    map_free(&resolver->known);
    map_free(&resolver->links);
    map_free(&resolver->unfollowed);
}
