#include "query/why/why.h"

#include "base/mem.h"
#include "base/text.h"
#include "lang/macro/check.h"
#include "lang/macro/expand.h"
#include "lang/syntax/clause.h"
#include "lang/syntax/directive.h"
#include "lang/value/condition.h"
#include "query/render/active.h"

#include <stdlib.h>
#include <string.h>

/* Trials cost names times steps. Past this, no name is taken for a helper by trial. */
enum { MOST_TRIAL_STEPS = 1000000 };

/* A name's place in the tree in which each macro is over those that its body names. */
struct placed_name {
    const struct macro_name *name;
    unsigned depth;
};

/* Returns the names in that order, to free. A pasted name is in no body, so it is at the top. */
static struct placed_name *in_tree_order(const struct macro_expansion *expansion)
{
    struct knot {
        struct knot *parent;
        size_t below, next; /* how many are below it, and the place of the next of them */
        unsigned depth;
    } *const knots = mem_alloc(expansion->name_count, sizeof *knots), top = {0};
    struct placed_name *const order = mem_alloc(expansion->name_count, sizeof *order);
    struct map by_name = {0};

    for (size_t i = 0; i < expansion->name_count; i++) {
        const struct macro_name *const name = &expansion->names[i];
        const struct macro *const maker = name->pasted || name->made_by == MACRO_NONE
                                              ? NULL
                                              : expansion->steps[name->made_by].macro;
        struct knot *const parent = maker ? map_get(&by_name, maker->name) : NULL;
        knots[i].parent = parent ? parent : &top;
        knots[i].depth = parent ? parent->depth + 1 : 0;
        map_enter(&by_name, name->name)->value = &knots[i];
    }
    for (size_t i = expansion->name_count; i-- > 0;)
        knots[i].parent->below += knots[i].below + 1;
    for (size_t i = 0; i < expansion->name_count; i++) {
        const size_t place = knots[i].parent->next;
        order[place] = (struct placed_name){&expansion->names[i], knots[i].depth};
        knots[i].next = place + 1;
        knots[i].parent->next += knots[i].below + 1;
    }
    map_free(&by_name);
    free(knots);
    return order;
}

static struct use *add_use(struct uses *uses, struct placed_name placed)
{
    const struct macro_name *const name = placed.name;
    const struct macro *const macro = name->macro;
    struct use *const use = MEM_APPEND(uses->items, uses->count);

    *use = (struct use){.name = mem_strdup(name->name),
                        .parameters = mem_strdup(macro ? macro->parameters : ""),
                        .body = macro && macro->body ? mem_strdup(macro->body) : NULL,
                        .origin = macro ? macro->origin : (struct origin){0},
                        .depth = placed.depth,
                        .pasted = name->pasted};
    return use;
}

static unsigned long line_of(const struct macro_expansion *expansion)
{
    unsigned long line = 0;

    for (uint32_t i = 0; i < expansion->step_count; i++) {
        const struct macro_step *const step = &expansion->steps[i];
        if (step->kind != STEP_COMPUTED || !text_is(step->macro->name, "__LINE__"))
            continue;
        const unsigned long own = strtoul(step->replacement.items->token.text, NULL, 10);
        if (line > 0 && own != line)
            return 0;
        line = own;
    }
    return line;
}

static char *give_line(struct macro_tokens call, void *context)
{
    const struct uses *const uses = context;

    return uses->line > 0 && lex_is(&call.items->token, "__LINE__") ? mem_format("%lu", uses->line)
                                                                    : NULL;
}

/* Returns the macros that were expanded in some code. */
static struct uses uses_of_code(const struct macro_expansion *expansion)
{
    struct placed_name *const order = in_tree_order(expansion);
    struct uses uses = {.line = line_of(expansion)};

    for (size_t i = 0; !expansion->refusal && i < expansion->name_count; i++)
        if (order[i].name->expanded)
            add_use(&uses, order[i]);
    free(order);
    return uses;
}

static bool is_one_token(const char *body)
{
    struct lexer lexer = lex_start(body, strlen(body), (struct dialect){0});
    return lex_code(&lexer).kind != TOKEN_END && lexer.at == lexer.end;
}

/* Giving a name 0 and then 1 finds a switch, but passes over a piece of a name: for the UART of
 * HAVE(UART), OPT_0 and OPT_1 are both undefined. A setting such as CHIP = 7, which picks CHIP_7,
 * is found because it differs from both. */
