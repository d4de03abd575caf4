#include "front/cli/expand_print.h"

#include "base/mem.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_STEPS = 16,    /* that are shown one by one */
    MOST_ROWS = 24,     /* of an outline that was not asked for */
    MOST_RESULT = 3000, /* bytes under such an outline */
    WIDTH = 92,         /* of a snapshot, and of an outline's texts unless a depth was given */
    MARGIN = 24,        /* what a cut snapshot keeps on each side of the change */
    MOST_INDENT = 40    /* levels that an outline shows by indentation */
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

static json_t *notes_json(const struct macro_notes *notes)
{
    json_t *const list = json_array();

    for (size_t i = 0; i < notes->count; i++)
        json_array_append_new(list, json_adopt(macro_note_text(&notes->items[i])));
    return list;
}

static json_t *step_json(struct account *account, const struct macro_step *step)
{
    const struct step_summary summary = account_summarize(account, step);
    json_t *const arguments = json_array();

    for (size_t i = 0; i < step->argument_count; i++)
        json_array_append_new(
            arguments, json_pack("{so so}", "parameter",
                                 json_adopt(lex_spelling(&step->arguments[i].parameter)), "text",
                                 json_adopt(macro_text(step->arguments[i].written))));
    return json_pack("{so so sI sI sb so so so so so so}", "macro",
                     json_adopt(lex_spelling(&step->call.items->token)), "place",
                     json_adopt(step->macro ? trace_origin_text(&step->macro->origin) : NULL),
                     "level", (json_int_t)step->depth + 1, "order", (json_int_t)step->order + 1,
                     "in_argument", step->argument != MACRO_NONE, "call",
                     json_adopt(macro_text(step->call)), "arguments", arguments, "replacement",
                     json_adopt(macro_text(step->replacement)), "value", json_adopt(summary.value),
                     "body", json_adopt(summary.body), "notes", notes_json(&step->notes));
}

json_t *expand_json(struct account *account, const struct macro_policy *policy)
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

static void add_cut(struct buf *out, const char *text, size_t most)
{
    const size_t length = strlen(text);

    buf_add(out, text, length > most ? text_character_start(text, most) : length);
    buf_add_text(out, length > most ? " ..." : "");
}

static void add_tokens(struct buf *out, struct macro_tokens tokens, size_t most)
{
    char *const text = macro_text(tokens);

    add_cut(out, *text ? text : "(nothing)", most);
    free(text);
}

/* Appends a step's value, if the body does not show it, and its place. Frees the summary. */
static void add_ending(struct buf *out, const struct macro_step *step, struct step_summary summary)
{
    if (summary.value && !text_is(summary.value, summary.body))
        buf_format(out, ", which comes to %s", summary.value);
    if (step->macro) {
        char *const place = trace_origin_text(&step->macro->origin);
        buf_format(out, "  [%s]", place);
        free(place);
    }
    free(summary.body);
    free(summary.value);
}

static void add_notes(struct buf *out, const struct macro_notes *notes, int indent, size_t most)
{
    struct map said = {0};

    for (size_t i = 0; i < notes->count; i++) {
        char *const text = macro_note_text(&notes->items[i]);
        if (map_add(&said, text)) {
            buf_format(out, "%*s", indent, "");
            add_cut(out, text, most);
            buf_add_char(out, '\n');
        }
        free(text);
    }
    map_free(&said);
}

/* Appends the whole text after a step, and under it a mark for the tokens from first to end. */
static void add_snapshot(struct buf *out, struct macro_tokens whole, size_t first, size_t end)
{
    char *const text = macro_text(whole);
    char *const before = macro_text(macro_slice(whole, 0, first));
    char *const through = macro_text(macro_slice(whole, 0, end));
    const size_t start = strlen(before) + (text[strlen(before)] == ' '), length = strlen(text);
    const size_t stop = first < end ? strlen(through) : start;
    const size_t from =
        length > WIDTH && start > MARGIN ? text_character_start(text, start - MARGIN) : 0;
    const size_t most = stop - from + MARGIN > WIDTH ? stop - from + MARGIN : WIDTH;

    buf_format(out, "       %s", from > 0 ? "... " : "");
    add_cut(out, text + from, most);
    buf_format(out, "\n       %s", from > 0 ? "    " : "");
    for (size_t at = from; at < stop; at++)
        if (text_character_start(text, at) == at)
            buf_add_char(out, at < start ? ' ' : '^');
    buf_add_text(out, first < end ? "\n" : "^ (nothing)\n");
    free(text);
    free(before);
    free(through);
}

