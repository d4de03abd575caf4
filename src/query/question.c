#include "query/question.h"

#include "base/text.h"
#include "lang/syntax/directive.h"
#include "query/render/active.h"
#include "query/render/passage.h"
#include "query/render/snippet.h"

#include <stdlib.h>
#include <string.h>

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

bool question_add_needs(const struct trace *trace, const struct inclusion *inclusion,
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

char *question_insertion(const struct question_needs *needs)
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