static bool matters(const struct macro_scope *scope, const struct token *tokens, size_t count,
                    const struct macro_name *name, uint64_t actual)
{
    const uint64_t with_zero = condition_try(scope, tokens, count, name->name, "0");
    const char *const body = name->macro ? name->macro->body : NULL;

    return with_zero != condition_try(scope, tokens, count, name->name, "1") ||
           (body && is_one_token(body) && with_zero != actual);
}

/* In code, an undefined name that reaches the result is a variable or a function. */
static bool is_no_macro(const struct macro_scope *scope, const struct macro_expansion *expansion,
                        const struct macro_name *name)
{
    if (name->expanded || name->tested)
        return false;
    for (size_t i = 0; !scope->is_condition && i < expansion->result.count; i++)
        if (lex_is(&expansion->result.items[i].token, name->name))
            return true;
    return !name->macro && text_among(name->name, "true false and or not");
}

/* Returns the names that a condition looks up, defined or not, with the helpers marked. */
static struct uses uses_of_condition(const struct macro_scope *scope, const struct token *tokens,
                                     size_t count)
{
    struct macro_expansion expansion = macro_expand(scope, tokens, count);
    const uint64_t actual = condition_signature(&expansion);
    struct placed_name *const order = in_tree_order(&expansion);
    struct uses uses = {0};
    bool needs_trials = false; /* without arguments, nothing can be dropped or pasted */

    for (uint32_t i = 0; i < expansion.step_count; i++)
        needs_trials |= expansion.steps[i].argument_count > 0;
    needs_trials &= expansion.name_count * expansion.cost <= MOST_TRIAL_STEPS;
    for (size_t i = 0; !expansion.refusal && i < expansion.name_count; i++) {
        const struct macro_name *const name = order[i].name;
        if (is_no_macro(scope, &expansion, name))
            continue;
        struct use *const use = add_use(&uses, order[i]);
        if (name->tested)
            continue;
        if (*use->parameters)
            use->is_helper = name->made_by != MACRO_NONE || name->pasted;
        else
            use->is_helper = needs_trials && !matters(scope, tokens, count, name, actual);
    }
    free(order);
    macro_free(&expansion);
    return uses;
}

/* Fills in the values as they are at a moment, in an #if or else in code. */
static void add_values(struct uses *uses, struct value_target *target, uint32_t moment, bool is_if)
{
    const struct macro_scope scope = {target->trace, moment, .is_condition = is_if,
                                      .compute = give_line, .compute_context = uses};

    for (struct use *use = uses->items; use && use < uses->items + uses->count; use++) {
        if (!use->body || *use->parameters || is_one_token(use->body))
            continue;
        const struct token call = {use->name, (uint32_t)strlen(use->name), .kind = TOKEN_NAME};
        struct macro_expansion expansion = macro_expand(&scope, &call, 1);
        struct value value = {0};
        if (!expansion.refusal && expansion.unknown == 0)
            value = condition_value(target, expansion.result, is_if);
        if (value.text && !text_is(value.text, use->body))
            use->value = mem_strdup(value.text);
        value_free(&value);
        macro_free(&expansion);
    }
}

static void free_use(struct use *use)
{
    free(use->name);
    free(use->parameters);
    free(use->body);
    free(use->value);
    leads_free(&use->leads);
}

void uses_drop_helpers(struct uses *uses)
{
    /* For each old depth, the new one of what comes next at it. */
    unsigned *const depths = mem_alloc(uses->count + 1, sizeof *depths);
    size_t kept = 0;

    for (size_t i = 0; i < uses->count; i++) {
        struct use use = uses->items[i];
        depths[use.depth + 1] = depths[use.depth] + !use.is_helper;
        use.depth = depths[use.depth];
        if (use.is_helper)
            free_use(&use);
        else
            uses->items[kept++] = use;
    }
    uses->count = kept;
    free(depths);
}

static void free_uses(struct uses *uses)
{
    for (size_t i = 0; i < uses->count; i++)
        free_use(&uses->items[i]);
    free(uses->items);
}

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
    add_values(&condition.uses, &target, condition.moment, true);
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
    free_uses(&condition->uses);
}

void why_open(struct why *why, const struct trace *trace, const struct inclusion *inclusion)
{
    *why = (struct why){.trace = trace, .inclusion = inclusion};
    expanded_inclusion(trace, inclusion, NULL, &why->expansion);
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
    add_values(&constant.uses, target, scope.moment, false);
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
    add_values(&answer->uses, target, trace_moment(why->inclusion, stretch->last_line), false);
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
    free_uses(&answer->uses);
}

void why_close(struct why *why)
{
    expanded_free(&why->expansion);
    passage_close(&why->passages);
}