static void add_step(struct buf *out, struct account *account, const struct macro_step *step)
{
    buf_format(out, "  %2u. ", step->order + 1);
    if (step->kind == STEP_MACRO)
        buf_format(out, "%s%s", step->macro->name, step->macro->parameters);
    else
        add_tokens(out, step->call, SIZE_MAX);
    if (step->argument != MACRO_NONE)
        buf_format(out, ", in an argument of %s",
                   account->expansion.steps[step->parent].macro->name);
    add_ending(out, step, account_summarize(account, step));
    buf_add_char(out, '\n');
    for (size_t i = 0; i < step->argument_count; i++) {
        const struct token name = step->arguments[i].parameter;
        buf_format(out, "%s%.*s = ", i == 0 ? "      with " : ", ", (int)name.length, name.text);
        add_tokens(out, step->arguments[i].written, WIDTH);
    }
    buf_add_text(out, step->argument_count > 0 ? "\n" : "");
    add_notes(out, &step->notes, 6, SIZE_MAX);
}

/* Plays the steps in the order in which they were made, as edits of the whole text. */
static void add_steps(struct buf *out, struct account *account)
{
    const struct macro_expansion *const expansion = &account->expansion;
    struct macro_expansion plain =
        macro_expand_none(account->target->trace, account->tokens, account->token_count);

    for (uint32_t order = 0; order < expansion->step_count; order++) {
        const struct macro_step *step = expansion->steps;
        const struct macro_tokens old = plain.result;
        while (step->order != order)
            step++;
        plain.result = (struct macro_tokens){0};
        macro_add_all(&plain.result, macro_slice(old, 0, step->at));
        macro_add_all(&plain.result, step->replacement);
        macro_add_all(&plain.result, macro_slice(old, step->at + step->removed, old.count));
        if (step->replacement.count == 0 && step->at < plain.result.count)
            plain.result.items[step->at].token.gap |= step->call.items->token.gap;
        free(old.items);
        add_step(out, account, step);
        add_snapshot(out, plain.result, step->at, step->at + step->replacement.count);
    }
    macro_free(&plain);
}

/* A row of an outline: a step, how often its parent made the same call, and the steps below it. */
struct row {
    uint32_t step, times, below;
};

struct outline {
    struct row *rows;
    size_t count;
};

static struct outline outline_to(const struct macro_expansion *expansion, unsigned levels)
{
    struct outline outline = {0};
    struct map seen = {0}; /* its entries are in step with the rows */

    for (uint32_t i = 0, end; i < expansion->step_count && levels > 0; i = end) {
        const struct macro_step *const step = &expansion->steps[i];
        char *const call = macro_text(step->call), *const gives = macro_text(step->replacement);
        const size_t index = map_number(&seen, mem_format("%u %s\n%s", step->parent, call, gives));
        const bool is_new = index >= outline.count;
        struct row *const row =
            is_new ? MEM_APPEND(outline.rows, outline.count) : &outline.rows[index];
        if (is_new)
            row->step = i;
        for (end = i + 1; (!is_new || step->depth + 1 == levels) && end < expansion->step_count &&
                          expansion->steps[end].depth > step->depth;)
            end++;
        row->times++;
        row->below += is_new ? end - i - 1 : 0;
        free(call);
        free(gives);
    }
    map_free(&seen);
    return outline;
}

static void add_row(struct buf *out, struct account *account, const struct row *row, size_t most)
{
    const struct macro_step *const step = &account->expansion.steps[row->step];
    const int indent = 4 + 2 * (int)(step->depth < MOST_INDENT ? step->depth : MOST_INDENT);
    const size_t start = out->length;
    const struct step_summary summary = account_summarize(account, step);
    struct buf gives = {0};

    add_cut(&gives, *summary.body ? summary.body : "(nothing)", most);
    buf_format(out, "%*s", indent, "");
    add_tokens(out, step->call, most);
    const bool fits = out->length - start + gives.length < WIDTH - MARGIN;
    if (fits)
        buf_format(out, " => %s", gives.data);
    add_ending(out, step, summary);
    if (row->times > 1)
        buf_format(out, "  (%u times)", row->times);
    if (row->below > 0)
        buf_format(out, "  (+%u step%s)", row->below, text_plural(row->below));
    buf_add_char(out, '\n');
    if (!fits)
        buf_format(out, "%*s  => %s\n", indent, "", gives.data);
    if (most == SIZE_MAX || step->notes.count <= 3)
        add_notes(out, &step->notes, indent + 2, most);
    buf_free(&gives);
}

