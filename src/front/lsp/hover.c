/* A hover has a part on the macro under the cursor, and a part on why the line is live or dead.
 * In each, boards with one answer share it, and the chosen board's comes first. */
#include "front/lsp/job.h"

#include "base/mem.h"
#include "base/text.h"
#include "front/cli/answers.h"
#include "front/cli/why_print.h"
#include "front/lsp/spot.h"
#include "lang/macro/check.h"
#include "lang/value/condition.h"
#include "query/account.h"
#include "query/render/active.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_ANSWERS = 50, MOST_NAMES = 50, MOST_TEXT_BYTES = 4000 };

struct hover {
    struct study *study;
    struct spot spot;
    bool is_markdown;
    struct buf text;
    char **said; /* for each unit, its different answers so far */
    bool *live;  /* likewise, whether it compiles the line */
    bool is_macro;
};

/* Whatever the text holds, it cannot end a run of backticks that is longer than its own. */
static void add_ticks(struct hover *hover, const char *text, size_t least)
{
    for (const char *at = text; (at = strchr(at, '`')); at += strspn(at, "`"))
        least = strspn(at, "`") < least ? least : strspn(at, "`") + 1;
    while (hover->is_markdown && least-- > 0)
        buf_add_char(&hover->text, '`');
}

static void add_span(struct hover *hover, const char *text)
{
    const char *const pad = hover->is_markdown && strchr(text, '`') ? " " : "";

    add_ticks(hover, text, 1);
    buf_add_text(&hover->text, pad);
    for (const char *at = text; *at; at++)
        buf_add(&hover->text, strchr("\r\n", *at) ? " " : at, 1);
    buf_add_text(&hover->text, pad);
    add_ticks(hover, text, 1);
}

static void add_names(struct hover *hover, const struct strvec *names)
{
    for (size_t i = 0; i < names->count && i < MOST_NAMES; i++) {
        buf_add_text(&hover->text, i > 0 ? ", " : "");
        add_span(hover, names->items[i]);
    }
    if (names->count > MOST_NAMES)
        buf_format(&hover->text, " and %zu more", names->count - MOST_NAMES);
}

static void add_block(struct hover *hover, const char *language, const char *text)
{
    const bool is_cut = strlen(text) > MOST_TEXT_BYTES;

    buf_add_char(&hover->text, '\n');
    add_ticks(hover, text, 3);
    if (hover->is_markdown)
        buf_format(&hover->text, "%s\n", language);
    buf_format(&hover->text, "%.*s%s", MOST_TEXT_BYTES, text, is_cut ? " ...\n" : "");
    add_ticks(hover, text, 3);
    buf_add_text(&hover->text, hover->is_markdown ? "\n\n" : "\n");
}

/* A unit may read the file several times. Takes the text over. */
static void say(struct hover *hover, size_t unit, char *text)
{
    char *const before = hover->said[unit];

    if (!before || (strlen(before) <= MOST_TEXT_BYTES && !strstr(before, text))) {
        hover->said[unit] = mem_format("%s%s%s", before ? before : "", before ? "\n" : "", text);
        free(before);
    }
    free(text);
}

static bool is_chosen(const struct fleet *fleet, const struct answers *answers, const char *text)
{
    for (size_t b = 0; b < fleet->boards.count; b++)
        for (size_t i = 0; fleet->is_chosen[b] && i < fleet->boards.items[b].unit_count; i++)
            if (answers->given[fleet->boards.items[b].units[i]] == text)
                return true;
    return false;
}

/* Adds what has been said, if it is wanted, and forgets it. */
static void add_answers(struct hover *hover, const char *language, bool is_wanted)
{
    const struct fleet *const fleet = hover->study->fleet;
    const size_t count = fleet->selection.unit_count;
    struct answers answers = {&fleet->selection, fleet->boards,
                              .given = mem_alloc(count, sizeof(char *))};
    size_t shown = 0;

    for (size_t i = 0; i < count; i++) {
        if (hover->said[i] && is_wanted)
            answers_add(&answers, i, hover->said[i]);
        free(hover->said[i]);
        hover->said[i] = NULL;
    }
    for (int first = 1; first >= 0; first--) {
        for (size_t i = 0; i < answers.texts.count && shown < MOST_ANSWERS; i++) {
            const struct map_entry *const answer = &answers.texts.entries[i];
            if (is_chosen(fleet, &answers, answer->key) != first)
                continue;
            struct strvec headings = answers_headings(&answers, answer);
            add_names(hover, &headings);
            add_block(hover, language, answer->key);
            strvec_free(&headings);
            shown++;
        }
    }
    if (shown < answers.texts.count)
        buf_format(&hover->text, "and %zu more answers\n\n", answers.texts.count - shown);
    map_free(&answers.texts);
    free(answers.given);
}

