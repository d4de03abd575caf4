#include "inject/wire/session.h"

#include "base/fs.h"
#include "base/path.h"
#include "inject/wire/sniff.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct session *session_attach(const char *path)
{
    const int fd = path ? sniff_open(AT_FDCWD, path, O_RDWR) : -1;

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

bool session_holds(const struct session *session, const char *path)
{
    for (size_t i = 0; i < SESSION_MOST_ROOTS && *session->roots[i]; i++)
        if (path_below(session->roots[i], path))
            return true;
    return path_below(session->temporary, path) != NULL;
}

bool session_wrote(const struct session *session, const struct stat *status)
{
    return fs_nanoseconds(status->st_ctim) > session->start;
}

const char *session_original(const struct session *session)
{
    return *session->prefix ? session->roots[0] + strlen(session->prefix) : NULL;
}