/* Returns how many levels fit in MOST_ROWS, and at least one. */
static unsigned levels_that_fit(const struct macro_expansion *expansion, unsigned all)
{
    unsigned levels = 1;

    for (bool fits = true; fits && levels < all; levels += fits) {
        const struct outline deeper = outline_to(expansion, levels + 1);
        fits = deeper.count <= MOST_ROWS;
        free(deeper.rows);
    }
    return levels;
}

static void add_outline(struct buf *out, struct account *account, const struct macro_policy *policy,
                        unsigned all)
{
    const struct macro_expansion *const expansion = &account->expansion;
    const unsigned asked = policy->has_depth ? policy->depth : levels_that_fit(expansion, all);
    const unsigned levels = asked < all ? asked : all;
    const struct outline outline = outline_to(expansion, levels);
    const size_t shown =
        policy->has_depth || outline.count < MOST_ROWS ? outline.count : (size_t)MOST_ROWS;

    buf_format(out, "  %u step%s on %u level%s", expansion->step_count,
               text_plural(expansion->step_count), all, text_plural(all));
    if (levels < all)
        buf_format(out, "; this outline shows %u, and --depth %u goes further", levels, levels + 1);
    buf_add_text(out, levels < all ? ":\n" : ", in outline:\n");
    for (size_t i = 0; i < shown; i++)
        add_row(out, account, &outline.rows[i], policy->has_depth ? SIZE_MAX : 2 * (size_t)WIDTH);
    if (shown < outline.count)
        buf_format(out, "    and %zu more; --depth 1 lists them\n", outline.count - shown);
    free(outline.rows);
}

static void add_result(struct buf *out, const struct account *account, size_t most)
{
    struct buf text = {0};

    add_cut(&text, *account->result ? account->result : "(nothing)", most);
    buf_add_text(out, "  result: ");
    for (const char *at = text.data; *at; at++)
        buf_add(out, *at == '\n' ? "\n          " : at, *at == '\n' ? 11 : 1);
    if (strlen(account->result) > most)
        buf_format(out, "\n  (cut from %zu bytes; with --depth nothing is cut)",
                   strlen(account->result));
    buf_add_char(out, '\n');
    if (account->value && !text_is(account->value, account->result))
        buf_format(out, "  value: %s\n", account->value);
    buf_free(&text);
}

/* A depth asks for an outline of that many levels, with nothing cut. */
static void add_account(struct buf *out, struct account *account, const struct macro_policy *policy)
{
    const struct macro_expansion *const expansion = &account->expansion;
    unsigned levels = 0;
    bool cuts = false;

    for (uint32_t i = 0; i < expansion->step_count; i++)
        levels = expansion->steps[i].depth < levels ? levels : expansion->steps[i].depth + 1;
    if (expansion->refusal) {
        buf_format(out, "  no steps: %s\n", expansion->refusal);
    } else if (expansion->step_count == 0) {
        buf_add_text(out, "  no macro is expanded\n");
    } else if (expansion->step_count <= MOST_STEPS &&
               !(policy->has_depth && policy->depth < levels)) {
        add_steps(out, account);
    } else {
        add_outline(out, account, policy, levels);
        cuts = !policy->has_depth;
    }
    if (!expansion->refusal)
        add_notes(out, &expansion->notes, 2, SIZE_MAX);
    if (account->result)
        add_result(out, account, cuts ? MOST_RESULT : SIZE_MAX);
}

char *expand_text(struct account *account, const struct macro_policy *policy)
{
    struct buf text = {0};

    if (kinds[account->kind].sentence)
        return mem_format("  %s\n", kinds[account->kind].sentence);
    if (account->first_line < account->last_line)
        buf_format(&text, "  lines %u-%u are taken together\n", account->first_line,
                   account->last_line);
    add_account(&text, account, policy);
    if (account->kind == LINE_CONDITION)
        buf_format(&text, "  the condition is %s\n", account->held ? "true" : "false");
    return buf_take(&text);
}
