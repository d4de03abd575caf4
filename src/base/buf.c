#include "base/buf.h"

#include "base/mem.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_BYTES = 4096 };

static void reserve(struct buf *buf, size_t more)
{
    if (buf->data && buf->length + more < buf->capacity)
        return;
    buf->capacity = buf->length * 2 + more + 64;
    buf->data = mem_resize(buf->data, buf->capacity, 1);
}

void buf_add(struct buf *buf, const void *bytes, size_t length)
{
    reserve(buf, length);
    if (length > 0)
        memcpy(buf->data + buf->length, bytes, length);
    buf->length += length;
    buf->data[buf->length] = '\0';
}

void buf_add_text(struct buf *buf, const char *text)
{
    buf_add(buf, text, strlen(text));
}

void buf_add_char(struct buf *buf, char byte)
{
    buf_add(buf, &byte, 1);
}

void buf_format(struct buf *buf, const char *format, ...)
{
    va_list args;
    char *text;

    va_start(args, format);
    const int length = vasprintf(&text, format, args);
    va_end(args);
    if (length < 0)
        diag_fatal("out of memory");
    buf_add(buf, text, (size_t)length);
    free(text);
}

bool buf_read_fd(struct buf *buf, int fd)
{
    for (;;) {
        reserve(buf, READ_BYTES);
        const ssize_t got = read(fd, buf->data + buf->length, buf->capacity - buf->length - 1);
        if (got > 0)
            buf->length += (size_t)got;
        buf->data[buf->length] = '\0';
        if (got == 0 || (got < 0 && errno != EINTR))
            return got == 0;
    }
}

bool buf_read_file(struct buf *buf, const char *path)
{
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    struct stat status;
    if (fstat(fd, &status) == 0 && S_ISREG(status.st_mode))
        reserve(buf, (size_t)status.st_size + READ_BYTES);
    const bool whole = buf_read_fd(buf, fd);
    close(fd);
    return whole;
}

void buf_remove_all(struct buf *buf, const char *text)
{
    buf->length = text_remove_all(buf->data, buf->length, text);
    if (buf->data)
        buf->data[buf->length] = '\0';
}

char *buf_take(struct buf *buf)
{
    buf_add(buf, "", 0);
    char *const text = buf->data;
    *buf = (struct buf){0};
    return text;
}

void buf_free(struct buf *buf)
{
    free(buf->data);
    *buf = (struct buf){0};
}
