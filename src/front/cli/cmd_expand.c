#include "base/mem.h"
#include "base/text.h"
#include "front/cli/answers.h"
#include "front/cli/reading.h"
#include "front/cli/steps.h"
#include "front/cli/terminal.h"
#include "front/cli/where_print.h"
#include "query/expand.h"
#include "query/trace/dialect.h"
#include "query/trace/versions.h"
#include "record/names.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct printer {
    struct subject subject;
    struct question question;
    struct macro_policy policy;
    bool json;
    struct answers answers; /* with --json, the value of each is an array of readings */
    struct asked_line asked;
    bool lacks_steps;
};

static const struct {
    const char *name, *sentence;
} kinds[] = {
    [LINE_CODE] = {"code", NULL},
    [LINE_CONDITION] = {"condition", NULL},
    [LINE_DEAD] = {"dead", "the line is dead, so nothing is expanded; `gmpp why` tells why"},
    [LINE_UNTESTED] = {"untested", "this is not tested, since an earlier branch was taken"},
    [LINE_DIRECTIVE] = {"directive", "this directive has no steps; to try a macro here, give "
                                     "--text 'NAME' and a line below its definition"},
    [LINE_ABSENT] = {"absent", "its version of the file has no such line"}};

static json_t *adopted_json(char *text)
{
    json_t *const json = json_text(text);

    free(text);
    return json;
}

static json_t *notes_json(const struct macro_notes *notes)
{
    json_t *const list = json_array();

    for (size_t i = 0; i < notes->count; i++)
        json_array_append_new(list, adopted_json(macro_note_text(&notes->items[i])));
    return list;
}

static json_t *step_json(struct account *account, const struct macro_step *step)
{
    const struct step_summary summary = account_summarize(account, step);
    json_t *const arguments = json_array();

    for (size_t i = 0; i < step->argument_count; i++)
        json_array_append_new(
            arguments, json_pack("{so so}", "parameter",
                                 adopted_json(lex_spelling(&step->arguments[i].parameter)), "text",
                                 adopted_json(macro_text(step->arguments[i].written))));
    return json_pack("{so so sI sI sb so so so so so so}", "macro",
                     adopted_json(lex_spelling(&step->call.items->token)), "place",
                     adopted_json(step->macro ? trace_origin_text(&step->macro->origin) : NULL),
                     "level", (json_int_t)step->depth + 1, "order", (json_int_t)step->order + 1,
                     "in_argument", step->argument != MACRO_NONE, "call",
                     adopted_json(macro_text(step->call)), "arguments", arguments, "replacement",
                     adopted_json(macro_text(step->replacement)), "value",
                     adopted_json(summary.value), "body", adopted_json(summary.body), "notes",
                     notes_json(&step->notes));
}

static json_t *account_json(struct account *account, const struct macro_policy *policy)
{
    const struct macro_expansion *const expansion = &account->expansion;
    json_t *const steps = json_array();

    for (uint32_t i = 0; !expansion->refusal && i < expansion->step_count; i++)
        if (!policy->has_depth || expansion->steps[i].depth < policy->depth)
            json_array_append_new(steps, step_json(account, &expansion->steps[i]));
    return json_pack(
        "{ss sI sI so so so so so so}", "kind", kinds[account->kind].name, "first_line",
        (json_int_t)account->first_line, "last_line", (json_int_t)account->last_line, "result",
        json_text(account->result), "value", json_text(account->value), "held",
        account->kind == LINE_CONDITION ? json_boolean(account->held) : json_null(), "no_steps",
        json_text(expansion->refusal), "notes",
        expansion->refusal ? json_array() : notes_json(&expansion->notes), "steps", steps);
}

static char *describe(struct account *account, const struct macro_policy *policy)
{
    struct buf text = {0};

    if (kinds[account->kind].sentence)
        return mem_format("  %s\n", kinds[account->kind].sentence);
    if (account->first_line < account->last_line)
        buf_format(&text, "  lines %u-%u are taken together\n", account->first_line,
                   account->last_line);
    steps_describe(&text, account, policy);
    if (account->kind == LINE_CONDITION)
        buf_format(&text, "  the condition is %s\n", account->held ? "true" : "false");
    return buf_take(&text);
}

