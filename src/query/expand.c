#include "query/expand.h"

#include "base/mem.h"
#include "base/text.h"
#include "lang/syntax/directive.h"
#include "query/render/passage.h"
#include "query/render/snippet.h"
#include "query/trace/survey.h"
#include "query/whatif.h"

#include <stdlib.h>
#include <string.h>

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

    whatif_warn(trace, &trace->unit->config->what_if);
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
