#include "base/mem.h"
#include "base/text.h"
#include "front/cli/answers.h"
#include "front/cli/reading.h"
#include "front/cli/terminal.h"
#include "front/cli/why_print.h"
#include "lang/cc/language.h"

#include <stdlib.h>
#include <string.h>

/* Units share an answer if its JSON is the same. */
struct answer {
    enum verdict verdict;
    char *text;
    json_t *json;
};

static void add_answer(const struct explanation *explanation, size_t unit, void *context)
{
    json_t *const json = why_json(explanation);
    char *const key = json_dumps(json, JSON_COMPACT);
    struct map_entry *const entry = answers_add(context, unit, key);

    free(key);
    if (entry->value) {
        json_decref(json);
        return;
    }
    struct answer *const answer = entry->value = mem_alloc(1, sizeof *answer);
    *answer = (struct answer){explanation->verdict, why_text(explanation), json};
}

/* The targets that gave no answer. */
struct silent {
    struct strvec unknown, strangers; /* the first may read the file */
    struct strvec readers; /* if no selected target reads it, the other recorded ones that do */
};

/* A unit that failed was never linked, so it could be meant for any target. */
static bool has_failed_reader(const struct subject *subject, const struct config *config)
{
    for (size_t i = 0; i < subject->unit_count; i++)
        if (subject->units[i]->config == config && subject->units[i]->failure &&
            subject->units[i]->targets.count == 0)
            return true;
    return false;
}

static struct silent find_silent(const struct inquiry *inquiry, const struct answers *answers)
{
    struct silent silent = {0};
    struct strvec readers = {0};

    inquiry_readers(inquiry->selection, &inquiry->subject, &readers);
    for (size_t i = 0; i < answers->groups.count; i++) {
        const struct group *const group = &answers->groups.items[i];
        bool has_answer = false;
        for (size_t u = 0; u < group->unit_count; u++)
            has_answer |= answers->given[group->units[u]] != NULL;
        const bool may_read = strvec_has(&readers, group->label) ||
                              has_failed_reader(&inquiry->subject, group->config);
        if (!has_answer)
            strvec_add(may_read ? &silent.unknown : &silent.strangers, group->label);
    }
    inquiry_readers(inquiry->everything, &inquiry->elsewhere, &silent.readers);
    return silent;
}

static void print_place(const struct inquiry *inquiry)
{
    printf("%s:%u: %s\n", inquiry->subject.name, inquiry->line,
           inquiry->asked.text + strspn(inquiry->asked.text, " \t"));
}

static void print_answers(const struct inquiry *inquiry, const struct answers *answers)
{
    const struct silent silent = find_silent(inquiry, answers);
    const bool is_source = language_is_source(inquiry->subject.name);

    print_place(inquiry);
    for (size_t e = 0; e < answers->texts.count; e++) {
        const struct answer *const answer = answers->texts.entries[e].value;
        const struct strvec headings = answers_headings(answers, &answers->texts.entries[e]);
        putchar('\n');
        for (size_t i = 0; i < headings.count; i++)
            why_print_heading(headings.items[i], why_verdict_text(answer->verdict));
        fputs(answer->text, stdout);
    }
    fputs(silent.unknown.count + silent.strangers.count > 0 ? "\n" : "", stdout);
    if (silent.unknown.count > 0)
        why_print_heading(groups_brief_list(&silent.unknown), "unknown, since a unit failed");
    if (silent.strangers.count > 0)
        why_print_heading(groups_brief_list(&silent.strangers), why_verdict_text(VERDICT_UNREAD));
    if (silent.strangers.count > 0 && inquiry->subject.unit_count == 0)
        puts(!reading_is_complete(inquiry->selection)
                 ? "  the run was incomplete, so a unit that is missing may read it"
             : is_source ? "  no rule compiled it, and no #include names it"
                         : "  no #include names it, unless through a macro");
    if (silent.readers.count > 0)
        printf("\nIt is %s for %s.\n", is_source ? "compiled" : "read",
               groups_brief_list(&silent.readers));
}

static json_t *place_json(const struct inquiry *inquiry)
{
    return json_pack("{so sI so}", "file", json_text(inquiry->subject.name), "line",
                     (json_int_t)inquiry->line, "text", json_text(inquiry->asked.text));
}

