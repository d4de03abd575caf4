#include "base/mem.h"
#include "base/text.h"
#include "cli/reading.h"
#include "cli/terminal.h"
#include "query/groups.h"
#include "query/subject.h"
#include "query/why.h"
#include "trace/survey.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Units whose explanations read the same share one. */
struct explanation {
    const char *verdict;
    struct strvec headings; /* the targets that it holds for */
};

struct inquiry {
    struct subject subject;
    uint32_t line;
    uint32_t most_lines;
    char *line_text;
    struct map explanations; /* by their text */
    const char **keys;       /* for each selected unit; NULL if it gave no answer */
};

static void describe_uses(struct buf *text, const struct uses *uses)
{
    for (size_t i = 0; i < uses->count; i++) {
        const struct use *const use = &uses->items[i];
        buf_format(text, "%*s%s%s", 4 + 2 * (int)use->depth, "", use->name, use->parameters);
        if (!use->body || !*use->body)
            buf_add_text(text, use->body ? " is empty" : " is undefined");
        else
            buf_format(text, " = %s", use->body);
        if (use->origin.name) {
            char *const place = trace_origin_text(&use->origin);
            buf_format(text, "  [%s%s]", place, use->pasted ? "; named by pasting" : "");
            free(place);
        }
        buf_add_char(text, '\n');
    }
}

static void describe_expansion(struct buf *text, const struct why_line *answer)
{
    if (answer->first_line < answer->last_line)
        buf_format(text, "  lines %u-%u expand to", answer->first_line, answer->last_line);
    else
        buf_add_text(text, "  expands to");
    buf_add_text(text, *answer->expansion ? ": " : " nothing");
    for (const char *at = answer->expansion; *at; at++)
        buf_add(text, *at == '\n' ? "\n      " : at, *at == '\n' ? 7 : 1);
    buf_add_char(text, '\n');
    describe_uses(text, &answer->uses);
}

/* Describes one reading of the file, and tells whether the line is live in it. */
static bool describe(struct buf *text, const struct trace *trace, const struct inclusion *inclusion,
                     uint32_t line, bool one_of_several)
{
    struct why why;

    why_open(&why, trace, inclusion);
    struct why_line answer = why_line(&why, line);
    if (one_of_several) {
        char *const place = trace_origin_text(&inclusion->from);
        buf_format(text, " as included from %s: %s\n", place, answer.live ? "live" : "dead");
        free(place);
    }
    for (size_t i = 0; i < answer.condition_count; i++) {
        const struct why_condition *const condition = &answer.conditions[i];
        buf_format(text, "  %s:%u: %s  is %s\n", condition->file, condition->line, condition->text,
                   text_is(condition->text, "#else") ? "taken"
                   : condition->held                 ? "true"
                                                     : "false");
        describe_uses(text, &condition->uses);
    }
    if (answer.expansion)
        describe_expansion(text, &answer);
    why_free_line(&answer);
    why_close(&why);
    return answer.live;
}

static bool is_asked(const struct inquiry *inquiry, const struct trace *trace, size_t index)
{
    const struct inclusion *const inclusion = &trace->inclusions[index];
    return text_is(inclusion->name, inquiry->subject.name) && !trace_is_repeat(trace, inclusion);
}

static void visit(const struct trace *trace, size_t unit, void *context)
{
    struct inquiry *const inquiry = context;
    const struct source *source = NULL;
    size_t readings = 0, live = 0;
    struct buf text = {0};

    for (size_t i = 0; i < trace->inclusion_count; i++) {
        if (is_asked(inquiry, trace, i)) {
            source = trace->inclusions[i].source;
            readings++;
        }
    }
    const bool has_line = source && inquiry->line <= source->line_count;
    if (source && source->line_count > inquiry->most_lines)
        inquiry->most_lines = source->line_count;
    if (has_line && !inquiry->line_text)
        inquiry->line_text = source_line_text(source, inquiry->line);
    for (size_t i = 0; has_line && i < trace->inclusion_count; i++)
        if (is_asked(inquiry, trace, i))
            live += describe(&text, trace, &trace->inclusions[i], inquiry->line, readings > 1);
    const char *const verdict = !has_line         ? "its version of the file has no such line"
                                : live == 0       ? "dead"
                                : live < readings ? "live in some inclusions"
                                                  : "live";
    buf_add_text(&text, has_line ? "" : "\n");
    struct map_entry *const entry = map_enter(&inquiry->explanations, text.data);
    if (!entry->value)
        entry->value = mem_alloc(1, sizeof(struct explanation));
    ((struct explanation *)entry->value)->verdict = verdict;
    inquiry->keys[inquiry->subject.indices[unit]] = entry->key;
    buf_free(&text);
}

/* Names a target over each explanation that it has, with the units if it has several. Tells
 * whether it has any. */
