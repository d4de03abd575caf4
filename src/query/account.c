/* Steps are shown only where the compiler bears them out.
 *
 * For a line of code, the trace has the compiler's tokens. Other text is put into the file and
 * preprocessed there. A compiler never prints a condition, so that is put in as code, less its
 * `defined` tests, and its value must also match the branch that was taken. */
#include "query/account.h"

#include "base/mem.h"
#include "base/text.h"
#include "lang/macro/check.h"
#include "lang/macro/partial.h"
#include "lang/syntax/directive.h"
#include "lang/value/condition.h"
#include "query/render/active.h"
#include "query/render/passage.h"
#include "query/trace/survey.h"

#include <stdlib.h>
#include <string.h>

/* How many tokens the summaries of one account's steps may cost together. */
enum { MOST_SPENT = MACRO_MOST_TOKENS / 8 };

/* The compiler's values for the computed calls, one token for each. */
struct computed {
    const struct strvec *calls;
    struct tokens values;
};

static char *recall_computed(struct macro_tokens call, void *context)
{
    const struct computed *const computed = context;
    const struct tokens *const values = &computed->values;
    char *const text = macro_text(call);
    size_t at = macro_next_code(values->items, values->count, 0, false);

    for (size_t i = 0; at < values->count && i < computed->calls->count &&
                       !text_is(computed->calls->items[i], text);
         i++)
        at = macro_next_code(values->items, values->count, at + 1, false);
    free(text);
    if (lex_is(&call.items->token, "__LINE__"))
        return mem_format("%u", call.items->token.line);
    return at < values->count ? lex_spelling(&values->items[at]) : NULL;
}

static char *value_text(struct account *account, struct macro_tokens tokens)
{
    struct value value = condition_value(account->target, tokens, account->kind == LINE_CONDITION);
    char *const text = value.text ? mem_strdup(value.text) : NULL;

    value_free(&value);
    return text;
}

static struct tokens inserted_tokens(const struct account *account)
{
    const char *const text = account->inclusion->inserted.data;
    struct dialect dialect = account->target->trace->dialect;

    dialect.trigraphs = false;
    return snippet_tokens(text ? text : "", dialect, 0);
}

static void fill_text(struct account *account, const char *text, const struct question_needs *needs)
{
    const struct macro_scope scope = {account->target->trace, .moment = account->moment};
    const struct tokens tokens = snippet_tokens(text, scope.trace->dialect, needs->line);
    const struct tokens printed = inserted_tokens(account);

    account->tokens = tokens.items;
    account->token_count = tokens.count;
    if (account->inclusion->inserted.data) {
        account->expansion =
            macro_check(&scope, tokens.items, tokens.count, printed.items, printed.count);
        account->result = snippet_text(printed.items, printed.count);
    } else {
        account->expansion = macro_expand(&scope, tokens.items, tokens.count);
        macro_refuse(&account->expansion,
                     mem_strdup(needs->is_unfit
                                    ? "another unit cannot expand it; choose one with --unit"
                                    : "the compiler did not come to the text"));
    }
    free(printed.items);
}

static void fill_condition(struct account *account, const struct directive *directive,
                           const struct question_needs *needs)
{
    const struct source *const source = account->inclusion->source;
    struct computed computed = {&needs->computed, inserted_tokens(account)};
    const struct macro_scope scope = {account->target->trace, account->moment, .is_condition = true,
                                      .compute = recall_computed, .compute_context = &computed};
    struct account code = *account;

    account->first_line = directive->first_line;
    account->last_line = directive->next_line - 1;
    account->held = account->inclusion->taken[directive - source->directives];
    account->tokens = directive_condition(source, directive, &account->token_count);
    account->expansion = macro_expand(&scope, account->tokens, account->token_count);
    const bool has_code = needs->text && !needs->is_unfit;
    if (has_code)
        fill_text(&code, needs->text, needs);
    const enum truth truth = condition_truth(account->target, &account->expansion);
    if (code.expansion.refusal ||
        (truth != TRUTH_UNKNOWN && (truth == TRUTH_TRUE) != account->held))
        macro_refuse(&account->expansion,
                     mem_strdup("gmpp's own expansion differs from the compiler's"));
    if (truth == TRUTH_UNKNOWN && !has_code)
        macro_refuse(&account->expansion,
                     mem_strdup("gmpp cannot check its expansion against the compiler's"));
    if (!account->expansion.refusal)
        account->result = macro_text(account->expansion.result);
    account_free(&code);
    free(computed.values.items);
}

