/* agree [--partial] OUT [EVERY]
 *
 * Holds the expander against the compiler, for each macro call and condition in the project's own
 * files, in the results in OUT; with EVERY, in only every so-manyth unit. Prints each difference,
 * and the counts.
 *
 * With --partial it tries partial views of each unit's source instead. A view is given to the
 * unit's compiler with the definitions that were in force at each line, and must give the unit's
 * tokens. */
#include "base/fs.h"
#include "base/mem.h"
#include "base/proc.h"
#include "base/text.h"
#include "lang/syntax/directive.h"
#include "lang/value/condition.h"
#include "query/account.h"
#include "query/render/expanded.h"
#include "query/render/passage.h"
#include "query/trace/survey.h"
#include "record/selection.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct counts {
    size_t units, calls, steps, conditions, views, differences;
};

static struct macro_tokens code_of(struct tokens tokens)
{
    struct macro_tokens code = {0};

    for (size_t at = 0;
         (at = macro_next_code(tokens.items, tokens.count, at, false)) < tokens.count;)
        macro_add(&code, (struct macro_token){.token = tokens.items[at++]});
    return code;
}

/* Prints both from a little before the first token on which they differ. */
static void print_sides(struct macro_tokens ours, struct macro_tokens theirs)
{
    const struct macro_tokens sides[] = {ours, theirs};
    size_t at = 0;

    while (at < ours.count && at < theirs.count &&
           lex_same(&ours.items[at].token, &theirs.items[at].token))
        at++;
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        char *const text = macro_text(macro_slice(sides[i], at > 8 ? at - 8 : 0, sides[i].count));
        printf("  %-9s %.300s\n", i == 0 ? "gmpp:" : "compiler:", text);
        free(text);
    }
}

static void check_inclusion(const struct trace *trace, const struct inclusion *inclusion,
                            struct counts *counts)
{
    struct passages passages = passage_open(trace, inclusion);

    for (size_t at = 0; at < passages.written.count;) {
        struct passage passage = passage_at(&passages, at);
        counts->calls += passage.expansion.call_count;
        counts->steps += passage.expansion.step_count;
        if (passage.expansion.refusal) {
            const struct macro_tokens theirs = code_of(passage.printed);
            counts->differences++;
            printf("%s:%u: %s\n", inclusion->name, passage.first_line, passage.expansion.refusal);
            print_sides(passage.expansion.result, theirs);
            free(theirs.items);
        }
        macro_free(&passage.expansion);
        at = passage.end;
    }
    passage_close(&passages);
}

/* A compiler does not print a condition, so its value is held against the branch that was taken. */
static void check_conditions(struct value_target *target, const struct inclusion *inclusion,
                             struct counts *counts)
{
    const struct source *const source = inclusion->source;

    for (uint32_t i = 0; i < source->directive_count; i++) {
        const struct directive *const directive = &source->directives[i];
        size_t count;
        if (directive->kind > DIRECTIVE_ELIF ||
            question_kind(inclusion, &(struct question){.line = directive->line}) != LINE_CONDITION)
            continue;
        struct token *const tokens = directive_condition(source, directive, &count);
        struct macro_expansion expansion = macro_expand(
            &(struct macro_scope){target->trace, trace_moment(inclusion, directive->line),
                                  .is_condition = true},
            tokens, count);
        const enum truth truth = condition_truth(target, &expansion);
        counts->conditions += expansion.unknown == 0;
        if (expansion.unknown == 0 && truth != (inclusion->taken[i] ? TRUTH_TRUE : TRUTH_FALSE)) {
            counts->differences++;
            printf("%s:%u: the condition comes out otherwise\n", inclusion->name, directive->line);
        }
        macro_free(&expansion);
        free(tokens);
    }
}

static void check_calls(const struct trace *trace, size_t unit, void *context)
{
    struct counts *const counts = context;
    struct value_target target;

    (void)unit;
    counts->units++;
    value_open_target(&target, trace);
    for (size_t i = 0; i < trace->inclusion_count; i++) {
        check_inclusion(trace, &trace->inclusions[i], counts);
        check_conditions(&target, &trace->inclusions[i], counts);
    }
    value_close_target(&target);
}

static void add_definition(struct listing *listing, const struct macro *macro)
{
    char *const text = macro->body ? mem_format("#undef %s\n#define %s%s %s\n", macro->name,
                                                macro->name, macro->parameters, macro->body)
                                   : mem_format("#undef %s\n", macro->name);

    if (!macro->computed)
        listing_add(listing, text, strlen(text), 0);
    free(text);
}

