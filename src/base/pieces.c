#include "base/pieces.h"

#include "base/diag.h"
#include "base/mem.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void pieces_each(const char *path, void (*visit)(const char *lines, size_t length, void *context),
                 void *context)
{
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    size_t room = 1 << 15, held = 0;
    char *bytes = mem_resize(NULL, room + 1, 1);

    for (ssize_t got = 1; got != 0;) {
        if (held == room)
            bytes = mem_resize(bytes, (room *= 2) + 1, 1);
        if (fd < 0 || ((got = read(fd, bytes + held, room - held)) < 0 && errno != EINTR))
            diag_fatal("cannot read %s:", path);
        const char *const newline = got > 0 ? memrchr(bytes + held, '\n', (size_t)got) : NULL;
        held += got > 0 ? (size_t)got : 0;
        const size_t length = newline ? (size_t)(newline + 1 - bytes) : got == 0 ? held : 0;
        if (length == 0)
            continue;
        const char next = (char)(length < held ? bytes[length] : 0);
        bytes[length] = '\0';
        visit(bytes, length, context);
        bytes[length] = next;
        memmove(bytes, bytes + length, held -= length);
    }
    free(bytes);
    close(fd);
}
