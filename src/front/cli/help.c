#include "front/cli/help.h"

#include "base/embed.h"
#include "base/mem.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

#define COMMAND(name, summary) EMBED(help_of_##name, "src/front/cli/help/" #name ".txt");
COMMAND(gmpp, NULL)
COMMAND(shared, NULL)
#include "front/cli/commands.def"
#undef COMMAND

static const char *help_text(const char *wanted)
{
#define COMMAND(name, summary)                                                                     \
    if (text_is(wanted, #name))                                                                    \
        return help_of_##name;
#include "front/cli/commands.def"
#undef COMMAND
    return help_of_gmpp;
}

static void print_shared(const char *names, FILE *out)
{
    for (const char *row = strchr(help_of_shared, '\n') + 1; *row; row = strchr(row, '\n') + 1) {
        char *const name = mem_format("%.*s", (int)strcspn(row + 2, " "), row + 2);
        if (text_among(name, names))
            fwrite(row, 1, strcspn(row, "\n") + 1, out);
        free(name);
    }
}

void help_print(const char *command, FILE *out)
{
    static const char heading[] = "Shared options:";
    const char *text = help_text(command);
    const char *const shared = strstr(text, heading);

    if (shared) {
        const char *const list = shared + sizeof heading;
        char *const names = mem_format("%.*s", (int)strcspn(list, "\n"), list);
        fprintf(out, "%.*s\n%s\n", (int)(shared - text), text, heading);
        print_shared(names, out);
        text = list + strlen(names) + 1;
        free(names);
    }
    fputs(text, out);
}
