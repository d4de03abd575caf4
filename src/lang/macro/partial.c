/* A call is opened by putting its arguments, as written, into its macro's body. That usually means
 * the same as the call, but not always:
 *
 *     #define XSTR(x) STR(x)      XSTR(SIZE) is "4", but STR(SIZE) is "SIZE"
 *     #define CALL(x) F(x)        CALL(PAIR) gives F two arguments, but F(PAIR) gives it one
 *     #define N (N + 1)           N is (N + 1), but (N + 1) is ((N + 1) + 1)
 *
 * We do not try to foresee such cases. Each rewriting is expanded in full, and is taken only if
 * that gives what the call gave. Failing that, arguments are expanded further, which cures the
 * first two. The last cannot be cured, so that call stays. */
#include "lang/macro/partial.h"

#include "base/mem.h"
#include "base/text.h"
#include "lang/macro/substitute.h"

#include <stdlib.h>

/* All the trials for one text may together cost this many times what one expansion may. */
enum { TRIALS_SHARE = 8 };

struct rewriter {
    struct macro_scope scope;
    const struct macro_policy *policy;
    const struct macro_expansion *whole;
    struct macro_expansion *out; /* holds the text of new tokens, and counts the cost */
    uint32_t next_counter;       /* the step of whole at which to seek __COUNTER__'s next value */
    unsigned nesting;
};

/* A call that is being rewritten. */
struct call {
    struct macro_tokens tokens, result;
    const struct macro_step *steps; /* its own, and then those below it */
    size_t step_count;
    unsigned level;           /* how many calls were opened to bring it out */
    const struct call *outer; /* the last of those */
};

static struct macro_tokens rewrite(struct rewriter *rewriter, struct macro_tokens tokens,
                                   const struct call *outer);

bool macro_is_partial(const struct macro_policy *policy)
{
    return policy->keep.count > 0 || policy->only.count > 0 || policy->has_depth;
}

static bool is_counter(const struct macro_step *step)
{
    return step->kind == STEP_COMPUTED && text_is(step->macro->name, "__COUNTER__");
}

/* Gives a computed macro the value that it had in the whole, on the same line if it can. */
static char *recall(struct macro_tokens call, void *context)
{
    struct rewriter *const rewriter = context;
    const bool counts = lex_is(&call.items->token, "__COUNTER__");
    const struct macro_step *found = NULL;

    for (uint32_t i = counts ? rewriter->next_counter : 0; i < rewriter->whole->step_count; i++) {
        const struct macro_step *const step = &rewriter->whole->steps[i];
        if (step->kind != STEP_COMPUTED || !macro_same(step->call, call))
            continue;
        found = step;
        if (counts)
            rewriter->next_counter = i + 1;
        if (counts || step->call.items->token.line == call.items->token.line)
            break;
    }
    return found ? macro_text(found->replacement) : NULL;
}

static struct macro_expansion expand(struct rewriter *rewriter, struct macro_tokens tokens)
{
    struct token *const plain = macro_as_text(tokens);
    const struct macro_expansion expansion =
        macro_expand(&rewriter->scope, plain, rewriter->out->refusal ? 0 : tokens.count);

    macro_spend(rewriter->out, expansion.cost / TRIALS_SHARE);
    free(plain);
    return expansion;
}

/* Frees an expansion, but for the text of the tokens that it made. */
static void release(struct rewriter *rewriter, struct macro_expansion *expansion)
{
    for (size_t i = 0; i < expansion->spellings.count; i++) {
        strvec_adopt(&rewriter->out->spellings, expansion->spellings.items[i]);
        expansion->spellings.items[i] = NULL;
    }
    macro_free(expansion);
}

static bool gives(struct rewriter *rewriter, struct macro_tokens tokens, struct macro_tokens result)
{
    struct macro_expansion trial = expand(rewriter, tokens);
    const bool same = !trial.refusal && macro_same(trial.result, result);

    macro_free(&trial);
    return same;
}

/* Returns the call's body with those tokens for its arguments, and then what the call took from
 * beyond its own parentheses: ALIAS(1) opens to F(1). */