/* Holds the line's expansion against the compiler's. Most lines stand alone, and need neither the
 * rest of the file's tokens nor the time that those take. */
static struct account check_line(struct value_target *target, const struct spot *spot,
                                 const struct visit *visit)
{
    const struct tokens *const written = &spot->written;
    struct inclusion part = *visit->inclusion;

    for (; part.piece_count > 0 && part.pieces->line < written->items->line; part.piece_count--)
        part.pieces++;
    while (part.piece_count > 0 &&
           part.pieces[part.piece_count - 1].line > written->items[written->count - 1].line)
        part.piece_count--;
    const struct tokens printed = live_printed(visit->trace, &part);
    struct account account = {
        .expansion = macro_check(&(struct macro_scope){visit->trace, .inclusion = visit->inclusion},
                                 written->items, written->count, printed.items, printed.count)};
    free(printed.items);
    if (!account.expansion.refusal)
        return account;
    account_free(&account);
    return account_of(target, visit->inclusion, &(struct question){.line = spot->line},
                      &(struct question_needs){0});
}

/* In its line, a call has the compiler's own __LINE__ and __COUNTER__. One that is in another's
 * arguments has a result only by itself. */
static struct macro_tokens result_of(const struct macro_expansion *line, const struct spot *spot,
                                     const struct macro_expansion *alone)
{
    for (size_t i = 0; i < line->call_count; i++) {
        const struct macro_call *const call = &line->calls[i];
        if (line->steps[call->step].call.items->token.text == spot->call.items->text)
            return macro_slice(line->result, call->result_first, call->result_end);
    }
    return alone->result;
}

static void add_row(struct buf *text, const char *label, const char *row)
{
    buf_format(text, "/* %s */ %s\n", label, *row ? row : "/* nothing */");
}

static void add_expansion(struct buf *text, struct account *alone, const struct account *line,
                          const struct spot *spot)
{
    const struct macro_tokens result = result_of(&line->expansion, spot, &alone->expansion);
    const struct macro_step *const first = alone->expansion.steps;
    const struct step_summary step = first ? account_summarize(alone, first)
                                           : (struct step_summary){mem_strdup(spot->name), NULL};
    struct value value = condition_value(alone->target, result, alone->kind == LINE_CONDITION);
    char *const whole = macro_text(result);
    const bool has_arguments = first && first->call.count > 1;

    if (has_arguments && !text_is(whole, step.body))
        add_row(text, "one step", step.body);
    if (has_arguments || !text_is(whole, step.body))
        add_row(text, "expands to", whole);
    if (value.text && !text_is(value.text, whole))
        add_row(text, "value", value.text);
    value_free(&value);
    free(whole);
    free(step.body);
    free(step.value);
}

static char *describe_macro(const struct spot *spot, const struct visit *visit,
                            const struct macro *macro)
{
    const bool is_if = spot->directive && spot->directive->kind <= DIRECTIVE_ELIF;
    const struct macro_scope scope = {visit->trace, spot_moment(spot, visit),
                                      .is_condition = is_if};
    char *const place = trace_origin_text(&macro->origin);
    struct value_target target;
    struct buf text = {0};

    if (macro->computed)
        buf_format(&text, "// the compiler computes %s\n", macro->name);
    else
        buf_format(&text, "// %s\n#define %s%s%s%s\n", place, macro->name, macro->parameters,
                   *macro->body ? " " : "", macro->body);
    value_open_target(&target, visit->trace);
    struct account line = spot->directive ? (struct account){0} : check_line(&target, spot, visit);
    struct account alone = {is_if ? LINE_CONDITION : LINE_CODE, &target, .moment = scope.moment,
                            .expansion = macro_expand(&scope, spot->call.items,
                                                      *macro->parameters ? spot->call.count : 1)};
    const char *const refusal =
        line.expansion.refusal ? line.expansion.refusal : alone.expansion.refusal;
    if (line.expansion.refusal && line.result)
        add_row(&text, "the compiler's line", line.result);
    else if (refusal)
        buf_format(&text, "// not expanded: %s\n", refusal);
    else if (alone.expansion.step_count > 0 || (macro->computed && !spot->directive))
        add_expansion(&text, &alone, &line, spot);
    account_free(&line);
    account_free(&alone);
    value_close_target(&target);
    free(place);
    return buf_take(&text);
}

