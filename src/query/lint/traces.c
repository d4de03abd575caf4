/* What the traces tell lint: which names are tested, and what each was at the time. */
#include "query/lint/review.h"

#include "base/mem.h"
#include "base/text.h"
#include "lang/syntax/directive.h"
#include "lang/syntax/mention.h"
#include "lang/value/condition.h"
#include "query/render/active.h"

#include <stdlib.h>
#include <string.h>

/* A name that a file tests. */
struct test {
    char *name;
    struct token token;
    const struct directive *directive; /* NULL if it is in code, a macro's body or an argument */
    bool asks_defined;                 /* and not for its value */
    bool is_argument;
    unsigned judged; /* a bit for each kind of finding that needs no more looks */
};

struct tests {
    struct test *items;
    size_t count;
};

struct reviewer {
    struct review *review;
    struct value_target target; /* of the trace in hand */
    struct map sources;         /* from a source's address and its name to a struct tests */
    unsigned *noted;            /* by a macro's id, the bits that its word has been given */
    size_t id_count;
};

static void suspect(struct reviewer *reviewer, enum lint_kind kind,
                    const struct inclusion *inclusion, const struct test *test, const char *message)
{
    struct lint_findings *const suspects = &reviewer->review->suspects;

    *MEM_APPEND(suspects->items, suspects->count) =
        (struct lint_finding){kind,
                              inclusion->file->path,
                              inclusion->name,
                              test->token.line,
                              source_token_line(inclusion->source, &test->token),
                              test->name,
                              NULL,
                              message};
}

static bool is_commented_out(const struct source *source, uint32_t branch)
{
    for (; branch != SOURCE_NONE; branch = source->directives[branch].parent) {
        const struct token first = directive_subject(source, &source->directives[branch]);
        if (source->directives[branch].kind <= DIRECTIVE_ELIF && lex_is(&first, "0"))
            return true;
    }
    return false;
}

/* Returns the bracket that ends the arguments which come next; with none, the next token. */
static const char *end_of_call(struct lexer lexer)
{
    long depth = 0;
    struct token token;

    do {
        token = lex_code(&lexer);
        depth += lex_is(&token, "(") - lex_is(&token, ")");
    } while (depth > 0 && token.kind > TOKEN_NEWLINE);
    return token.text;
}

static struct tests find_tests(const struct source *source)
{
    struct tests tests = {0};
    const char *call_end = source->text.data;

    for (struct mention at = {.source = source}; mention_next(&at);) {
        const bool is_bracketed = lex_is(&at.before[0], "(");
        const struct token *const lead = &at.before[is_bracketed];
        const bool asks_defined = lex_among(lead, "defined ifdef ifndef elifdef elifndef");
        const bool is_test = at.role == MENTION_TEST && !text_is(at.name.data, "defined");
        const bool is_piece = at.token.text < call_end && !asks_defined;
        if (is_test && at.token.text >= call_end)
            call_end = end_of_call(at.lexer);
        if ((is_test || (at.role == MENTION_BODY ? asks_defined
                                                 : is_bracketed && lex_is(lead, "IS_ENABLED"))) &&
            !is_commented_out(source, at.directive ? at.directive->parent : at.branch))
            *MEM_APPEND(tests.items, tests.count) = (struct test){
                mem_strdup(at.name.data), at.token, is_test && !is_piece ? at.directive : NULL,
                asks_defined, .is_argument = is_piece};
    }
    return tests;
}

static struct tests *tests_of(struct reviewer *reviewer, const struct inclusion *inclusion)
{
    struct map_entry *const entry = map_adopt(
        &reviewer->sources, mem_format("%p %s", (const void *)inclusion->source, inclusion->name));

    if (entry->value)
        return entry->value;
    struct tests *const tests = map_value(entry, sizeof *tests);
    *tests = find_tests(inclusion->source);
    for (size_t i = 0; i < tests->count; i++) {
        const char *const name = tests->items[i].name;
        review_note(reviewer->review, name,
                    WORD_ASKED | WORD_TESTED | (tests->items[i].is_argument ? WORD_ARGUMENT : 0));
        for (const char *cut = name; (cut = strchr(cut, '_')) && *++cut;)
            review_note(reviewer->review, cut, WORD_ASKED);
        suspect(reviewer, LINT_MISSPELT, inclusion, &tests->items[i], NULL);
    }
    return tests;
}

