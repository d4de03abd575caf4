#include "journal/unprefix.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* Returns the new length. *tail gets the number of bytes that follow the last occurrence. */
static size_t drop(const char *prefix, char *bytes, size_t length, size_t *tail)
{
    const size_t skip = strlen(prefix);
    const char *from = bytes, *const end = bytes + length;
    char *to = bytes;

    for (const char *found; skip > 0 && (found = memmem(from, (size_t)(end - from), prefix, skip));
         from = found + skip) {
        memmove(to, from, (size_t)(found - from));
        to += found - from;
    }
    *tail = (size_t)(end - from);
    memmove(to, from, *tail);
    return (size_t)(to - bytes) + *tail;
}

size_t unprefix_bytes(const struct session *session, char *bytes, size_t length)
{
    size_t tail;
    return drop(session->prefix, bytes, length, &tail);
}

void unprefix_text(const struct session *session, char *text)
{
    unprefix_bytes(session, text, strlen(text) + 1);
}

void unprefix_list(const struct session *session, const struct strvec *list)
{
    for (size_t i = 0; i < list->count; i++)
        unprefix_text(session, list->items[i]);
}

bool unprefix_file(const struct session *session, const char *path)
{
    char chunk[1 << 16];
    off_t taken = 0, put = 0;
    ssize_t got = sizeof chunk;

    if (!*session->prefix)
        return true;
    const int fd = open(path, O_RDWR | O_CLOEXEC);
    bool fine = fd >= 0;
    while (fine && got == sizeof chunk && (got = pread(fd, chunk, sizeof chunk, taken)) > 0) {
        size_t tail;
        const size_t length = drop(session->prefix, chunk, (size_t)got, &tail);
        /* The chunk's end may cut an occurrence, so it is read again with the next. */
        const size_t again = got < (ssize_t)sizeof chunk ? 0
                             : tail < SESSION_PATH       ? tail
                                                         : SESSION_PATH;
        if (length < (size_t)got || put < taken)
            fine = pwrite(fd, chunk, length - again, put) == (ssize_t)(length - again);
        taken += got - (off_t)again;
        put += (off_t)(length - again);
    }
    fine = fine && got >= 0 && ftruncate(fd, put) == 0;
    close(fd);
    return fine;
}
