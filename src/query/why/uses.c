#include "query/why/uses.h"

#include "base/mem.h"
#include "base/text.h"
#include "lang/value/condition.h"

#include <stdlib.h>
#include <string.h>

/* Trials cost names times steps. Past this, no name is taken for a helper by trial. */
enum { MOST_TRIAL_STEPS = 1000000 };

/* A name's place in the tree in which each macro is over those that its body names. */
struct branch {
    const struct macro_name *name;
    unsigned depth;
};

/* Returns the names in that tree's order, to free. A pasted name is in no body, so it is at the
 * top.
 */
static struct branch *in_tree_order(const struct macro_expansion *expansion)
{
    struct knot {
        struct knot *parent;
        size_t below, next; /* how many are below it, and the place of the next of them */
        unsigned depth;
    } *const knots = mem_alloc(expansion->name_count, sizeof *knots), top = {0};
    struct branch *const order = mem_alloc(expansion->name_count, sizeof *order);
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
        order[place] = (struct branch){&expansion->names[i], knots[i].depth};
        knots[i].next = place + 1;
        knots[i].parent->next += knots[i].below + 1;
    }
    map_free(&by_name);
    free(knots);
    return order;
}

static struct use *add_use(struct uses *uses, struct branch branch)
{
    const struct macro_name *const name = branch.name;
    const struct macro *const macro = name->macro;
    struct use *const use = MEM_APPEND(uses->items, uses->count);

    *use = (struct use){.name = mem_strdup(name->name),
                        .parameters = mem_strdup(macro ? macro->parameters : ""),
                        .body = macro && macro->body ? mem_strdup(macro->body) : NULL,
                        .origin = macro ? macro->origin : (struct origin){0},
                        .depth = branch.depth,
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

struct uses uses_of_code(const struct macro_expansion *expansion)
{
    struct branch *const order = in_tree_order(expansion);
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

struct uses uses_of_condition(const struct macro_scope *scope, const struct token *tokens,
                              size_t count)
{
    struct macro_expansion expansion = macro_expand(scope, tokens, count);
    const uint64_t actual = condition_signature(&expansion);
    struct branch *const order = in_tree_order(&expansion);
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

void uses_add_values(struct uses *uses, struct value_target *target, uint32_t moment, bool is_if)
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

void uses_free(struct uses *uses)
{
    for (size_t i = 0; i < uses->count; i++)
        free_use(&uses->items[i]);
    free(uses->items);
    *uses = (struct uses){0};
}