static const struct directive *end_of(const struct source *source, const struct directive *branch)
{
    while (branch->kind != DIRECTIVE_ENDIF)
        branch = &source->directives[branch->next];
    return branch;
}

/* Tells whether a conditional shows that it knows what it does: it stops with #error, or it has the
 * name again, after `#define` or `#undef` or, if that counts, for its value. */
static bool is_deliberate(const struct source *source, const struct test *test, bool counts_value)
{
    const struct directive *const first = &source->directives[test->directive->group];
    struct lexer lexer = source_lexer(source, first->start, end_of(source, first)->start, 1);
    struct token before[2] = {{.text = ""}, {.text = ""}};
    long depth = 0;
    bool has_code = false;

    for (struct token token; (token = lex_code(&lexer)).kind != TOKEN_END;
         before[1] = before[0], before[0] = token) {
        const struct token *const lead = &before[lex_is(&before[0], "(")];
        has_code |= before[0].kind == TOKEN_NEWLINE && token.kind == TOKEN_NAME;
        if (lex_is_hash(&before[0]))
            depth += lex_among(&token, "if ifdef ifndef") - lex_is(&token, "endif");
        if (lex_is_hash(&before[0]) && lex_among(&token, "error warning") &&
            (depth == 1 || !has_code))
            return true;
        if (lex_is(&token, test->name) &&
            (lex_among(lead, "define undef") ||
             (counts_value && !lex_among(lead, "defined ifdef ifndef"))))
            return true;
    }
    return false;
}

/* Returns the definition that a header gives a name by the end of a unit, or NULL. */
static const struct macro *late_macro(const struct trace *trace, const char *name)
{
    const struct macro *const macro = trace_macro(trace, name, strlen(name), trace->macro_count);

    return macro && macro->body && !*macro->parameters && macro->origin.kind == ORIGIN_FILE &&
                   !text_is(macro->origin.name, trace->inclusions->name)
               ? macro
               : NULL;
}

/* Tells whether the project has set a macro to 0, or to what comes to that. A 0x0 is an address
 * or a register's field, whose being defined says that a chip has it. */
static bool is_zero(struct value_target *target, const struct macro *macro, uint32_t moment)
{
    if (!macro || !macro->body || *macro->parameters || strchr("123456789", *macro->body) ||
        (macro->origin.kind != ORIGIN_FILE && macro->origin.kind != ORIGIN_COMMAND_LINE))
        return false;
    struct value value = value_of_macro(target, macro->name, moment);
    const bool is = (value.text && text_is(value.text, "0")) || text_is(macro->body, "false");
    value_free(&value);
    return is;
}

/* That a fault is mended for a tested name, for the others in its condition, or for all. */
struct cure {
    enum lint_kind kind;
    const char *name;
    bool for_name, for_others;
    struct value_target *target;
    uint32_t moment;
};

static const struct macro *as_if_cured(const char *name, const struct macro *traced, void *context)
{
    const struct cure *const cure = context;

    if (!(text_is(name, cure->name) ? cure->for_name : cure->for_others))
        return traced;
    if (cure->kind == LINT_ZERO)
        return is_zero(cure->target, traced, cure->moment) ? NULL : traced;
    return traced ? traced : late_macro(cure->target->trace, name);
}

static bool turns(struct cure cure, const struct inclusion *inclusion, const struct test *test)
{
    const struct macro_scope scope = {cure.target->trace, cure.moment, .is_condition = true,
                                      .lookup = as_if_cured, .context = &cure};
    size_t count;
    struct token *const tokens = directive_condition(inclusion->source, test->directive, &count);
    struct macro_expansion expansion = macro_expand(&scope, tokens, count);
    const enum truth truth = condition_truth(cure.target, &expansion);

    macro_free(&expansion);
    free(tokens);
    return truth == (inclusion->taken[test->directive - inclusion->source->directives]
                         ? TRUTH_FALSE
                         : TRUTH_TRUE);
}