static void fill_line(struct account *account)
{
    struct passages passages = passage_open(account->target->trace, account->inclusion);
    struct passage passage = {.first_line = account->first_line, .last_line = account->last_line};

    if (passage_find(&passages, account->first_line, &passage)) {
        account->first_line = passage.first_line;
        account->last_line = passage.last_line;
        account->expansion = passage.expansion;
        account->token_count = passage.end - passage.first;
    }
    account->tokens = mem_alloc(account->token_count + 1, sizeof *account->tokens);
    memcpy(account->tokens, passages.written.items + passage.first,
           account->token_count * sizeof *account->tokens);
    if (!account->expansion.is_too_big)
        account->result =
            snippet_text(passage.printed.items, account->token_count ? passage.printed.count : 0);
    passage_close(&passages);
}

enum line_kind question_kind(const struct inclusion *inclusion, const struct question *question)
{
    const struct source *const source = inclusion->source;
    const struct directive *const directive = directive_at(source, question->line);

    if (question->line > source->line_count)
        return question->is_at_end ? LINE_CODE : LINE_ABSENT;
    if (!active_is_live(inclusion->taken, directive && directive->kind != DIRECTIVE_ELSE
                                              ? directive->parent
                                              : source_branch_at(source, question->line)))
        return LINE_DEAD;
    if (!directive || directive->kind > DIRECTIVE_ELIF)
        return question->text || !directive ? LINE_CODE : LINE_DIRECTIVE;
    if (!active_is_tested(source, inclusion->taken, directive))
        return LINE_UNTESTED;
    return question->text ? LINE_CODE : LINE_CONDITION;
}

struct account account_of(struct value_target *target, const struct inclusion *inclusion,
                          const struct question *question, const struct question_needs *needs)
{
    struct account account = {.kind = question_kind(inclusion, question),
                              .target = target,
                              .inclusion = inclusion,
                              .moment = trace_moment(inclusion, question->line),
                              .first_line = question->line,
                              .last_line = question->line};

    if (needs->line > 0)
        account.moment = trace_moment(inclusion, needs->line);
    if (account.kind == LINE_CONDITION)
        fill_condition(&account, directive_at(inclusion->source, question->line), needs);
    else if (account.kind == LINE_CODE && question->text)
        fill_text(&account, question->text, needs);
    else if (account.kind == LINE_CODE)
        fill_line(&account);
    if (account.result && !account.expansion.refusal)
        account.value = value_text(&account, account.expansion.result);
    return account;
}

static bool has_blocked(struct macro_tokens tokens)
{
    for (size_t i = 0; i < tokens.count; i++)
        if (tokens.items[i].blocked)
            return true;
    return false;
}

/* The steps below one, whose computed values the compiler has borne out. */
struct below {
    const struct macro_step *step, *next, *end;
};

static char *repeat_computed(struct macro_tokens call, void *context)
{
    struct below *const below = context;

    for (; below->next < below->end && below->next->depth > below->step->depth; below->next++)
        if (below->next->kind == STEP_COMPUTED && macro_same(below->next->call, call))
            return macro_text(below->next++->replacement);
    return NULL;
}

/* The call is expanded again by itself, which for a long chain of macros must have an end. */
struct step_summary account_summarize(struct account *account, const struct macro_step *step)
{
    static const struct macro_policy one_level = {.has_depth = true, .depth = 1};
    const struct macro_scope scope = {account->target->trace, account->moment,
                                      .is_condition = account->kind == LINE_CONDITION};

    if (step->kind != STEP_MACRO || has_blocked(step->call) || account->spent > MOST_SPENT)
        return (struct step_summary){macro_text(step->replacement), NULL};
    struct token *const call = macro_plain(step->call);
    struct macro_scope knowing = scope;
    knowing.compute = repeat_computed;
    knowing.compute_context =
        &(struct below){step, step + 1, account->expansion.steps + account->expansion.step_count};
    struct macro_expansion alone = macro_expand(&knowing, call, step->call.count);
    struct macro_expansion opened = macro_partial(&scope, &one_level, call, &alone);
    const bool opens = !opened.refusal && !macro_same(opened.result, step->call);
    const struct step_summary summary = {
        macro_text(opens ? opened.result : step->replacement),
        alone.refusal || alone.unknown > 0 ? NULL : value_text(account, alone.result)};
    account->spent += alone.cost + opened.cost;
    macro_free(&opened);
    macro_free(&alone);
    free(call);
    return summary;
}

