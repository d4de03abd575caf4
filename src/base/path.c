#include "base/path.h"

#include "base/buf.h"
#include "base/mem.h"
#include "base/strvec.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *path_base(const char *path)
{
    const char *const slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_suffix(const char *path)
{
    const char *const base = path_base(path);
    const char *const dot = strrchr(base, '.');
    return dot && dot > base ? dot : base + strlen(base);
}

char *path_with_suffix(const char *path, const char *suffix)
{
    return mem_format("%.*s%s", (int)(path_suffix(path) - path), path, suffix);
}

char *path_parent(const char *path)
{
    const char *const slash = strrchr(path, '/');
    if (!slash)
        return mem_strdup(".");
    return mem_strndup(path, slash == path ? 1 : (size_t)(slash - path));
}

char *path_join(const char *folder, const char *path)
{
    if (path[0] == '/')
        return mem_strdup(path);
    return mem_format("%s/%s", strcmp(folder, "/") == 0 ? "" : folder, path);
}

char *path_clean(const char *folder, const char *path)
{
    char *const result = path_join(folder, path);
    char *end = result;

    for (const char *part = result; *(part += strspn(part, "/"));) {
        const size_t length = strcspn(part, "/");
        if (length == 2 && part[0] == '.' && part[1] == '.') {
            while (end > result && *--end != '/')
                continue;
        } else if (length != 1 || part[0] != '.') {
            *end++ = '/';
            memmove(end, part, length);
            end += length;
        }
        part += length;
    }
    if (end == result)
        *end++ = '/';
    *end = '\0';
    return result;
}

char *path_locate(const char *path)
{
    char *const parent = path_parent(path);
    char *const folder = path_resolve(parent);
    char *const result = path_clean(folder, path_base(path));

    free(parent);
    free(folder);
    return result;
}

char *path_resolve(const char *path)
{
    char *const real = realpath(path, NULL);

    if (!real && strcmp(path, ".") == 0)
        diag_fatal("cannot tell the current folder:");
    return real ? real : path_locate(path);
}

const char *path_below(const char *folder, const char *path)
{
    const size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);

    if (strncmp(folder, path, length) != 0)
        return NULL;
    if (path[length] == '\0')
        return path + length;
    return path[length] == '/' ? path + length + 1 : NULL;
}

char *path_relative(const char *folder, const char *path)
{
    struct buf way = {0};
    char *const common = mem_strdup(folder);
    const char *rest;

    while (!(rest = path_below(common, path))) {
        *strrchr(common, '/') = '\0';
        buf_add_text(&way, way.length ? "/.." : "..");
    }
    buf_format(&way, "%s%s", way.length && *rest ? "/" : "", way.length || *rest ? rest : ".");
    free(common);
    return buf_take(&way);
}

char *path_for_user(const char *path)
{
    char *const here = getcwd(NULL, 0);
    const char *const rest = here ? path_below(here, path) : NULL;

    free(here);
    return mem_strdup(!rest ? path : *rest ? rest : ".");
}

char *path_confined(const char *path)
{
    struct strvec parts = {0};

    strvec_split(&parts, path, "/");
    for (size_t i = 0; i < parts.count; i++)
        if (strcmp(parts.items[i], "..") == 0)
            memset(parts.items[i], '_', 2);
    char *const result = strvec_join(&parts, "/");
    strvec_free(&parts);
    return result;
}
