#include "inject/wire/session.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "inject/wire/rawfile.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct session *session_attach(const char *path)
{
    const int fd = path ? rawfile_open(AT_FDCWD, path, O_RDWR) : -1;

    if (fd < 0)
        return NULL;
    void *const map = mmap(NULL, sizeof(struct session), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    close(fd);
    return map == MAP_FAILED ? NULL : map;
}

int64_t session_new_id(struct session *session)
{
    return atomic_fetch_add(&session->next_id, 1) + 1;
}

/* Returns the length of the innermost folder of a list that holds path, or 0. */
static size_t depth_in(const char (*list)[PATH_MAX], const char *path)
{
    size_t depth = 0;

    for (size_t i = 0; i < SESSION_MOST_ROOTS; i++)
        if (*list[i] && path_below(list[i], path) && strlen(list[i]) > depth)
            depth = strlen(list[i]);
    return depth;
}

static bool is_below(const char *folder, const char *path)
{
    return folder && *folder && path_below(folder, path);
}

/* To allow a folder around the tree, or around the scratch folder, is not to allow those. */
bool session_allows(const struct session *session, const char *path)
{
    const size_t depth = depth_in(session->allowed, path);
    const char *const original = session_original(session);

    return depth > 0 && depth > depth_in(session->roots, path) &&
           !is_below(session->scratch, path) &&
           !(is_below(original, path) && strlen(original) >= depth);
}

bool session_holds(const struct session *session, const char *path)
{
    return is_below(session->temporary, path) ||
           (depth_in(session->roots, path) > 0 && !session_allows(session, path));
}

bool session_discards(const struct session *session, const char *path)
{
    return session_holds(session, path) || is_below(session->prefix, path) ||
           (depth_in(session->layers, path) > 0 && !session_allows(session, path) &&
            !is_below(session->scratch, path) && !is_below(session_original(session), path));
}

bool session_permits(const struct session *session, const char *path)
{
    return session->in_place || session_discards(session, path) || session_allows(session, path) ||
           is_below(session->scratch, path) || is_below(session->stage, path) ||
           is_below("/proc", path) || (is_below("/dev", path) && !session_shared_temporary(path));
}

const char *session_shared_temporary(const char *path)
{
    static const char *const folders[] = {SESSION_TEMPORARIES};
    const char *rest = NULL;

    for (size_t i = 0; i < COUNT_OF(folders) && !rest; i++)
        rest = path_below(folders[i], path);
    return rest;
}

bool session_wrote(const struct session *session, const struct stat *status)
{
    return fs_nanoseconds(status->st_ctim) > session->start;
}

const char *session_original(const struct session *session)
{
    return *session->prefix ? session->roots[0] + strlen(session->prefix) : NULL;
}
