#include "base/diag.h"
#include "base/home.h"
#include "base/mem.h"
#include "base/text.h"
#include "front/cli/command.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void print_path(const char *name, bool for_make)
{
    for (const char *byte = home_path(mem_format("share/gmpp/mk/%s.mk", name)); *byte; byte++) {
        if (for_make && strchr(" #$*?[", *byte))
            putchar(*byte == '$' ? '$' : '\\');
        putchar(*byte);
    }
}

static void print_include(const char *name)
{
    struct stat status;

    /* The Makefile that this is added to may lack its last newline. */
    if (fstat(STDOUT_FILENO, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0)
        putchar('\n');
    fputs("include ", stdout);
    print_path("preprocess", true);
    /* gm.mk could not find preprocess.mk by itself in a folder whose name has a space. */
    if (!text_is(name, "preprocess")) {
        putchar(' ');
        print_path(name, true);
    }
}

int cmd_fragment(int argc, char **argv)
{
    static const struct option options[] = {{"path", no_argument, NULL, 'p'}, {0}};
    struct command_line line = {.argc = argc, .argv = argv, .options = options};
    bool is_bare = false;

    while (command_option(&line) != -1)
        is_bare = true;
    command_expect(&line, 0, 1, "nothing");
    const char *const name = line.operands.count > 0 ? line.operands.items[0] : "preprocess";
    if (!text_among(name, "preprocess gm"))
        diag_fatal("no fragment '%s'; there are preprocess and gm", name);
    if (is_bare)
        print_path(name, false);
    else
        print_include(name);
    putchar('\n');
    return STATUS_FINE;
}
