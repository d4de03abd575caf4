#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "front/cli/answers.h"
#include "front/cli/command.h"
#include "front/cli/terminal.h"
#include "front/cli/where_print.h"
#include "front/cli/why_print.h"
#include "lang/cc/language.h"

#include <stdlib.h>
#include <string.h>

/* For a name, how many of its definitions are explained. */
enum { MOST_DEFINITIONS = 10 };

/* Units share an answer if its JSON is the same. */
struct answer {
    enum verdict verdict;
    char *text;
    json_t *json;
};

/* What is gathered about one line. */
struct findings {
    struct answers answers;
    struct map sought; /* each configuration with each macro that the build has been searched for */
    struct setters leads;
};

static void seek_setters(struct findings *findings, const struct config *config,
                         const struct uses *uses)
{
    for (size_t i = 0; i < uses->count; i++) {
        const struct use *const use = &uses->items[i];
        const struct origin *const origin = &use->origin;
        char *const key = mem_format("%s %s", config->name, use->name);
        if (map_add(&findings->sought, key) &&
            (!origin->name || origin->kind == ORIGIN_COMMAND_LINE ||
             (origin->kind == ORIGIN_FILE && origin->file &&
              setters_is_generated(config, origin->file))))
            setters_merge(&findings->leads,
                          setters_of_macro(findings->answers.selection, config, use->name));
        free(key);
    }
}

static void add_answer(const struct explanation *explanation, size_t unit, void *context)
{
    struct findings *const findings = context;
    const struct config *const config = findings->answers.selection->units[unit]->config;
    json_t *const json = why_json(explanation);
    char *const key = json_dumps(json, JSON_COMPACT);
    struct map_entry *const entry = answers_add(&findings->answers, unit, key);

    for (size_t r = 0; r < explanation->reading_count; r++) {
        const struct why_line *const line = &explanation->readings[r].line;
        for (size_t i = 0; i < line->condition_count; i++)
            seek_setters(findings, config, &line->conditions[i].uses);
        seek_setters(findings, config, &line->constant.uses);
    }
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
    struct strvec takers;             /* it goes into these with no preprocessor */
    const char *how;                  /* it does */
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

/* Returns how a file that no unit reads goes into a group's target, or NULL. */
static const char *way_into(const struct group *group, const char *path)
{
    static const char *const ways[] = {
        [ARTIFACT_LINKED] =
            "the file goes to the linker or the assembler as it is, not preprocessed",
        [ARTIFACT_CONVERTED] = "the file is taken in as it is, not preprocessed",
        [ARTIFACT_ASSEMBLED] = "the file is assembled as it is, not preprocessed",
        [ARTIFACT_COMPILED] = "the assembler takes the file in as it is, not preprocessed",
        [ARTIFACT_WRITTEN] = "a recipe reads the file, but no compiler does"};
    const struct artifact *const artifact = groups_artifact_with(group, path);

    return artifact ? ways[artifact->kind] : NULL;
}

static struct silent find_silent(const struct inquiry *inquiry, const struct answers *answers)
{
    char *const path = path_resolve(inquiry->subject.path);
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
        const char *const how = has_answer || may_read ? NULL : way_into(group, path);
        silent.how = how ? how : silent.how;
        if (!has_answer && (may_read || group->has_source))
            strvec_add(may_read ? &silent.unknown
                       : how    ? &silent.takers
                                : &silent.strangers,
                       group->label);
    }
    inquiry_readers(inquiry->everything, &inquiry->elsewhere, &silent.readers);
    free(path);
    return silent;
}

static void print_place(const struct inquiry *inquiry)
{
    printf("%s:%u: %s\n", inquiry->subject.name, inquiry->line,
           inquiry->asked.text + strspn(inquiry->asked.text, " \t"));
}

static void print_answers(const struct inquiry *inquiry, const struct answers *answers,
                          const struct silent *silent)
{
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
    fputs(silent->unknown.count + silent->strangers.count > 0 || silent->how ? "\n" : "", stdout);
    if (silent->unknown.count > 0)
        why_print_heading(groups_brief_list(&silent->unknown), "unknown, since a unit failed");
    if (silent->how)
        why_print_heading(groups_brief_list(&silent->takers), silent->how);
    if (silent->strangers.count > 0)
        why_print_heading(groups_brief_list(&silent->strangers), why_verdict_text(VERDICT_UNREAD));
    if (silent->strangers.count > 0 && inquiry->subject.unit_count == 0 && !silent->how)
        puts(!selection_is_complete(inquiry->selection)
                 ? "  the run was incomplete, so a unit that is missing may read it"
             : is_source ? "  no rule compiled it, and no #include names it"
                         : "  no #include leads to it, unless through a macro");
    if (silent->readers.count > 0)
        printf("\nIt is %s for %s.\n", is_source ? "compiled" : "read",
               groups_brief_list(&silent->readers));
}

