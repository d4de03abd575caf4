#include "base/diag.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *diag_program = "gmpp";
unsigned long diag_warning_count;

__attribute__((format(printf, 1, 0))) static void print_line(const char *format, va_list args)
{
    const int cause = errno;
    const size_t length = strlen(format);

    fprintf(stderr, "%s: ", diag_program);
    vfprintf(stderr, format, args);
    if (length > 0 && format[length - 1] == ':')
        fprintf(stderr, " %s", strerror(cause));
    fputc('\n', stderr);
}

void diag_warn(const char *format, ...)
{
    va_list args;

    diag_warning_count++;
    va_start(args, format);
    print_line(format, args);
    va_end(args);
}

void diag_fatal(const char *format, ...)
{
    va_list args;

    va_start(args, format);
    print_line(format, args);
    va_end(args);
    exit(STATUS_CANNOT_START);
}

int diag_finish(int status)
{
    if (fflush(stdout) != 0 || ferror(stdout))
        diag_fatal("cannot write the output:");
    return status;
}