/* A unit's answer is its different readings. If there are several, each names its #include. */
static void visit(struct account *accounts, size_t count, size_t unit, void *context)
{
    struct printer *const printer = context;
    struct map readings = {0};
    struct buf answer = {0};

    for (size_t i = 0; i < count; i++) {
        json_t *const json = printer->json ? account_json(&accounts[i], &printer->policy) : NULL;
        char *const text =
            json ? json_dumps(json, JSON_COMPACT) : describe(&accounts[i], &printer->policy);
        if (map_add(&readings, text))
            map_enter(&readings, text)->value = trace_origin_text(&accounts[i].inclusion->from);
        printer->lacks_steps |= accounts[i].expansion.refusal != NULL;
        source_note_line(accounts[i].inclusion->source, printer->question.line, &printer->asked);
        json_decref(json);
        free(text);
    }
    for (size_t i = 0; i < readings.count; i++) {
        const struct map_entry *const reading = &readings.entries[i];
        if (readings.count > 1)
            buf_format(&answer, " as included from %s:\n", (const char *)reading->value);
        buf_add_text(&answer, reading->key);
    }
    struct map_entry *const entry =
        count > 0 ? answers_add(&printer->answers, printer->subject.indices[unit], answer.data)
                  : NULL;
    const bool keeps = entry && printer->json && !entry->value;
    if (keeps)
        entry->value = json_array();
    for (size_t i = 0; i < readings.count; i++) {
        if (keeps) {
            json_t *const reading = json_loads(readings.entries[i].key, JSON_ALLOW_NUL, NULL);
            json_object_set_new(reading, "included_from",
                                json_text(readings.count > 1 ? readings.entries[i].value : NULL));
            json_array_append_new(entry->value, reading);
        }
        free(readings.entries[i].value);
    }
    map_free(&readings);
    buf_free(&answer);
}

static void print_json(const struct printer *printer, const char *text)
{
    json_t *const answers = json_array();

    for (size_t i = 0; i < printer->answers.texts.count; i++) {
        const struct map_entry *const answer = &printer->answers.texts.entries[i];
        json_array_append_new(answers, json_pack("{so so}", "targets",
                                                 answers_json(&printer->answers, answer),
                                                 "readings", (json_t *)answer->value));
    }
    json_print(stdout,
               json_pack("{so so so so}", "file", json_text(printer->subject.name), "line",
                         printer->subject.name ? json_integer(printer->question.line) : json_null(),
                         "text", json_text(text), "answers", answers));
    putchar('\n');
}

static void print_text(const struct printer *printer, const char *text)
{
    if (printer->subject.name)
        printf("%s:%u: ", printer->subject.name, printer->question.line);
    puts(text);
    for (size_t i = 0; i < printer->answers.texts.count; i++) {
        const struct map_entry *const answer = &printer->answers.texts.entries[i];
        struct strvec headings = answers_headings(&printer->answers, answer);
        putchar('\n');
        for (size_t h = 0; h < headings.count; h++) {
            terminal_print(COLOUR_BOLD, headings.items[h]);
            puts(":");
        }
        fputs(answer->key, stdout);
        strvec_free(&headings);
    }
}

/* The text becomes one line of the file, so it must not be a directive or run into the next. */
static const char *checked_text(const char *text)
{
    struct lexer lexer = lex_start(text, strlen(text), (struct dialect){0});
    struct token last = {0};

    for (struct token token; (token = lex_code(&lexer)).kind != TOKEN_END;) {
        if (last.kind == TOKEN_END && lex_is_hash(&token))
            diag_fatal("--text takes code, not a directive");
        last = token.kind == TOKEN_NEWLINE ? last : token;
    }
    if (last.kind == TOKEN_END)
        diag_fatal("--text needs some tokens to expand, as in --text 'MAX(a, b)'");
    if (last.text[last.length - 1] == '\\')
        diag_fatal("--text must not end with a backslash");
    return text;
}