static json_t *place_json(const struct inquiry *inquiry)
{
    return json_pack("{so sI so}", "file", json_text(inquiry->subject.name), "line",
                     (json_int_t)inquiry->line, "text", json_text(inquiry->asked.text));
}

static void add_json(json_t *object, const struct answers *answers, const struct silent *silent)
{
    json_t *const list = json_array();

    for (size_t e = 0; e < answers->texts.count; e++) {
        const struct answer *const answer = answers->texts.entries[e].value;
        json_object_set_new(answer->json, "targets",
                            answers_json(answers, &answers->texts.entries[e]));
        json_array_append_new(list, answer->json);
    }
    json_object_set_new(object, "answers", list);
    json_object_set_new(object, "unknown", json_list(&silent->unknown, json_text));
    json_object_set_new(object, "unread", json_list(&silent->strangers, json_text));
    json_object_set_new(object, "not_preprocessed", json_list(&silent->takers, json_text));
    json_object_set_new(object, "read_elsewhere", json_list(&silent->readers, json_text));
}

static void expect_line(const struct inquiry *inquiry, const char *place)
{
    if (inquiry->asked.most_lines == 0)
        diag_fatal("no line %s; the file is empty, or in a folder of the compiler's own", place);
    command_expect_line(&inquiry->asked, inquiry->subject.name, place);
}

/* What is asked of each line. */
struct request {
    struct inquiry inquiry; /* not yet opened */
    bool wants_how;
    struct strvec held;
    json_t *objects; /* with --json, each line's answer; otherwise NULL */
    bool has_begun;
};

/* The pager starts only once there is something to show. */
static void begin_text(struct request *request)
{
    if (request->has_begun)
        putchar('\n');
    else if (!request->objects)
        terminal_open();
    request->has_begun = !request->objects;
}

/* Leads on to the makefile's line, if the subject is a source that some target leaves out. */
static void conclude(struct request *request, const struct inquiry *inquiry, bool is_left_out,
                     json_t *object, struct setters leads)
{
    const char *const path =
        inquiry->subject.path ? inquiry->subject.path : inquiry->elsewhere.path;

    if (is_left_out && path && language_is_source(path))
        setters_merge(&leads, setters_of_source(inquiry->everything, path));
    if (!request->objects && leads.count > 0)
        puts("\nA search of the build finds these lines:");
    for (size_t i = 0; !request->objects && i < leads.count; i++)
        printf("  %s\n", setters_text(&leads.items[i]));
    json_object_set_new(object, "leads", where_leads_json(&leads));
    if (request->objects)
        json_array_append(request->objects, object);
    json_decref(object);
}

static int explain(struct request *request, struct inquiry *inquiry, const char *place)
{
    struct findings findings = {.answers = answers_open(inquiry->selection)};

    inquiry->visit = add_answer;
    inquiry->context = &findings;
    const int status = inquiry_run(inquiry) ? STATUS_FINE : STATUS_FAILED;
    if (status != STATUS_FINE && findings.answers.texts.count == 0)
        return status;
    expect_line(inquiry, place);
    const struct silent silent = find_silent(inquiry, &findings.answers);
    json_t *const object = place_json(inquiry);
    begin_text(request);
    if (request->objects)
        add_json(object, &findings.answers, &silent);
    else
        print_answers(inquiry, &findings.answers, &silent);
    conclude(request, inquiry, silent.strangers.count > 0, object, findings.leads);
    return status;
}

static int tell_how(struct request *request, struct inquiry *inquiry, const char *place)
{
    struct boards boards = {.held = request->held};
    bool is_left_out = false;

    if (!boards_find(&boards, inquiry))
        return STATUS_FAILED;
    expect_line(inquiry, place);
    int status = STATUS_FINE;
    for (size_t i = 0; i < boards.selected.count; i++) {
        is_left_out |= !boards.items[i].how && !boards.items[i].is_live;
        if (boards.items[i].how && boards.items[i].how->outcome == HOW_NOT_FOUND)
            status = STATUS_FAILED;
    }
    json_t *const object = place_json(inquiry);
    begin_text(request);
    if (request->objects) {
        why_add_how_json(object, &boards);
    } else {
        print_place(inquiry);
        why_print_how(&boards);
    }
    conclude(request, inquiry, is_left_out, object, (struct setters){0});
    return status;
}