static void print_json(const struct inquiry *inquiry, const struct answers *answers)
{
    const struct silent silent = find_silent(inquiry, answers);
    json_t *const object = place_json(inquiry), *const list = json_array();

    for (size_t e = 0; e < answers->texts.count; e++) {
        const struct answer *const answer = answers->texts.entries[e].value;
        json_object_set_new(answer->json, "targets",
                            answers_json(answers, &answers->texts.entries[e]));
        json_array_append_new(list, answer->json);
    }
    json_object_set_new(object, "answers", list);
    json_object_set_new(object, "unknown", json_list(&silent.unknown, json_text));
    json_object_set_new(object, "unread", json_list(&silent.strangers, json_text));
    json_object_set_new(object, "read_elsewhere", json_list(&silent.readers, json_text));
    json_print(stdout, object);
}

static void expect_line(const struct inquiry *inquiry, const char *place)
{
    if (inquiry->asked.most_lines == 0)
        diag_fatal("no line %s; the file is empty, or in a folder of the compiler's own", place);
    reading_expect_line(&inquiry->asked, inquiry->subject.name, place);
}

static int explain(struct inquiry *inquiry, const struct command_line *line)
{
    struct answers answers = answers_open(inquiry->selection);

    inquiry->visit = add_answer;
    inquiry->context = &answers;
    const int status = inquiry_run(inquiry) ? STATUS_FINE : STATUS_FAILED;
    if (status != STATUS_FINE && answers.texts.count == 0)
        return status;
    expect_line(inquiry, line->operands.items[0]);
    if (line->json) {
        print_json(inquiry, &answers);
        return status;
    }
    terminal_open();
    print_answers(inquiry, &answers);
    return terminal_close(status);
}

static int tell_how(struct inquiry *inquiry, const struct command_line *line)
{
    struct boards boards;

    if (!boards_find(&boards, inquiry))
        return STATUS_FAILED;
    expect_line(inquiry, line->operands.items[0]);
    int status = STATUS_FINE;
    for (size_t i = 0; i < boards.selected.count; i++)
        if (boards.items[i].how && boards.items[i].how->outcome == HOW_NOT_FOUND)
            status = STATUS_FAILED;
    if (line->json) {
        json_t *const object = place_json(inquiry);
        why_add_how_json(object, &boards);
        json_print(stdout, object);
        return status;
    }
    terminal_open();
    print_place(inquiry);
    why_print_how(&boards);
    return terminal_close(status);
}

/* What the user left out may still show where a macro comes from, or where the line is live. */
static const struct selection *widen(const struct command_line *line, const char *unit,
                                     const struct selection *selection, struct selection *wide)
{
    const struct choice choice = {.out = line->out,
                                  .as_recorded = line->as_recorded,
                                  .takes_failed = true,
                                  .ignores_build = true};

    if (!unit && line->configs.count + line->targets.count + line->what_if.count == 0)
        return selection;
    const char *const error = selection_load(wide, &choice);
    if (error)
        diag_warn("the other configurations are left out: %s", error);
    return error ? selection : wide;
}

int cmd_why(int argc, char **argv)
{
    static const struct option options[] = {{"unit", required_argument, NULL, 'u'},
                                            {"how", no_argument, NULL, 'H'},
                                            {"verbose", no_argument, NULL, 'v'},
                                            {0}};
    struct command_line line = {argc,
                                argv,
                                "v",
                                options,
                                .reads = true,
                                .takes_json = true,
                                .takes_what_if = true,
                                .takes_failed = true};
    struct selection selection, wide;
    struct inquiry inquiry = {&selection, .detail = DETAIL_USUAL};
    const char *unit = NULL;
    bool wants_how = false;

    for (int option; (option = command_option(&line)) != -1;) {
        if (option == 'u')
            unit = optarg;
        else if (option == 'v')
            inquiry.detail = DETAIL_HELPERS;
        else
            wants_how = true;
    }
    command_expect(&line, 1, 1, "FILE:LINE");
    char *const file = mem_strdup(line.operands.items[0]);
    inquiry.line = reading_cut_line(file);
    reading_select(&line, unit, &selection);
    inquiry.everything = widen(&line, unit, &selection, &wide);
    const char *const error = inquiry_open(&inquiry, file);
    if (error)
        diag_fatal("%s", error);
    return wants_how ? tell_how(&inquiry, &line) : explain(&inquiry, &line);
}
