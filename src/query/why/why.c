#include "query/why/why.h"

#include "base/mem.h"
#include "base/text.h"
#include "lang/macro/check.h"
#include "lang/syntax/clause.h"
#include "lang/syntax/directive.h"
#include "lang/value/condition.h"
#include "query/render/active.h"

#include <stdlib.h>
#include <string.h>

struct why_condition why_condition(const struct trace *trace, const struct inclusion *inclusion,
                                   uint32_t index)
{
    const struct directive *const directive = &inclusion->source->directives[index];
    struct why_condition condition = {.file = inclusion->name,
                                      .line = directive->line,
                                      .text = source_directive_text(inclusion->source, directive),
                                      .held = inclusion->taken[index],
                                      .moment = trace_moment(inclusion, directive->line)};
    const struct macro_scope scope = {trace, condition.moment, .is_condition = true};
    struct value_target target;
    size_t count;

    if (directive->kind == DIRECTIVE_ELSE)
        return condition;
    struct token *const tokens = directive_condition(inclusion->source, directive, &count);
    struct macro_expansion expansion = macro_expand(&scope, tokens, count);
    value_open_target(&target, trace);
    condition.uses = uses_of_condition(&scope, tokens, count);
    uses_add_values(&condition.uses, &target, condition.moment, true);
    /* "1" and "!0" tell nothing more. */
    if (expansion.result.count > 2 && condition.uses.count > 0)
        condition.values = condition_text(&target, &expansion, condition.held);
    if (condition.values && text_ends(condition.text, condition.values)) {
        free(condition.values);
        condition.values = NULL;
    }
    value_close_target(&target);
    macro_free(&expansion);
    free(tokens);
    return condition;
}

void why_free_condition(struct why_condition *condition)
{
    free(condition->text);
    free(condition->values);
    uses_free(&condition->uses);
}

void why_open(struct why *why, const struct trace *trace, const struct inclusion *inclusion)
{
    *why = (struct why){.trace = trace, .inclusion = inclusion};
    expanded_inclusion(trace, inclusion, &why->expansion);
    /* The expansion held the same tokens, and has freed them by now. */
    why->passages = passage_open(trace, inclusion);
}

static struct tokens on_lines(const struct tokens *all, uint32_t first_line, uint32_t last_line)
{
    const size_t first = live_find_line(all, first_line);
    return (struct tokens){all->items + first, live_find_line(all, last_line + 1) - first};
}

static struct uses uses_of(const struct why *why, const struct stretch *stretch)
{
    const struct passages *const passages = &why->passages;
    const struct tokens written =
        on_lines(&passages->written, stretch->first_line, stretch->last_line);
    const struct tokens printed =
        on_lines(&passages->printed, stretch->first_line, stretch->last_line);
    struct macro_expansion expansion =
        macro_check(&passages->scope, written.items, written.count, printed.items, printed.count);
    const struct uses uses = uses_of_code(&expansion);

    macro_free(&expansion);
    return uses;
}

/* Adds the tests that lead into a branch, or stop short of it. A guard that lets the compiler in
 * explains nothing. */
static void add_tests(struct why_line *answer, const struct trace *trace,
                      const struct inclusion *inclusion, uint32_t branch)
{
    const struct directive *const directives = inclusion->source->directives;

    if (branch == 0 && inclusion->source->guarded && inclusion->taken[0])
        return;
    for (uint32_t i = directives[branch].group; i <= branch; i = directives[i].next) {
        *MEM_APPEND(answer->conditions, answer->condition_count) =
            why_condition(trace, inclusion, i);
        if (inclusion->taken[i])
            return;
    }
}

static void add_chain(struct why_line *answer, const struct trace *trace,
                      const struct inclusion *inclusion, uint32_t line)
{
    const struct directive *const directives = inclusion->source->directives;
    uint32_t *branches = NULL;
    size_t depth = 0;

    if (inclusion->parent != SOURCE_NONE)
        add_chain(answer, trace, &trace->inclusions[inclusion->parent], inclusion->from.line);
    for (uint32_t i = source_branch_at(inclusion->source, line); i != SOURCE_NONE;
         i = directives[i].parent)
        *MEM_APPEND(branches, depth) = i;
    while (depth-- > 0 && active_is_live(inclusion->taken, directives[branches[depth]].parent))
        add_tests(answer, trace, inclusion, branches[depth]);
    free(branches);
}

static char *stretch_text(const struct listing *listing, const struct stretch *stretch)
{
    struct listing part = {0};

    listing_copy(&part, listing, stretch->first, stretch->count);
    const char *const text = part.count > 0 ? part.text.data + strspn(part.text.data, " \t") : "\n";
    char *const result = mem_strndup(text, strlen(text) - 1);
    listing_free(&part);
    return result;
}

/* Returns what is in the brackets of the first `if` on a line, which may go on past the line. */
static struct tokens find_if(const struct tokens *all, uint32_t line, size_t *ifs)
{
    const struct tokens own = on_lines(all, line, line);
    struct tokens inside = {0};

    *ifs = 0;
    for (size_t i = 0; i < own.count; i++) {
        if (!lex_is(&own.items[i], "if") || (*ifs)++ > 0)
            continue;
        const size_t open = live_skip_blank(all, (size_t)(own.items - all->items) + i + 1);
        const size_t close = open + clause_closing(all->items + open, all->count - open);
        if (close > open && close < all->count)
            inside = (struct tokens){all->items + open + 1, close - open - 1};
    }
    return inside;
}