/* Returns a view of the unit's source, with definitions in the place of its #include lines. */
static struct listing with_definitions(const struct trace *trace, const struct macro_policy *policy)
{
    const struct source *const source = trace->inclusions->source;
    struct expansion view = {0};
    struct listing whole = {0};
    uint32_t moment = 0, next = 0;

    expanded_inclusion(trace, trace->inclusions, policy, &view);
    for (size_t i = 0; i < view.listing.count; i++) {
        const uint32_t line = view.listing.lines[i].number;
        while (next < source->directive_count && source->directives[next].next_line <= line)
            next++;
        if (next < source->directive_count && source->directives[next].first_line <= line)
            continue;
        for (; moment < trace_moment(trace->inclusions, line); moment++)
            add_definition(&whole, &trace->macros[moment]);
        listing_copy(&whole, &view.listing, i, 1);
    }
    listing_add_pins(&whole);
    listing_add(&whole, "\n", 1, 0);
    expanded_free(&view);
    return whole;
}

static struct tokens preprocess(const struct trace *trace, const struct buf *text, struct buf *out)
{
    const int input = proc_open_sink();
    struct strvec argv = {0};
    struct tokens tokens = {0};

    strvec_add(&argv, trace->unit->compiler);
    strvec_split(&argv, "-E -P -w -undef -nostdinc -x", " ");
    strvec_add(&argv, trace->dialect.assembler ? "assembler-with-cpp" : "c");
    strvec_add(&argv, "-");
    if (!fs_write_all(input, text->data, text->length) || lseek(input, 0, SEEK_SET) != 0 ||
        proc_capture(&(struct proc){.argv = argv.items, .in = input}, out, NULL) != 0)
        out->length = 0;
    buf_add_char(out, '\n');
    struct lexer lexer = lex_start(out->data, out->length, trace->dialect);
    for (struct token token; (token = lex_code(&lexer)).kind != TOKEN_END;)
        *MEM_APPEND(tokens.items, tokens.count) = token;
    strvec_free(&argv);
    close(input);
    return tokens;
}

static void check_view(const struct trace *trace, const struct macro_policy *policy,
                       struct counts *counts)
{
    struct listing view = with_definitions(trace, policy);
    struct buf output = {0};
    const struct tokens found = preprocess(trace, &view.text, &output);
    const struct tokens wanted = live_printed(trace, trace->inclusions);
    const struct macro_tokens ours = code_of(found), theirs = code_of(wanted);

    counts->views++;
    if (!macro_same(ours, theirs)) {
        counts->differences++;
        printf("%s: a view with --%s differs\n", trace->inclusions->name,
               policy->has_depth    ? "depth"
               : policy->keep.count ? "keep"
                                    : "only");
        print_sides(ours, theirs);
    }
    free(ours.items);
    free(theirs.items);
    free(found.items);
    free(wanted.items);
    buf_free(&output);
    listing_free(&view);
}

static void check_views(const struct trace *trace, size_t unit, void *context)
{
    static char first_half[] = "[A-M]*", second_half[] = "[N-Za-m]*";
    static char *capitals[] = {first_half, NULL}, *others[] = {second_half, NULL};
    static const struct macro_policy policies[] = {{.has_depth = true, .depth = 1},
                                                   {.has_depth = true, .depth = 3},
                                                   {.keep = {capitals, 1, 0}},
                                                   {.only = {others, 1, 0}}};
    struct counts *const counts = context;

    (void)unit;
    counts->units++;
    for (size_t i = 0; i < COUNT_OF(policies); i++)
        check_view(trace, &policies[i], counts);
}

int main(int argc, char **argv)
{
    const bool partial = argc > 1 && text_is(argv[1], "--partial");
    static struct selection selection;
    struct counts counts = {0};
    size_t count = 0;

    if (argc < 2 + partial)
        diag_fatal("usage: agree [--partial] OUT [EVERY]");
    const size_t every = argc > 2 + partial ? strtoul(argv[2 + partial], NULL, 10) : 1;
    const char *const error =
        selection_load(&selection, &(struct choice){.out = argv[1 + partial]});
    if (error)
        diag_fatal("%s", error);
    for (size_t i = 0; i<selection.unit_count; i += every> 0 ? every : 1)
        selection.units[count++] = selection.units[i];
    const bool complete = survey_run(&(struct survey){
        selection.units, count, NULL, partial ? check_views : check_calls, &counts});
    if (partial)
        printf("%zu units, %zu partial views", counts.units, counts.views);
    else
        printf("%zu units, %zu macro calls, %zu steps, %zu conditions", counts.units, counts.calls,
               counts.steps, counts.conditions);
    printf(", %zu differences\n", counts.differences);
    return diag_finish(complete && counts.differences == 0 ? STATUS_FINE : STATUS_FAILED);
}
