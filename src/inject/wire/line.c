#include "inject/wire/line.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

struct line line_parse(const char *value)
{
    struct line line = {0};
    char *rest;

    line.id = strtoll(value ? value : "", &rest, 10);
    line.flags = (unsigned)strtoul(rest, &rest, 10);
    line.output = strtoull(rest, &rest, 10);
    line.errors = strtoull(rest, &rest, 10);
    line.command = strtoll(rest, &rest, 10);
    line.target = rest + (*rest == ' ');
    if (line.output == 0)
        line.output = line_inode(STDOUT_FILENO);
    if (line.errors == 0)
        line.errors = line_inode(STDERR_FILENO);
    return line;
}

void line_format(const struct line *line, char *setting)
{
    snprintf(setting, LINE_BYTES,
             LINE_VARIABLE "=%" PRId64 " %u %" PRIu64 " %" PRIu64 " %" PRId64 " %s", line->id,
             line->flags, line->output, line->errors, line->command, line->target);
}

uint64_t line_inode(int fd)
{
    struct stat status;
    return fstat(fd, &status) == 0 ? status.st_ino : 0;
}