/* Tells whether a name's fault decides a condition, alone or with the same fault in others. */
static bool decides(struct value_target *target, const struct inclusion *inclusion,
                    const struct test *test, enum lint_kind kind)
{
    const uint32_t moment = trace_moment(inclusion, test->token.line);

    return turns((struct cure){kind, test->name, true, false, target, moment}, inclusion, test) ||
           (turns((struct cure){kind, test->name, true, true, target, moment}, inclusion, test) &&
            !turns((struct cure){kind, test->name, false, true, target, moment}, inclusion, test));
}

/* A guard or a default stands under a test of its own name. */
static bool is_around(const struct source *source, const struct test *test,
                      const struct directive *define)
{
    return test->directive < define && define < end_of(source, test->directive);
}

/* A conditional that sets a name in one branch, and asks in another whether it is defined, means
 * nothing by its value. */
static bool is_across(const struct source *source, const struct test *test,
                      const struct directive *define)
{
    const struct directive *const all = source->directives;

    for (uint32_t branch = test->directive->parent;
         branch != SOURCE_NONE && define->parent != SOURCE_NONE; branch = all[branch].parent)
        if (all[branch].group == all[define->parent].group)
            return test->asks_defined && branch != define->parent;
    return false;
}

/* Tells whether the file that defines a macro has a test of it in some relation to that line. */
static bool
has_own_test(struct reviewer *reviewer, const struct trace *trace, const struct macro *macro,
             bool (*relates)(const struct source *, const struct test *, const struct directive *))
{
    for (size_t i = 0; macro->origin.kind == ORIGIN_FILE && i < trace->inclusion_count; i++) {
        const struct inclusion *const inclusion = &trace->inclusions[i];
        const struct directive *const define =
            text_is(inclusion->name, macro->origin.name)
                ? directive_at(inclusion->source, macro->origin.line)
                : NULL;
        const struct tests *const tests = define ? tests_of(reviewer, inclusion) : NULL;
        for (size_t t = 0; tests && t < tests->count; t++) {
            const struct test *const test = &tests->items[t];
            if (test->directive && text_is(test->name, macro->name) &&
                relates(inclusion->source, test, define))
                return true;
        }
    }
    return false;
}

static bool is_tested_again(const struct trace *trace, const struct inclusion *inclusion,
                            const struct test *test)
{
    for (const struct inclusion *later = inclusion + 1;
         later < trace->inclusions + trace->inclusion_count; later++)
        if (later->source == inclusion->source && !trace_is_repeat(trace, later) &&
            active_is_tested(later->source, later->taken, test->directive))
            return true;
    return false;
}

static void judge_undefined(struct reviewer *reviewer, const struct trace *trace,
                            const struct inclusion *inclusion, struct test *test)
{
    const struct macro *const later = late_macro(trace, test->name);

    if (!later || text_is(later->origin.name, inclusion->name) ||
        later < trace->macros +
                    trace_moment(inclusion, end_of(inclusion->source, test->directive)->line))
        return;
    if (is_deliberate(inclusion->source, test, false) ||
        (test->asks_defined && has_own_test(reviewer, trace, later, is_around))) {
        test->judged |= 1U << LINT_EARLY;
    } else if (!is_tested_again(trace, inclusion, test) &&
               decides(&reviewer->target, inclusion, test, LINT_EARLY)) {
        test->judged |= 1U << LINT_EARLY;
        suspect(reviewer, LINT_EARLY, inclusion, test,
                mem_format("%s is tested before %s:%u defines it, in %s", test->name,
                           later->origin.name, later->origin.line, trace->inclusions->name));
    }
}

