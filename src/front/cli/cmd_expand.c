#include "base/mem.h"
#include "base/text.h"
#include "front/cli/answers.h"
#include "front/cli/command.h"
#include "front/cli/expand_print.h"
#include "front/cli/terminal.h"
#include "front/cli/where_print.h"
#include "query/trace/survey.h"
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

/* A unit's answer is its different readings. If there are several, each names its #include. */
static void visit(struct account *accounts, size_t count, size_t unit, void *context)
{
    struct printer *const printer = context;
    struct map readings = {0};
    struct buf answer = {0};

    for (size_t i = 0; i < count; i++) {
        json_t *const json = printer->json ? expand_json(&accounts[i], &printer->policy) : NULL;
        char *const text =
            json ? json_dumps(json, JSON_COMPACT) : expand_text(&accounts[i], &printer->policy);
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
    command_print_json(
        printer->answers.selection,
        json_pack("{so so so so}", "file", json_text(printer->subject.name), "line",
                  printer->subject.name ? json_integer(printer->question.line) : json_null(),
                  "text", json_text(text), "answers", answers));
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
    printer->subject = command_subject(printer->answers.selection, file);
    const bool complete =
        expand_run(&(struct expand_request){&printer->subject, printer->question, visit, printer});
    if (printer->answers.texts.count == 0 && !complete)
        return false;
    if (printer->asked.most_lines == 0)
        diag_fatal("no line %s; the file is empty, or is no longer read", place);
    command_expect_line(&printer->asked, printer->subject.name, place);
    return complete;
}

int cmd_expand(int argc, char **argv)
{
    static const struct option options[] = {{"text", required_argument, NULL, 'T'}, {0}};
    struct command_line line = {argc, argv, .options = options,
                                .takes = TAKES_QUESTION | TAKES_DEPTH};
    struct printer printer = {0};
    struct selection selection;

    while (command_option(&line) != -1)
        printer.question.text = checked_text(optarg);
    command_expect(&line, 1, 1, "FILE:LINE, or a macro's name");
    const char *const operand = line.operands.items[0];
    char *const file = mem_strdup(operand), *const name =
                                                mem_strndup(operand, strcspn(operand, "("));
    const bool is_name = where_is_name(name) && (!strchr(operand, '(') || text_ends(operand, ")"));
    printer.policy = line.policy;
    printer.json = line.json;
    if (!is_name)
        printer.question.line = command_cut_line(file);
    command_select(&line, &selection);
    printer.answers = answers_open(&selection);
    const bool complete =
        is_name ? expand_name(&printer, name, operand) : expand_line(&printer, file, operand);
    const char *const text = printer.question.text ? printer.question.text : printer.asked.text;
    if (!text || (printer.answers.texts.count == 0 && !complete))
        return STATUS_FAILED;
    if (!line.json)
        terminal_open();
    (line.json ? print_json : print_text)(&printer, text + strspn(text, " \t"));
    return complete && !printer.lacks_steps ? STATUS_FINE : STATUS_FAILED;
}
