#include "inject/wire/journal.h"

#include "inject/wire/rawfile.h"

#include <alloca.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

int64_t journal_append(struct session *session, enum entry_kind kind, int64_t line,
                       const char *fields, size_t length)
{
    char head[32];
    const size_t head_length = (size_t)snprintf(head, sizeof head, "%c%c%" PRId64, kind, 0, line);
    uint32_t size = (uint32_t)(head_length + 1 + length);
    const struct iovec parts[] = {
        {&size, sizeof size}, {head, head_length + 1}, {(void *)fields, length}};
    const ssize_t total = (ssize_t)(sizeof size + size);
    const int fd = rawfile_open(AT_FDCWD, session->journal, O_WRONLY | O_APPEND);

    if (fd < 0 || writev(fd, parts, 3) != total)
        session->broken = true;
    const int64_t place = lseek(fd, 0, SEEK_CUR) - total;
    close(fd);
    return place;
}

void journal_note(struct session *session, enum entry_kind kind, int64_t line, const char *first,
                  const char *second, const char *third)
{
    const char *const fields[] = {first, second, third, NULL};
    size_t length = 0;

    for (size_t i = 0; fields[i]; i++)
        length += strnlen(fields[i], PATH_MAX) + 1;
    char *const packed = alloca(length + 1), *end = packed;
    for (size_t i = 0; fields[i]; i++) {
        end = mempcpy(end, fields[i], strnlen(fields[i], PATH_MAX));
        *end++ = '\0';
    }
    journal_append(session, kind, line, packed, length);
}