static struct macro_tokens fill_body(struct rewriter *rewriter, const struct call *call,
                                     const struct definition *definition,
                                     const struct macro_tokens *instead)
{
    struct macro_expansion scratch = {0};
    struct macro_space trailing;
    struct macro_tokens body = substitute(
        &(struct substitution){definition, call->steps->arguments, rewriter->scope.trace->dialect,
                               *call->tokens.items, &scratch, MACRO_NONE, instead},
        &trailing);

    macro_add_all(&body, macro_slice(call->tokens, call->steps->call.count, call->tokens.count));
    release(rewriter, &scratch);
    return body;
}

static bool body_serves(struct rewriter *rewriter, const struct call *call,
                        const struct definition *definition, const struct macro_tokens *instead)
{
    const struct macro_tokens body = fill_body(rewriter, call, definition, instead);
    const bool serves = gives(rewriter, body, call->result);

    free(body.items);
    return serves;
}

/* Starts from the arguments as the compiler puts them in, and takes back what it can: at each place
 * in the body it tries the argument as written, and then as the policy would have it. */
static bool choose_arguments(struct rewriter *rewriter, const struct call *call,
                             const struct definition *definition, struct macro_tokens *instead,
                             struct macro_tokens *halfway)
{
    const struct macro_argument *const arguments = call->steps->arguments;

    for (size_t at = 0; at < definition->length; at++)
        if (definition->body[at].role == BODY_PARAMETER)
            instead[at] = arguments[definition->body[at].index].expanded;
    if (!body_serves(rewriter, call, definition, instead))
        return false;
    for (size_t at = 0; at < definition->length; at++) {
        const uint32_t index = definition->body[at].index;
        if (definition->body[at].role != BODY_PARAMETER || definition_is_operand(definition, at) ||
            macro_same(arguments[index].written, instead[at]))
            continue;
        instead[at] = arguments[index].written;
        if (body_serves(rewriter, call, definition, instead))
            continue;
        if (!halfway[index].items)
            halfway[index] = rewrite(rewriter, arguments[index].written, call);
        instead[at] = halfway[index];
        if (!body_serves(rewriter, call, definition, instead))
            instead[at] = arguments[index].expanded;
    }
    return true;
}

static void add_made(struct macro_tokens *out, struct macro_tokens tokens)
{
    for (size_t i = 0; i < tokens.count; i++) {
        macro_add(out, tokens.items[i]);
        out->items[out->count - 1].step = 0;
    }
}

/* Appends a call's body, rewritten in its turn; false if no form of it means what the call does. */
static bool add_opened(struct rewriter *rewriter, const struct call *call, struct macro_tokens *out)
{
    struct definition *const definition =
        definition_parse(call->steps->macro, rewriter->scope.trace->dialect);
    struct macro_tokens *const instead = mem_alloc(definition->length, sizeof *instead);
    struct macro_tokens *const halfway = mem_alloc(definition->parameter_count, sizeof *halfway);

    for (size_t at = 0; at < definition->length; at++)
        if (definition->body[at].role == BODY_PARAMETER)
            instead[at] = call->steps->arguments[definition->body[at].index].written;
    const bool opens = body_serves(rewriter, call, definition, instead) ||
                       choose_arguments(rewriter, call, definition, instead, halfway);
    if (opens) {
        const struct macro_tokens body = fill_body(rewriter, call, definition, instead);
        const struct macro_tokens rewritten = rewrite(rewriter, body, call);
        add_made(out, rewritten);
        free(rewritten.items);
        free(body.items);
    }
    for (size_t i = 0; i < definition->parameter_count; i++)
        free(halfway[i].items);
    free(halfway);
    free(instead);
    definition_free(definition);
    return opens;
}

/* Appends a call that stays. Each argument is rewritten, unless that changes what the call gives,
 * as it does under #. The last round is for what the call took from beyond its parentheses. */
static void add_kept(struct rewriter *rewriter, const struct call *call, struct macro_tokens *out)
{
    const struct macro_step *const step = call->steps;
    const struct macro_tokens tokens = call->tokens;
    struct macro_tokens kept = {0};

    macro_add_all(&kept, tokens);
    for (size_t i = 0; i <= step->argument_count; i++) {
        const bool is_argument = i < step->argument_count;
        if (is_argument && step->arguments[i].written.count == 0)
            continue;
        const size_t first = is_argument
                                 ? (size_t)(step->arguments[i].written.items - step->call.items)
                                 : step->call.count;
        const size_t end = is_argument ? first + step->arguments[i].written.count : tokens.count;
        const struct macro_tokens part =
            rewrite(rewriter, macro_slice(tokens, first, end), call->outer);
        struct macro_tokens trial = {0};
        if (!macro_same(part, macro_slice(tokens, first, end))) {
            macro_add_all(&trial, macro_slice(kept, 0, kept.count - (tokens.count - first)));
            macro_add_all(&trial, part);
            macro_add_all(&trial, macro_slice(tokens, end, tokens.count));
        }
        const bool serves = trial.count > 0 && gives(rewriter, trial, call->result);
        free(serves ? kept.items : trial.items);
        kept = serves ? trial : kept;
        free(part.items);
    }
    macro_add_all(out, kept);
    free(kept.items);
}