static void visit_macro(const struct visit *visit, void *context)
{
    struct hover *const hover = context;
    struct spot *const spot = &hover->spot;
    const bool is_reached = spot_reach(spot, visit);

    hover->live[visit->unit] |=
        active_is_live(visit->inclusion->taken, source_branch_at(spot->source, spot->line));
    if (!is_reached || !spot->name)
        return;
    const struct macro *const macro = spot_macro(spot, visit);
    hover->is_macro |= macro != NULL;
    say(hover, visit->unit,
        macro ? describe_macro(spot, visit, macro)
              : mem_format("// %s is not defined here\n", spot->name));
}

static void visit_conditions(const struct visit *visit, void *context)
{
    struct hover *const hover = context;
    struct reading reading = {.line =
                                  why_decided(visit->trace, visit->inclusion, hover->spot.line)};

    why_drop_helpers(&reading.line);
    char *const text = why_text(&(struct explanation){.readings = &reading, .reading_count = 1});
    say(hover, visit->unit, mem_format("%s\n%s", reading.line.live ? "live" : "dead", text));
    why_free_line(&reading.line);
    free(text);
}

static void add_conditions(struct hover *hover)
{
    const struct study *const study = hover->study;
    const struct directive *const directive = hover->spot.directive;
    struct strvec labels = {0};
    char *const tally = study_tally(study, hover->live, &labels);

    if (study_is_dimmed(study, hover->live) || (directive && directive->kind <= DIRECTIVE_ELSE)) {
        buf_format(&hover->text, hover->is_markdown ? "%s**%s**%s" : "%s%s%s",
                   hover->text.length > 0 && hover->is_markdown ? "---\n\n" : "", tally,
                   labels.count > 0 ? ": " : "");
        add_names(hover, &labels);
        buf_add_text(&hover->text, "\n\n");
        study_each(hover->study, visit_conditions, hover);
        add_answers(hover, "text", true);
    }
    strvec_free(&labels);
    free(tally);
}

/* What the answers do not take in goes before them. */
static char *with_caveats(struct hover *hover)
{
    const struct study *const study = hover->study;
    char *const answers = buf_take(&hover->text);
    struct strvec failing = {0};

    if (study->fleet->staleness) {
        buf_add_text(&hover->text, "This may be wrong:");
        char *const cause = mem_format("%s\n", study->fleet->staleness);
        add_block(hover, "text", cause);
        free(cause);
    }
    study_boards(study->fleet, study->fails, &failing);
    if (failing.count > 0) {
        buf_add_text(&hover->text, "A unit gives no answer for ");
        add_names(hover, &failing);
        buf_add_text(&hover->text, ".\n\n");
    }
    if (study_is_dimmed(study, study->reads))
        buf_add_text(&hover->text, "The chosen board does not read this file.\n\n");
    buf_add_text(&hover->text, answers);
    strvec_free(&failing);
    free(answers);
    return buf_take(&hover->text);
}

json_t *job_hover(struct job *job)
{
    const struct fleet *const fleet = study_fleet(job->workspace, true);
    struct hover hover = {study_of(fleet, job->document, TRACE_USUAL),
                          {.position = json_object_get(job->params, "position")},
                          job->workspace->takes_markdown,
                          .said = mem_alloc(fleet->selection.unit_count, sizeof(char *)),
                          .live = mem_alloc(fleet->selection.unit_count, sizeof(bool))};
    json_t *result = json_null();

    study_each(hover.study, visit_macro, &hover);
    add_answers(&hover, "c", hover.is_macro);
    if (hover.spot.source)
        add_conditions(&hover);
    if (hover.text.length > 0) {
        result = json_pack("{s{ss so} so*}", "contents", "kind",
                           hover.is_markdown ? "markdown" : "plaintext", "value",
                           json_adopt(with_caveats(&hover)), "range",
                           hover.is_macro ? spot_range(&hover.spot) : NULL);
    }
    spot_free(&hover.spot);
    free(hover.said);
    free(hover.live);
    return result;
}
