#include "cli/command.h"

#include "base/diag.h"
#include "base/jobs.h"
#include "base/mem.h"
#include "base/text.h"
#include "cli/help.h"

#include <stdio.h>
#include <stdlib.h>

/* Past any value that a command gives to an option of its own. */
enum { OPTION_CONFIG = 0x10000, OPTION_TARGET };

static int next_option(const struct command_line *line)
{
    struct option *options = NULL;
    size_t count = 0;
    char *const letters = mem_format(":ho:%s", line->letters ? line->letters : "");

    for (const struct option *own = line->options; own && own->name; own++)
        *MEM_APPEND(options, count) = *own;
    *MEM_APPEND(options, count) = (struct option){"help", no_argument, NULL, 'h'};
    *MEM_APPEND(options, count) = (struct option){"config", required_argument, NULL, OPTION_CONFIG};
    if (line->reads)
        *MEM_APPEND(options, count) =
            (struct option){"target", required_argument, NULL, OPTION_TARGET};
    *MEM_APPEND(options, count) = (struct option){0};
    const int option = getopt_long(line->argc, line->argv, letters, options, NULL);
    free(options);
    free(letters);
    return option;
}

static _Noreturn void refuse(const struct command_line *line, bool lacks_value)
{
    const char *const word = line->argv[optind - 1];
    const bool is_letter = optopt > 0 && optopt < 128 && !text_after(word, "--");

    diag_fatal("%s option '%s'%s; see `gmpp %s --help`", lacks_value ? "the" : "unknown",
               is_letter ? mem_format("-%c", optopt) : word, lacks_value ? " needs a value" : "",
               line->argv[0]);
}

int command_option(struct command_line *line)
{
    if (!line->out)
        line->out = "preprocessed";
    for (;;) {
        const int option = next_option(line);
        switch (option) {
        case 'h':
            fputs(help_text(line->argv[0]), stdout);
            exit(diag_finish(STATUS_FINE));
        case 'o':
            line->out = optarg;
            break;
        case OPTION_CONFIG:
            strvec_add(&line->configs, optarg);
            break;
        case OPTION_TARGET:
            strvec_add(&line->targets, optarg);
            break;
        case ':':
        case '?':
            refuse(line, option == ':');
        case -1:
            strvec_add_all(&line->operands, line->argv + optind);
            return -1;
        default:
            return option;
        }
    }
}

void command_expect(const struct command_line *line, size_t least, size_t most, const char *what)
{
    const char *const name = line->argv[0];

    if (line->operands.count < least)
        diag_fatal("%s needs %s; see `gmpp %s --help`", name, what, name);
    if (line->operands.count > most)
        diag_fatal("'%s' is one argument too many; see `gmpp %s --help`",
                   line->operands.items[most], name);
}

void command_select(const struct command_line *line, struct selection *selection)
{
    selection_open(selection, line->out, &line->configs, &line->targets);
}

const char *command_config(const struct command_line *line)
{
    if (line->configs.count > 1)
        diag_fatal("%s writes one configuration at a time", line->argv[0]);
    return line->configs.count > 0 ? line->configs.items[0] : "default";
}

unsigned command_jobs(const char *text)
{
    char *end;
    const long count = strtol(text, &end, 10);

    if (*end || count < 1 || count > JOBS_MOST)
        diag_fatal("-j takes a number from 1 to %d, not '%s'", JOBS_MOST, text);
    return (unsigned)count;
}