static int ask(struct request *request, const char *place)
{
    struct inquiry inquiry = request->inquiry;
    char *const file = mem_strdup(place);

    inquiry.line = command_cut_line(file);
    command_check(inquiry_open(&inquiry, file));
    return (request->wants_how ? tell_how : explain)(request, &inquiry, place);
}

/* Returns the places of a name's definitions in the files that are read or, failing those,
 * elsewhere. */
static struct strvec places_of(const struct where *where, bool *has_flag)
{
    struct strvec places = {0}, unread = {0};

    for (const struct where_name *name = where->names; name && name < where->names + where->count;
         name++) {
        for (const struct meaning *meaning = name->meanings;
             meaning && meaning < name->meanings + name->count; meaning++) {
            struct strvec *const list = meaning->units || meaning->condition ? &places : &unread;
            char *const place = trace_origin_text(&meaning->site.origin);
            if (meaning->site.origin.kind > ORIGIN_SYSTEM_FILE)
                *has_flag = true;
            else if (!strvec_has(list, place))
                strvec_add(list, place);
            free(place);
        }
    }
    return places.count > 0 || *has_flag ? places : unread;
}

/* No line defines a flag, so `where` tells of that. */
static int answer(struct request *request, const char *operand)
{
    const struct selection *const selection = request->inquiry.selection;
    const bool is_name = where_is_name(operand);
    const struct where where =
        is_name ? where_expect(selection, operand) : (struct where){.is_complete = true};
    bool has_flag = false;
    struct strvec places = is_name ? places_of(&where, &has_flag) : (struct strvec){0};
    int status = where.is_complete ? STATUS_FINE : STATUS_FAILED;

    if (!is_name)
        strvec_add(&places, operand);
    if (places.count > MOST_DEFINITIONS)
        diag_warn("these are %d of its %zu definitions; `gmpp where %s` lists all",
                  MOST_DEFINITIONS, places.count, text_quoted(operand));
    if (has_flag && (!request->objects || places.count == 0)) {
        begin_text(request);
        where_print(selection, &where, request->objects != NULL);
    }
    for (size_t i = 0; i < places.count && i < MOST_DEFINITIONS; i++)
        status |= ask(request, places.items[i]);
    json_t *const first = json_incref(json_array_get(request->objects, 0));
    if (first && is_name) {
        json_array_remove(request->objects, 0);
        json_object_set(first, "others", request->objects);
    }
    if (first)
        command_print_json(selection, first);
    return status;
}

/* What the user left out may still show where a macro comes from, or where the line is live. */
static const struct selection *widen(const struct command_line *line,
                                     const struct selection *selection, struct selection *wide)
{
    const struct choice choice = {.out = line->choice.out,
                                  .as_recorded = line->choice.as_recorded,
                                  .takes_failed = true,
                                  .ignores_build = true};

    if (!line->unit &&
        line->choice.configs.count + line->choice.targets.count + line->choice.what_if.count == 0)
        return selection;
    const char *const error = selection_load(wide, &choice);
    if (error)
        diag_warn("the other configurations are left out: %s", error);
    return error ? selection : wide;
}

int cmd_why(int argc, char **argv)
{
    static const struct option options[] = {{"how", no_argument, NULL, 'H'},
                                            {"hold", required_argument, NULL, 'L'},
                                            {"verbose", no_argument, NULL, 'v'},
                                            {0}};
    struct command_line line = {argc, argv, "v", options, .takes = TAKES_QUESTION};
    struct selection selection, wide;
    struct request request = {.inquiry = {&selection, .detail = DETAIL_USUAL}};

    for (int option; (option = command_option(&line)) != -1;) {
        if (option == 'v')
            request.inquiry.detail = DETAIL_HELPERS;
        else if (option == 'L')
            strvec_split(&request.held, optarg, ", ");
        else
            request.wants_how = true;
    }
    command_expect(&line, 1, 1, "FILE:LINE, or a name");
    if (request.held.count > 0 && !request.wants_how)
        diag_fatal("--hold goes with --how");
    const char *const operand = line.operands.items[0];
    if (!where_is_name(operand))
        command_cut_line(mem_strdup(operand));
    command_select(&line, &selection);
    request.inquiry.everything = widen(&line, &selection, &wide);
    request.objects = line.json ? json_array() : NULL;
    return answer(&request, operand);
}
