#include "front/cli/command.h"

#include "base/jobs.h"
#include "base/mem.h"
#include "base/text.h"
#include "front/cli/terminal.h"
#include "query/groups.h"
#include "record/load.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Past any value that a command gives to an option of its own. */
enum {
    OPTION_CONFIG = 0x10000,
    OPTION_TARGET,
    OPTION_AS_RECORDED,
    OPTION_TRUST,
    OPTION_JSON,
    OPTION_UNIT,
    OPTION_SINCE,
    OPTION_KEEP,
    OPTION_ONLY,
    OPTION_DEPTH,
    OPTION_EXCLUDE,
    OPTION_QUICKFIX,
    OPTION_SARIF
};

static const char usual_out[] = "preprocessed";
static bool is_stale;

static const struct {
    unsigned takers; /* 0 for all commands */
    struct option option;
} shared[] = {
    {0, {"help", no_argument, NULL, 'h'}},
    {0, {"config", required_argument, NULL, OPTION_CONFIG}},
    {0, {"trust", no_argument, NULL, OPTION_TRUST}},
    {TAKES_QUERY, {"target", required_argument, NULL, OPTION_TARGET}},
    {TAKES_QUERY, {"as-recorded", no_argument, NULL, OPTION_AS_RECORDED}},
    {TAKES_QUERY, {"json", no_argument, NULL, OPTION_JSON}},
    {TAKES_UNIT, {"unit", required_argument, NULL, OPTION_UNIT}},
    {TAKES_SINCE, {"since", required_argument, NULL, OPTION_SINCE}},
    {TAKES_POLICY, {"keep", required_argument, NULL, OPTION_KEEP}},
    {TAKES_POLICY, {"only", required_argument, NULL, OPTION_ONLY}},
    {TAKES_POLICY | TAKES_DEPTH, {"depth", required_argument, NULL, OPTION_DEPTH}},
    {TAKES_EXCLUDE, {"exclude", required_argument, NULL, OPTION_EXCLUDE}},
    {TAKES_PLACES, {"quickfix", no_argument, NULL, OPTION_QUICKFIX}},
    {TAKES_PLACES, {"sarif", no_argument, NULL, OPTION_SARIF}},
};

static int next_option(const struct command_line *line)
{
    struct option *options = NULL;
    size_t count = 0;
    char *const letters = mem_format(":ho:%s%s", line->takes & TAKES_WHAT_IF ? "D:U:" : "",
                                     line->letters ? line->letters : "");

    for (const struct option *own = line->options; own && own->name; own++)
        *MEM_APPEND(options, count) = *own;
    for (size_t i = 0; i < COUNT_OF(shared); i++)
        if (!shared[i].takers || (shared[i].takers & line->takes))
            *MEM_APPEND(options, count) = shared[i].option;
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
    strvec_adopt(&line->choice.what_if, mem_format("-%c%s", letter, text));
}

static void add_globs(struct strvec *globs, const char *text)
{
    if (!text[strspn(text, ", ")])
        diag_fatal("--keep and --only take a macro's name or a glob, such as 'GPIO_*'");
    strvec_split(globs, text, ", ");
}

static void set_depth(struct macro_policy *policy, const char *text)
{
    if (!*text || text[strspn(text, "0123456789")] || strlen(text) > 9)
        diag_fatal("--depth takes a number of levels, not '%s'", text);
    policy->has_depth = true;
    policy->depth = (unsigned)strtoul(text, NULL, 10);
}