static bool add_headings(const struct inquiry *inquiry, const struct selection *selection,
                         const struct group *group, size_t readers)
{
    size_t *const members = mem_alloc(group->unit_count, sizeof *members);
    bool answered = false;

    for (size_t e = 0; e < inquiry->explanations.count; e++) {
        const struct map_entry *const entry = &inquiry->explanations.entries[e];
        struct explanation *const explanation = entry->value;
        size_t count = 0;
        for (size_t i = 0; i < group->unit_count; i++)
            if (inquiry->keys[group->units[i]] == entry->key)
                members[count++] = group->units[i];
        answered |= count > 0;
        if (count > 0 && count == readers)
            strvec_add(&explanation->headings, group->label);
        else if (count > 0)
            strvec_adopt(&explanation->headings,
                         mem_format("%s, in %s", group->label,
                                    reading_unit_list(selection->units, members, count)));
    }
    free(members);
    return answered;
}

static void print_heading(const char *heading, const char *verdict)
{
    terminal_print(COLOUR_BOLD, heading);
    fputs(": ", stdout);
    terminal_print(text_is(verdict, "live")   ? COLOUR_GREEN
                   : text_is(verdict, "dead") ? COLOUR_RED
                                              : COLOUR_YELLOW,
                   verdict);
    putchar('\n');
}

static void print_answers(const struct inquiry *inquiry, const struct selection *selection)
{
    const struct groups groups = groups_of(selection);
    bool *const reads = mem_alloc(selection->unit_count, sizeof *reads);
    struct strvec strangers = {0}, unknown = {0};

    for (size_t i = 0; i < inquiry->subject.unit_count; i++)
        reads[inquiry->subject.indices[i]] = true;
    for (size_t i = 0; i < groups.count; i++) {
        const struct group *const group = &groups.items[i];
        size_t readers = 0;
        for (size_t u = 0; u < group->unit_count; u++)
            readers += reads[group->units[u]];
        if (!add_headings(inquiry, selection, group, readers))
            strvec_add(readers > 0 ? &unknown : &strangers, group->label);
    }
    printf("%s:%u: %s\n", inquiry->subject.name, inquiry->line,
           inquiry->line_text + strspn(inquiry->line_text, " \t"));
    for (size_t e = 0; e < inquiry->explanations.count; e++) {
        const struct map_entry *const entry = &inquiry->explanations.entries[e];
        const struct explanation *const explanation = entry->value;
        putchar('\n');
        for (size_t i = 0; i < explanation->headings.count; i++)
            print_heading(explanation->headings.items[i], explanation->verdict);
        fputs(entry->key + (entry->key[0] == '\n'), stdout);
    }
    fputs(unknown.count + strangers.count > 0 ? "\n" : "", stdout);
    if (unknown.count > 0)
        print_heading(groups_brief_list(&unknown), "unknown, since the results are stale");
    if (strangers.count > 0)
        print_heading(groups_brief_list(&strangers), "the file is not read");
    free(reads);
}

/* Returns the last ":NUMBER" of a place, or NULL. */
static char *number_in(char *place)
{
    char *const colon = strrchr(place, ':');
    return colon && colon[1] && !colon[1 + strspn(colon + 1, "0123456789")] ? colon : NULL;
}

/* Takes FILE:LINE apart, or FILE:LINE:COLUMN: as pasted from a compiler's message. */
static uint32_t cut_line(char *place)
{
    unsigned long line = 0;

    if (text_ends(place, ":"))
        place[strlen(place) - 1] = '\0';
    if (!number_in(place))
        diag_fatal("'%s' names no line; write FILE:LINE, as in main.c:42", place);
    for (int i = 0; i < 2 && number_in(place); i++) {
        line = strtoul(number_in(place) + 1, NULL, 10);
        *number_in(place) = '\0';
    }
    return line > 0 && line < UINT32_MAX ? (uint32_t)line : UINT32_MAX;
}

int cmd_why(int argc, char **argv)
{
    static const struct option options[] = {{"unit", required_argument, NULL, 'U'}, {0}};
    struct command_line line = {argc, argv, "", options, .reads = true};
    struct inquiry inquiry = {0};
    struct selection selection;
    const char *unit = NULL;

    while (command_option(&line) != -1)
        unit = optarg;
    command_expect(&line, 1, 1, "FILE:LINE");
    char *const file = mem_strdup(line.operands.items[0]);
    inquiry.line = cut_line(file);
    reading_select(&line, unit, &selection);
    inquiry.subject = subject_find(&selection, file);
    inquiry.keys = mem_alloc(selection.unit_count, sizeof *inquiry.keys);
    const bool complete =
        survey_run(&(struct survey){inquiry.subject.units, inquiry.subject.unit_count,
                                    inquiry.subject.system_file, visit, &inquiry});
    if (inquiry.explanations.count == 0)
        return STATUS_FAILED;
    if (inquiry.most_lines == 0)
        diag_fatal("no line %s; the file is empty, or in a folder of the compiler's own",
                   line.operands.items[0]);
    if (!inquiry.line_text)
        diag_fatal("no line %s; the nearest: %s:1 to %s:%u", line.operands.items[0],
                   inquiry.subject.name, inquiry.subject.name, inquiry.most_lines);
    terminal_open();
    print_answers(&inquiry, &selection);
    return terminal_close(complete ? STATUS_FINE : STATUS_FAILED);
}
