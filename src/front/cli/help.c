#include "front/cli/help.h"

#include "base/embed.h"
#include "base/text.h"

#define COMMAND(name, summary) EMBED(help_of_##name, "src/front/cli/help/" #name ".txt");
COMMAND(gmpp, NULL)
#include "front/cli/commands.def"
#undef COMMAND

const char *help_text(const char *wanted)
{
#define COMMAND(name, summary)                                                                     \
    if (text_is(wanted, #name))                                                                    \
        return help_of_##name;
#include "front/cli/commands.def"
#undef COMMAND
    return help_of_gmpp;
}
