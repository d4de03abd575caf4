/* gmpp: picks the command, and prints the help. */
#include "base/embed.h"
#include "base/mem.h"
#include "base/tether.h"
#include "base/text.h"
#include "front/cli/command.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COMMAND(name, summary) EMBED(help_of_##name, "src/front/cli/help/" #name ".txt");
COMMAND(gmpp, NULL)
COMMAND(shared, NULL)
#include "front/cli/commands.def"
#undef COMMAND

static const struct command {
    const char *name, *summary, *help;
    int (*run)(int, char **);
} commands[] = {
#define COMMAND(name, summary) {#name, summary, help_of_##name, cmd_##name},
#include "front/cli/commands.def"
#undef COMMAND
};

static void print_overview(FILE *out)
{
    fputs(help_of_gmpp, out);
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

static void print_shared(const char *names)
{
    for (const char *row = strchr(help_of_shared, '\n') + 1; *row; row = strchr(row, '\n') + 1) {
        char *const name = mem_format("%.*s", (int)strcspn(row + 2, " "), row + 2);
        if (text_among(name, names))
            fwrite(row, 1, strcspn(row, "\n") + 1, stdout);
        free(name);
    }
}

/* A line "Shared options: NAME..." stands for the lines of shared.txt that have those names. */
void command_help(const char *name)
{
    static const char heading[] = "Shared options:";
    const char *text = find_command(name)->help;
    const char *const shared = strstr(text, heading);

    if (shared) {
        const char *const list = shared + sizeof heading;
        char *const names = mem_format("%.*s", (int)strcspn(list, "\n"), list);
        printf("%.*s\n%s\n", (int)(shared - text), text, heading);
        print_shared(names);
        text = list + strlen(names) + 1;
        free(names);
    }
    fputs(text, stdout);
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
        command_help(argv[2]);
    else
        print_overview(stdout);
    return diag_finish(STATUS_FINE);
}