int command_option(struct command_line *line)
{
    if (!line->choice.out)
        line->choice.out = line->takes & TAKES_QUERY ? selection_find_folder(usual_out) : usual_out;
    line->choice.takes_failed = line->takes & TAKES_FAILED;
    for (;;) {
        const int option = next_option(line);
        switch (option) {
        case 'h':
            command_help(line->argv[0]);
            exit(diag_finish(STATUS_FINE));
        case 'o':
            line->choice.out = optarg;
            break;
        case 'D':
        case 'U':
            add_what_if(line, (char)option, optarg);
            break;
        case OPTION_CONFIG:
            strvec_add(&line->choice.configs, optarg);
            break;
        case OPTION_TARGET:
            strvec_add(&line->choice.targets, optarg);
            break;
        case OPTION_AS_RECORDED:
            line->choice.as_recorded = true;
            break;
        case OPTION_TRUST:
            load_trust();
            break;
        case OPTION_JSON:
            line->json = true;
            break;
        case OPTION_UNIT:
            line->unit = optarg;
            break;
        case OPTION_SINCE:
            line->since = optarg;
            break;
        case OPTION_KEEP:
        case OPTION_ONLY:
            add_globs(option == OPTION_KEEP ? &line->policy.keep : &line->policy.only, optarg);
            break;
        case OPTION_DEPTH:
            set_depth(&line->policy, optarg);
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

const char *command_config(const struct command_line *line)
{
    if (line->choice.configs.count > 1)
        diag_fatal("%s writes one configuration at a time", line->argv[0]);
    return line->choice.configs.count > 0 ? line->choice.configs.items[0] : "default";
}

unsigned command_jobs(const char *text)
{
    char *end;
    const long count = strtol(text, &end, 10);

    if (*end || count < 1 || count > JOBS_MOST)
        diag_fatal("-j takes a number from 1 to %d, not '%s'", JOBS_MOST, text);
    return (unsigned)count;
}

const char *command_view_name(enum view view)
{
    return view == VIEW_EXPANDED ? "expanded" : view == VIEW_ACTIVE ? "active" : "full";
}

enum view command_view(const char *name, enum view last)
{
    for (enum view view = VIEW_EXPANDED; view <= last && view <= VIEW_FULL; view++)
        if (strcasecmp(name, command_view_name(view)) == 0)
            return view;
    diag_fatal("no view '%s'; choose %s", name,
               last == VIEW_FULL ? "expanded, active or full" : "expanded or active");
}

void command_check_policy(const struct command_line *line, enum view view)
{
    if (macro_is_partial(&line->policy) && view != VIEW_EXPANDED)
        diag_fatal("--keep, --only and --depth go with the expanded view only");
}

uint32_t command_cut_line(char *place)
{
    unsigned long line = 0;

    if (text_ends(place, ":"))
        place[strlen(place) - 1] = '\0';
    if (!text_cut_line(place, &line))
        diag_fatal("'%s' names no line; write FILE:LINE, as in main.c:42", place);
    return line > 0 && line < UINT32_MAX ? (uint32_t)line : UINT32_MAX;
}

void command_expect_line(const struct asked_line *asked, const char *name, const char *place)
{
    if (!asked->text)
        diag_fatal("no line %s; the nearest: %s:1 to %s:%u", place, name, name, asked->most_lines);
}

void command_check(const char *error)
{
    if (error)
        diag_fatal("%s", error);
}

void command_warn(const struct strvec *messages)
{
    for (size_t i = 0; i < messages->count; i++)
        diag_warn("%s", messages->items[i]);
}

void command_select(const struct command_line *line, struct selection *selection)
{
    command_check(selection_load(selection, &line->choice));
    command_warn(&selection->warnings);
    is_stale |= selection->stale.count > 0;
    if (is_stale && !line->json && !line->quickfix && !line->sarif)
        terminal_set_notice("This answer may be stale, since the build's inputs have changed.\n");
    if (line->unit)
        command_check(groups_keep_unit(selection, line->unit));
}

void command_warn_of_caveats(const struct selection *selection)
{
    for (size_t i = 0; i < selection->config_count; i++)
        for (size_t c = 0; c < selection->configs[i]->caveats.count; c++)
            diag_warn("configuration '%s': %s", selection->configs[i]->name,
                      selection->configs[i]->caveats.items[c]);
}

struct subject command_subject(const struct selection *selection, const char *wanted)
{
    struct subject subject;

    command_check(subject_find(&subject, selection, wanted));
    return subject;
}

static json_t *with_doubts(const struct selection *selection, json_t *value)
{
    if (json_is_object(value) && selection->gaps.count > 0)
        json_object_set_new(value, "missing", json_list(&selection->gaps, json_text));
    if (json_is_object(value) && selection->stale.count > 0)
        json_object_set_new(value, "stale", json_list(&selection->stale, json_text));
    return value;
}

void command_print_json(const struct selection *selection, json_t *answer)
{
    json_print(stdout, with_doubts(selection, answer));
    putchar('\n');
}

void command_print_item(const struct selection *selection, size_t index, json_t *item)
{
    json_print_item(stdout, index, with_doubts(selection, item));
}

void command_end_findings(const struct selection *selection, size_t count)
{
    if (count == 0 && selection->stale.count > 0)
        command_print_item(selection, 0, json_object());
    puts("\n]");
}

int command_finish(int status)
{
    terminal_close();
    return diag_finish(status == STATUS_FINE && is_stale ? STATUS_FAILED : status);
}