static void judge_zero(struct reviewer *reviewer, const struct trace *trace,
                       const struct inclusion *inclusion, struct test *test,
                       const struct macro *macro)
{
    if (is_deliberate(inclusion->source, test, true)) {
        test->judged |= 1U << LINT_ZERO;
    } else if (!has_own_test(reviewer, trace, macro, is_across) &&
               decides(&reviewer->target, inclusion, test, LINT_ZERO)) {
        char *const place = trace_origin_text(&macro->origin);
        test->judged |= 1U << LINT_ZERO;
        review_note(reviewer->review, test->name, WORD_ZERO);
        suspect(reviewer, LINT_ZERO, inclusion, test,
                mem_format(
                    "%s counts as defined here, though %s%s sets it to %s; test its value with #if",
                    test->name, macro->origin.kind == ORIGIN_FILE ? "" : "the ", place,
                    macro->body));
        free(place);
    }
}

static void judge(struct reviewer *reviewer, const struct trace *trace,
                  const struct inclusion *inclusion, struct test *test)
{
    const uint32_t moment = trace_moment(inclusion, test->token.line);
    const struct macro *const macro = trace_macro(trace, test->name, strlen(test->name), moment);

    if (!macro && !(test->judged & 1U << LINT_EARLY))
        judge_undefined(reviewer, trace, inclusion, test);
    else if (test->asks_defined && !(test->judged & 1U << LINT_ZERO) &&
             is_zero(&reviewer->target, macro, moment))
        judge_zero(reviewer, trace, inclusion, test, macro);
}

static void note_macros(struct reviewer *reviewer, const struct trace *trace)
{
    static const unsigned bits[] = {[ORIGIN_FILE] = WORD_SETTABLE | WORD_SWITCH,
                                    [ORIGIN_SYSTEM_FILE] = WORD_SETTABLE | WORD_FOREIGN,
                                    [ORIGIN_COMMAND_LINE] = WORD_SETTABLE | WORD_SWITCH | WORD_FLAG,
                                    [ORIGIN_BUILT_IN] = WORD_SETTABLE | WORD_FOREIGN};

    while (reviewer->id_count < trace->latest_count)
        *MEM_APPEND(reviewer->noted, reviewer->id_count) = 0;
    for (const struct macro *macro = trace->macros; macro < trace->macros + trace->macro_count;
         macro++) {
        const unsigned more = macro->body ? bits[macro->origin.kind] : WORD_SETTABLE;
        if (more & ~reviewer->noted[macro->id])
            review_note(reviewer->review, macro->name, reviewer->noted[macro->id] |= more);
    }
}

static void visit(const struct trace *trace, size_t unit, void *context)
{
    struct reviewer *const reviewer = context;
    struct review *const review = reviewer->review;

    (void)unit;
    /* A misspelling may be just what sets off an #error, so such a unit is still looked at. */
    if (trace->failure && review->past_count == 0 && review->suspects.is_complete)
        diag_warn("there may be more findings, since %s does not preprocess:\n%s",
                  trace->unit->source, trace->failure);
    review->suspects.is_complete &= !trace->failure;
    note_macros(reviewer, trace);
    value_open_target(&reviewer->target, trace);
    for (size_t i = 0; i < trace->inclusion_count; i++) {
        const struct inclusion *const inclusion = &trace->inclusions[i];
        const struct tests *const tests =
            inclusion->file->kept ? NULL : tests_of(reviewer, inclusion);
        for (size_t t = 0; tests && t < tests->count && !trace->failure; t++)
            if (tests->items[t].directive &&
                active_is_tested(inclusion->source, inclusion->taken, tests->items[t].directive))
                judge(reviewer, trace, inclusion, &tests->items[t]);
    }
    value_close_target(&reviewer->target);
}

void review_traces(struct review *review)
{
    const struct selection *const selection = review->selection;
    struct reviewer reviewer = {.review = review};

    review->suspects.is_complete = true;
    const bool all_answered = survey_ask(
        &(struct survey){selection->units, selection->unit_count, NULL, visit, &reviewer},
        &(struct premise){.substitutes = review->past,
                          .substitute_count = review->past_count,
                          .needs = TRACE_BRANCHES | TRACE_MACROS,
                          .takes_failed = true,
                          .is_quiet = review->past_count > 0});
    review->suspects.is_complete &= all_answered;
    for (size_t i = 0; i < reviewer.sources.count; i++)
        free(((struct tests *)reviewer.sources.entries[i].value)->items);
    map_free_all(&reviewer.sources);
    free(reviewer.noted);
}