static char *tokens_text(struct tokens tokens)
{
    struct macro_tokens list = {0};

    for (size_t i = 0; i < tokens.count; i++)
        macro_add(&list, (struct macro_token){.token = tokens.items[i]});
    char *const text = macro_text(list);
    free(list.items);
    return text;
}

/* The outcome is worked out from the compiler's own tokens. */
struct why_condition why_constant(const struct why *why, uint32_t line, struct value_target *target)
{
    struct why_condition constant = {0};
    size_t written_ifs, printed_ifs;
    const struct tokens written = find_if(&why->passages.written, line, &written_ifs);
    const struct tokens printed = find_if(&why->passages.printed, line, &printed_ifs);

    /* With more `if`s, the first may be a macro's, unless the line starts with it. */
    if (written.count == 0 || printed.count == 0 ||
        (written_ifs != printed_ifs &&
         printed.items - 2 != on_lines(&why->passages.printed, line, line).items))
        return constant;
    struct macro_expansion expansion = macro_check(&why->passages.scope, written.items,
                                                   written.count, printed.items, printed.count);
    const enum truth truth = expansion.refusal
                                 ? TRUTH_UNKNOWN
                                 : condition_code_truth(target, printed.items, printed.count);
    macro_free(&expansion);
    if (truth == TRUTH_UNKNOWN)
        return constant;
    const struct macro_scope scope = {why->trace, .moment = trace_moment(why->inclusion, line)};
    constant =
        (struct why_condition){.file = why->inclusion->name,
                               .line = line,
                               .text = tokens_text(printed),
                               .held = truth == TRUTH_TRUE,
                               .uses = uses_of_condition(&scope, written.items, written.count),
                               .moment = scope.moment};
    uses_add_values(&constant.uses, target, scope.moment, false);
    return constant;
}

void why_add_expansion(struct why_line *answer, const struct why *why,
                       const struct stretch *stretch, struct value_target *target)
{
    struct passage passage;

    answer->expansion = stretch_text(&why->expansion.listing, stretch);
    answer->first_line = stretch->first_line;
    answer->last_line = stretch->last_line;
    answer->uses = uses_of(why, stretch);
    uses_add_values(&answer->uses, target, trace_moment(why->inclusion, stretch->last_line), false);
    if (answer->uses.count == 0 && passage_find(&why->passages, stretch->first_line, &passage)) {
        answer->refusal = passage.expansion.refusal ? mem_strdup(passage.expansion.refusal) : NULL;
        macro_free(&passage.expansion);
    }
}

struct why_line why_decided(const struct trace *trace, const struct inclusion *inclusion,
                            uint32_t line)
{
    const struct source *const source = inclusion->source;
    const struct directive *const directive = directive_at(source, line);
    struct why_line answer = {0};

    answer.live = active_is_live(inclusion->taken, source_branch_at(source, line));
    answer.fires = answer.live && directive && directive_is(source, directive, "error");
    add_chain(&answer, trace, inclusion, line);
    return answer;
}

struct why_line why_line(const struct why *why, uint32_t line)
{
    const struct stretch *const stretch = expanded_stretch_at(&why->expansion, line);
    struct why_line answer = why_decided(why->trace, why->inclusion, line);
    struct value_target target;

    if (!answer.live || line == 0)
        return answer;
    value_open_target(&target, why->trace);
    if (stretch)
        why_add_expansion(&answer, why, stretch, &target);
    answer.constant = why_constant(why, line, &target);
    value_close_target(&target);
    return answer;
}

static void add_leads(struct why_condition *condition, const struct trace *trace,
                      struct lead_finder *finder)
{
    for (size_t i = 0; i < condition->uses.count; i++) {
        struct use *const use = &condition->uses.items[i];
        if (!use->body && !use->is_helper)
            use->leads = leads_find(finder, trace, condition->moment, use->name);
    }
}

void why_add_leads(struct why_line *answer, const struct trace *trace, struct lead_finder *finder)
{
    for (size_t i = 0; i < answer->condition_count; i++)
        add_leads(&answer->conditions[i], trace, finder);
    add_leads(&answer->constant, trace, finder);
}

void why_drop_helpers(struct why_line *answer)
{
    const struct uses *const tested = &answer->constant.uses;

    /* What a fixed `if` went through is told under that. */
    for (size_t i = 0; i < answer->uses.count; i++)
        for (size_t t = 0; t < tested->count; t++)
            if (text_is(answer->uses.items[i].name, tested->items[t].name))
                answer->uses.items[i].is_helper = true;
    uses_drop_helpers(&answer->uses);
    uses_drop_helpers(&answer->constant.uses);
    for (size_t i = 0; i < answer->condition_count; i++)
        uses_drop_helpers(&answer->conditions[i].uses);
}

void why_free_line(struct why_line *answer)
{
    for (size_t i = 0; i < answer->condition_count; i++)
        why_free_condition(&answer->conditions[i]);
    why_free_condition(&answer->constant);
    free(answer->conditions);
    free(answer->expansion);
    free(answer->refusal);
    uses_free(&answer->uses);
}

void why_close(struct why *why)
{
    expanded_free(&why->expansion);
    passage_close(&why->passages);
}
