/* gmpp: picks the command. */
#include "base/diag.h"
#include "base/mem.h"
#include "base/tether.h"
#include "base/text.h"
#include "front/cli/command.h"
#include "front/cli/help.h"

#include <stdio.h>

static const struct command {
    const char *name;
    const char *summary;
    int (*run)(int, char **);
} commands[] = {
#define COMMAND(name, summary) {#name, summary, cmd_##name},
#include "front/cli/commands.def"
#undef COMMAND
};

static void print_overview(FILE *out)
{
    help_print("gmpp", out);
    fputs("\nCommands:\n", out);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (commands[i].summary)
            fprintf(out, "  %-9s %s\n", commands[i].name, commands[i].summary);
    fputs("\n`gmpp COMMAND --help` has a command's options.\n", out);
}

static const struct command *find_command(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (text_is(commands[i].name, name))
            return &commands[i];
    if (name[0] == '-')
        diag_fatal("unknown option '%s'; the command comes first, see `gmpp --help`", name);
    diag_fatal("no command '%s'; `gmpp --help` lists them", name);
}

int main(int argc, char **argv)
{
    tether_set(true);
    if (argc < 2) {
        print_overview(stderr);
        return STATUS_CANNOT_START;
    }
    if (text_is(argv[1], "--version"))
        puts("gmpp " GMPP_VERSION);
    else if (!text_among(argv[1], "--help -h help"))
        return command_finish(find_command(argv[1])->run(argc - 1, argv + 1));
    else if (argc > 2)
        help_print(find_command(argv[2])->name, stdout);
    else
        print_overview(stdout);
    return diag_finish(STATUS_FINE);
}