void account_free(struct account *account)
{
    macro_free(&account->expansion);
    free(account->tokens);
    free(account->result);
    free(account->value);
}

struct inquiry {
    const struct expand_request *request;
    struct question_needs needs;
    /* The units that gave a plain trace, their indices in the subject, and their paths for it. */
    const struct unit **units;
    size_t *indices;
    const char **paths;
    size_t count, first;
};

/* Text cannot be put in among a call's arguments, and the line before an #elif, an #else or an
 * #endif may be dead. */
static uint32_t line_to_insert_at(const struct trace *trace, const struct inclusion *inclusion,
                                  uint32_t line)
{
    const struct directive *const directive = directive_at(inclusion->source, line);
    struct passages passages = passage_open(trace, inclusion);
    struct passage passage;

    if (directive && directive->kind <= DIRECTIVE_ELIF)
        line = inclusion->source->directives[directive->group].first_line;
    else if (directive && directive->kind <= DIRECTIVE_ENDIF)
        line = directive->next_line;
    if (passage_find(&passages, line, &passage)) {
        line = passage.first_line;
        macro_free(&passage.expansion);
    }
    passage_close(&passages);
    return line;
}

/* Returns a condition as code, to free: with 0 for each `defined X`, whose X must not be expanded.
 */
static char *as_code(const struct token *tokens, size_t count)
{
    struct macro_tokens code = {0};

    for (size_t i = 0; i < count; i++) {
        const bool tests = lex_is(&tokens[i], "defined") && i + 1 < count;
        macro_add(&code,
                  (struct macro_token){.token = tests ? (struct token){"0", 1, 1, 0, TOKEN_NUMBER}
                                                      : tokens[i]});
        if (tests)
            i += lex_is(&tokens[i + 1], "(") ? 3 : 1;
    }
    char *const text = macro_text(code);
    free(code.items);
    return text;
}

static char *note_computed(struct macro_tokens call, void *context)
{
    strvec_adopt(context, macro_text(call));
    return NULL;
}

static void add_condition_needs(const struct macro_scope *scope, const struct token *tokens,
                                size_t count, struct question_needs *needs)
{
    struct macro_scope noting = *scope;

    noting.is_condition = true;
    noting.compute = note_computed;
    noting.compute_context = &needs->computed;
    struct macro_expansion expansion = macro_expand(&noting, tokens, count);
    /* __has_include is an error in code, and what follows a macro's `defined` may be. */
    needs->is_unfit |= expansion.refusal || expansion.unknown > 0;
    for (uint32_t i = 0; i < expansion.step_count; i++) {
        const struct macro_step *const step = &expansion.steps[i];
        needs->is_unfit |= step->kind == STEP_DEFINED && step->depth > 0;
        if (step->kind == STEP_MACRO && !needs->text)
            needs->text = as_code(tokens, count);
    }
    strvec_sort_unique(&needs->computed);
    macro_free(&expansion);
}

/* Adds what a reading needs; false if its plain trace is enough. */
static bool add_needs(const struct trace *trace, const struct inclusion *inclusion,
                      const struct question *question, struct question_needs *needs)
{
    const enum line_kind kind = question_kind(inclusion, question);
    struct tokens tokens;

    if (kind != LINE_CONDITION && !(kind == LINE_CODE && question->text))
        return false;
    if (needs->line == 0)
        needs->line = line_to_insert_at(trace, inclusion, question->line);
    const struct macro_scope scope = {trace, .moment = trace_moment(inclusion, needs->line)};
    if (question->text) {
        tokens = snippet_tokens(question->text, trace->dialect, needs->line);
        struct macro_expansion expansion = macro_expand(&scope, tokens.items, tokens.count);
        needs->is_unfit |= expansion.refusal != NULL;
        if (!needs->text)
            needs->text = snippet_text(tokens.items, tokens.count);
        macro_free(&expansion);
    } else {
        tokens.items = directive_condition(
            inclusion->source, directive_at(inclusion->source, question->line), &tokens.count);
        add_condition_needs(&scope, tokens.items, tokens.count, needs);
    }
    free(tokens.items);
    return true;
}

