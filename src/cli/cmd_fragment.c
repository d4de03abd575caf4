#include "base/diag.h"
#include "base/home.h"
#include "base/mem.h"
#include "base/text.h"
#include "cli/command.h"

#include <stdio.h>
#include <string.h>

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
    fputs(is_bare ? "" : "include ", stdout);
    for (const char *byte = home_path(mem_format("share/gmpp/mk/%s.mk", name)); *byte; byte++) {
        if (!is_bare && strchr(" #$*?[", *byte))
            putchar(*byte == '$' ? '$' : '\\');
        putchar(*byte);
    }
    putchar('\n');
    return STATUS_FINE;
}