/* __LINE__ and its kin are opened wherever they show, since a view's lines are not the file's. */
static bool is_wanted(const struct macro_policy *policy, const struct macro_step *step,
                      unsigned level)
{
    return !strvec_matches(&policy->keep, step->macro->name) &&
           (step->kind == STEP_COMPUTED ||
            ((policy->only.count == 0 || strvec_matches(&policy->only, step->macro->name)) &&
             (!policy->has_depth || level < policy->depth)));
}

static void add_call(struct rewriter *rewriter, const struct call *call, struct macro_tokens *out)
{
    bool counts = false, all_wanted = true, recurs = false;

    for (size_t i = 0; i < call->step_count; i++) {
        const struct macro_step *const step = &call->steps[i];
        counts |= is_counter(step);
        all_wanted = all_wanted && is_wanted(rewriter->policy, step, call->level + step->depth) &&
                     (step->depth == 0 || !rewriter->policy->has_depth);
    }
    for (const struct call *outer = call->outer; outer && !recurs; outer = outer->outer)
        recurs = macro_same(outer->tokens, call->tokens);
    /* A __COUNTER__ that stayed would count differently once the others were gone. */
    if (counts || (all_wanted && gives(rewriter, call->result, call->result)))
        add_made(out, call->result);
    else if (recurs || !is_wanted(rewriter->policy, call->steps, call->level) ||
             !add_opened(rewriter, call, out))
        add_kept(rewriter, call, out);
}

/* Returns tokens that give what these give, to free. */
static struct macro_tokens rewrite(struct rewriter *rewriter, struct macro_tokens tokens,
                                   const struct call *outer)
{
    struct macro_tokens out = {0};
    size_t done = 0;

    if (++rewriter->nesting > MACRO_MOST_NESTING)
        macro_refuse_depth(rewriter->out);
    struct macro_expansion full = expand(rewriter, tokens);
    macro_spend(rewriter->out, full.cost); /* it is held while the levels below are rewritten */
    for (size_t i = 0; i < full.call_count && !full.refusal && !rewriter->out->refusal; i++) {
        const struct macro_call *const found = &full.calls[i];
        const uint32_t end = i + 1 < full.call_count ? found[1].step : full.step_count;
        macro_add_all(&out, macro_slice(tokens, done, found->first));
        add_call(rewriter,
                 &(struct call){macro_slice(tokens, found->first, found->end),
                                macro_slice(full.result, found->result_first, found->result_end),
                                &full.steps[found->step], end - found->step,
                                outer ? outer->level + 1 : 0, outer},
                 &out);
        done = found->end;
    }
    macro_add_all(&out, macro_slice(tokens, done, tokens.count));
    /* Neighbours can act on each other: opening EMPTY in `F EMPTY (1)` would make a call of F. */
    if (!macro_same(out, tokens) && !gives(rewriter, out, full.result)) {
        free(out.items);
        out = (struct macro_tokens){0};
        macro_add_all(&out, tokens);
    }
    rewriter->out->cost -= full.cost;
    rewriter->nesting--;
    release(rewriter, &full);
    return out;
}

struct macro_expansion macro_partial(const struct macro_scope *scope,
                                     const struct macro_policy *policy, const struct token *tokens,
                                     const struct macro_expansion *whole)
{
    struct macro_expansion out = macro_expand_none(scope->trace, tokens, whole->used);
    struct rewriter rewriter = {*scope, policy, whole, .out = &out};
    const struct macro_tokens code = out.result;

    rewriter.scope.compute = recall;
    rewriter.scope.compute_context = &rewriter;
    out.result = rewrite(&rewriter, code, NULL);
    free(code.items);
    return out;
}