/* Returns the text to put in at needs->line, to free; NULL if the plain trace is enough. */
static char *insertion_text(const struct question_needs *needs)
{
    struct buf text = {0};

    if (needs->text && !needs->is_unfit)
        buf_format(&text, "%s\n", needs->text);
    for (size_t i = 0; i < needs->computed.count; i++) {
        const char *const call = needs->computed.items[i];
        buf_format(&text, "#ifndef %.*s\n0\n", (int)strcspn(call, " ("), call);
        /* These work only in a condition, and give 0, 1 or 2. */
        if (text_after(call, "__has_include") || text_after(call, "__has_embed"))
            buf_format(&text, "#elif %s == 2\n2\n#elif %s\n1\n#else\n0\n#endif\n", call, call);
        else
            buf_format(&text, "#else\n%s\n#endif\n", call);
    }
    return text.data;
}

static bool is_asked(const struct inquiry *inquiry, const struct trace *trace, size_t index)
{
    const struct inclusion *const inclusion = &trace->inclusions[index];

    return text_is(inclusion->name, inquiry->request->subject->name) &&
           !trace_is_repeat(trace, inclusion);
}

static void give_accounts(const struct inquiry *inquiry, const struct trace *trace, size_t unit)
{
    const struct expand_request *const request = inquiry->request;
    struct account *accounts = NULL;
    size_t count = 0;
    struct value_target target;

    value_open_target(&target, trace);
    for (size_t i = 0; i < trace->inclusion_count; i++)
        if (is_asked(inquiry, trace, i))
            *MEM_APPEND(accounts, count) =
                account_of(&target, &trace->inclusions[i], &request->question, &inquiry->needs);
    request->visit(accounts, count, unit, request->context);
    for (size_t i = 0; i < count; i++)
        account_free(&accounts[i]);
    free(accounts);
    value_close_target(&target);
}

/* A unit that needs nothing more from its compiler answers at once. */
static void visit_plain(const struct trace *trace, size_t unit, void *context)
{
    struct inquiry *const inquiry = context;
    const char *path = NULL;

    for (size_t i = 0; i < trace->inclusion_count; i++) {
        if (is_asked(inquiry, trace, i) &&
            add_needs(trace, &trace->inclusions[i], &inquiry->request->question, &inquiry->needs))
            path = trace->inclusions[i].file->path;
    }
    if (!path) {
        give_accounts(inquiry, trace, unit);
        return;
    }
    inquiry->units[inquiry->count] = trace->unit;
    inquiry->indices[inquiry->count] = unit;
    inquiry->paths[inquiry->count++] = path;
}

static void visit_again(const struct trace *trace, size_t unit, void *context)
{
    const struct inquiry *const inquiry = context;

    give_accounts(inquiry, trace, inquiry->indices[inquiry->first + unit]);
}

bool expand_run(const struct expand_request *request)
{
    const struct subject *const subject = request->subject;
    struct inquiry inquiry = {request,
                              .units = mem_alloc(subject->unit_count, sizeof(struct unit *)),
                              .indices = mem_alloc(subject->unit_count, sizeof(size_t)),
                              .paths = mem_alloc(subject->unit_count, sizeof(char *))};
    bool complete = survey_run(&(struct survey){subject->units, subject->unit_count,
                                                subject->system_file, visit_plain, &inquiry});
    char *const text = insertion_text(&inquiry.needs);

    /* Configurations that were recorded in different checkouts have different paths. */
    for (size_t end = 0; inquiry.first < inquiry.count; inquiry.first = end) {
        const char *const path = inquiry.paths[inquiry.first];
        while (end < inquiry.count && text_is(inquiry.paths[end], path))
            end++;
        complete &= survey_ask(&(struct survey){inquiry.units + inquiry.first, end - inquiry.first,
                                                subject->system_file, visit_again, &inquiry},
                               &(struct premise){.insertion = {path, inquiry.needs.line, text}});
    }
    free(text);
    free(inquiry.needs.text);
    strvec_free(&inquiry.needs.computed);
    free(inquiry.units);
    free(inquiry.indices);
    free(inquiry.paths);
    return complete;
}