/* Expands the text at the last place in a unit where a definition is in force. */
static bool expand_in(struct printer *printer, const struct site *site, size_t index)
{
    const struct unit *unit = printer->answers.selection->units[index];
    const struct file *const own = &unit->config->files[unit->reads[0]];
    const bool is_at_end = !site->until.name || site->until.kind != ORIGIN_FILE;
    const struct source *const source =
        is_at_end ? versions_source(unit->config, own, dialect_of(unit)) : NULL;

    printer->subject =
        (struct subject){(char *)(is_at_end ? names_of(unit->config, own->path) : site->until.name),
                         .units = &unit, .indices = &index, .unit_count = 1};
    printer->question.line = source ? source->line_count + 1 : site->until.line;
    printer->question.is_at_end = is_at_end;
    const bool complete =
        expand_run(&(struct expand_request){&printer->subject, printer->question, visit, printer});
    printer->subject = (struct subject){0};
    return complete;
}

/* The operand is a macro's name, or a call of one. For each of its definitions, and each value that
 * this has, one unit answers for a target. */
static bool expand_name(struct printer *printer, const char *name, const char *operand)
{
    const struct selection *const selection = printer->answers.selection;
    const struct where where = where_expect(selection, name);
    const struct groups groups = where_groups(selection);
    bool complete = where.is_complete;

    printer->answers.groups = groups;
    for (const struct meaning *meaning = where.names->meanings;
         meaning < where.names->meanings + where.names->count; meaning++) {
        const struct site *const site = &meaning->site;
        if (site->body && meaning->units && !printer->question.text)
            printer->question.text = checked_text(
                strchr(operand, '(') ? operand : mem_format("%s%s", name, site->parameters));
        for (size_t g = 0; site->body && meaning->units && g < groups.count; g++) {
            const size_t *unit = groups.items[g].units, *const end =
                                                            unit + groups.items[g].unit_count;
            while (unit < end && !meaning->units[*unit])
                unit++;
            if (unit < end && !printer->answers.given[*unit])
                complete &= expand_in(printer, site, *unit);
        }
    }
    if (printer->answers.texts.count == 0 && complete)
        diag_warn("no selected target defines a macro '%s'; `gmpp where %s` tells what there is",
                  name, name);
    return complete && printer->answers.texts.count > 0;
}

static bool expand_line(struct printer *printer, const char *file, const char *place)
{
    printer->subject = reading_subject(printer->answers.selection, file);
    const bool complete =
        expand_run(&(struct expand_request){&printer->subject, printer->question, visit, printer});
    if (printer->answers.texts.count == 0 && !complete)
        return false;
    if (printer->asked.most_lines == 0)
        diag_fatal("no line %s; the file is empty, or is no longer read", place);
    reading_expect_line(&printer->asked, printer->subject.name, place);
    return complete;
}

int cmd_expand(int argc, char **argv)
{
    static const struct option options[] = {{"text", required_argument, NULL, 'T'},
                                            {"depth", required_argument, NULL, READING_DEPTH},
                                            {"unit", required_argument, NULL, 'u'},
                                            {0}};
    struct command_line line = {argc,
                                argv,
                                "",
                                options,
                                .reads = true,
                                .takes_json = true,
                                .takes_what_if = true,
                                .takes_failed = true};
    struct printer printer = {0};
    struct selection selection;
    const char *unit = NULL;

    for (int option; (option = command_option(&line)) != -1;) {
        if (option == 'T')
            printer.question.text = checked_text(optarg);
        else if (option == 'u')
            unit = optarg;
        reading_policy(option, &printer.policy);
    }
    command_expect(&line, 1, 1, "FILE:LINE, or a macro's name");
    const char *const operand = line.operands.items[0];
    char *const file = mem_strdup(operand), *const name =
                                                mem_strndup(operand, strcspn(operand, "("));
    const bool is_name = where_is_name(name) && (!strchr(operand, '(') || text_ends(operand, ")"));
    printer.json = line.json;
    if (!is_name)
        printer.question.line = reading_cut_line(file);
    reading_select(&line, unit, &selection);
    printer.answers = answers_open(&selection);
    const bool complete =
        is_name ? expand_name(&printer, name, operand) : expand_line(&printer, file, operand);
    const char *const text = printer.question.text ? printer.question.text : printer.asked.text;
    if (!text || (printer.answers.texts.count == 0 && !complete))
        return STATUS_FAILED;
    if (!line.json)
        terminal_open();
    (line.json ? print_json : print_text)(&printer, text + strspn(text, " \t"));
    return terminal_close(complete && !printer.lacks_steps ? STATUS_FINE : STATUS_FAILED);
}
