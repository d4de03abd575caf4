#include "front/cli/command.h"

#include "base/diag.h"
#include "base/jobs.h"
#include "base/json.h"
#include "base/mem.h"
#include "base/text.h"
#include "front/cli/help.h"
#include "front/cli/terminal.h"
#include "record/load.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Past any value that a command gives to an option of its own. */
enum {
    OPTION_CONFIG = 0x10000,
    OPTION_TARGET,
    OPTION_AS_RECORDED,
    OPTION_TRUST,
    OPTION_JSON,
    OPTION_EXCLUDE,
    OPTION_QUICKFIX,
    OPTION_SARIF
};

static const char usual_out[] = "preprocessed";
static bool is_for_program; /* an option has chosen a form of output that a program reads */
static bool is_stale;

static int next_option(const struct command_line *line, int *long_index)
{
    const struct {
        bool is_taken;
        struct option option;
    } shared[] = {
        {true, {"help", no_argument, NULL, 'h'}},
        {true, {"config", required_argument, NULL, OPTION_CONFIG}},
        {true, {"trust", no_argument, NULL, OPTION_TRUST}},
        {line->reads, {"target", required_argument, NULL, OPTION_TARGET}},
        {line->reads, {"as-recorded", no_argument, NULL, OPTION_AS_RECORDED}},
        {line->takes_json, {"json", no_argument, NULL, OPTION_JSON}},
        {line->takes_exclude, {"exclude", required_argument, NULL, OPTION_EXCLUDE}},
        {line->takes_places, {"quickfix", no_argument, NULL, OPTION_QUICKFIX}},
        {line->takes_places, {"sarif", no_argument, NULL, OPTION_SARIF}},
    };
    struct option *options = NULL;
    size_t count = 0;
    char *const letters = mem_format(":ho:%s%s", line->takes_what_if ? "D:U:" : "",
                                     line->letters ? line->letters : "");

    for (const struct option *own = line->options; own && own->name; own++)
        *MEM_APPEND(options, count) = *own;
    for (size_t i = 0; i < COUNT_OF(shared); i++)
        if (shared[i].is_taken)
            *MEM_APPEND(options, count) = shared[i].option;
    *MEM_APPEND(options, count) = (struct option){0};
    const int option = getopt_long(line->argc, line->argv, letters, options, long_index);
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

/* As for a compiler: NAME for -U; NAME, NAME=VALUE or NAME(PARAMETERS)=VALUE for -D. */
static void add_what_if(struct command_line *line, char letter, const char *text)
{
    const char *end = text;

    while (isalnum((unsigned char)*end) || *end == '_' || *end == '$' || (unsigned char)*end > 127)
        end++;
    if (end == text || isdigit((unsigned char)*text) ||
        (*end && (letter == 'U' || !strchr("=(", *end))))
        diag_fatal("-%c takes a macro's name%s, not '%s'", letter,
                   letter == 'D' ? ", or NAME=VALUE" : "", text);
    strvec_adopt(&line->what_if, mem_format("-%c%s", letter, text));
}

int command_option(struct command_line *line)
{
    if (!line->out)
        line->out = line->reads ? selection_find_folder(usual_out) : usual_out;
    for (;;) {
        int long_index = -1;
        const int option = next_option(line, &long_index);
        if (line->takes_what_if && long_index < 0 && (option == 'D' || option == 'U')) {
            add_what_if(line, (char)option, optarg);
            continue;
        }
        switch (option) {
        case 'h':
            help_print(line->argv[0], stdout);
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
        case OPTION_AS_RECORDED:
            line->as_recorded = true;
            break;
        case OPTION_TRUST:
            load_trust();
            break;
        case OPTION_JSON:
            line->json = true;
            break;
        case OPTION_EXCLUDE:
            strvec_add(&line->excluded, optarg);
            break;
        case OPTION_QUICKFIX:
            line->quickfix = true;
            break;
        case OPTION_SARIF:
            line->sarif = true;
            break;
        case ':':
        case '?':
            refuse(line, option == ':');
        case -1:
            if (line->json + line->quickfix + line->sarif > 1)
                diag_fatal("choose one of --json, --quickfix and --sarif");
            is_for_program = line->json || line->quickfix || line->sarif;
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

struct choice command_choice(const struct command_line *line)
{
    return (struct choice){.out = line->out,
                           .configs = line->configs,
                           .targets = line->targets,
                           .what_if = line->what_if,
                           .as_recorded = line->as_recorded,
                           .takes_failed = line->takes_failed};
}

void command_open(const struct choice *choice, struct selection *selection)
{
    const char *const error = selection_load(selection, choice);

    if (error)
        diag_fatal("%s", error);
    for (size_t i = 0; i < selection->warnings.count; i++)
        diag_warn("%s", selection->warnings.items[i]);
    if (selection->gaps.count > 0)
        json_mark_output("missing", json_list(&selection->gaps, json_text));
    if (selection->stale.count == 0)
        return;
    is_stale = true;
    json_mark_output("stale", json_list(&selection->stale, json_text));
    if (!is_for_program)
        terminal_set_notice("This answer may be stale, since the build's inputs have changed.\n");
}

int command_finish(int status)
{
    return diag_finish(status == STATUS_FINE && is_stale ? STATUS_FAILED : status);
}

void command_select(const struct command_line *line, struct selection *selection)
{
    const struct choice choice = command_choice(line);

    command_open(&choice, selection);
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
