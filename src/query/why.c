#include "query/why.h"

#include "base/mem.h"
#include "render/active.h"

#include <stdlib.h>
#include <string.h>

struct why_condition why_condition(const struct trace *trace, const struct inclusion *inclusion,
                                   uint32_t index)
{
    const struct directive *const directive = &inclusion->source->directives[index];
    struct why_condition condition = {.file = inclusion->name,
                                      .line = directive->line,
                                      .text = source_directive_text(inclusion->source, directive),
                                      .held = inclusion->taken[index]};
    struct lexer lexer = source_operands(inclusion->source, directive);
    struct tokens tokens = {0};

    if (directive->kind == DIRECTIVE_ELSE)
        return condition;
    const bool tests_one =
        strncmp(condition.text + strcspn(condition.text, " (!") - 3, "def", 3) == 0;
    if (tests_one)
        *MEM_APPEND(tokens.items, tokens.count) =
            (struct token){.text = "defined", .length = 7, .kind = TOKEN_NAME};
    for (struct token token; (token = lex_code(&lexer)).kind > TOKEN_NEWLINE;)
        *MEM_APPEND(tokens.items, tokens.count) = token;
    condition.uses = uses_find(trace, trace_moment(inclusion, directive->line), tokens.items,
                               tests_one && tokens.count > 2 ? 2 : tokens.count, true);
    free(tokens.items);
    return condition;
}

void why_free_condition(struct why_condition *condition)
{
    free(condition->text);
    uses_free(&condition->uses);
}

void why_open(struct why *why, const struct trace *trace, const struct inclusion *inclusion)
{
    *why = (struct why){.trace = trace, .inclusion = inclusion, .written = live_written(inclusion)};
    expanded_inclusion(trace, inclusion, &why->expansion);
}

struct uses why_uses(const struct why *why, const struct stretch *stretch)
{
    const struct token *token =
        why->written.items + live_find_line(&why->written, stretch->first_line);
    struct tokens code = {0};

    for (; token->line <= stretch->last_line; token++)
        if (token->kind > TOKEN_COMMENT)
            *MEM_APPEND(code.items, code.count) = *token;
    const struct uses uses = uses_find(why->trace, trace_moment(why->inclusion, stretch->last_line),
                                       code.items, code.count, false);
    free(code.items);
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

struct why_line why_line(const struct why *why, uint32_t line)
{
    const struct inclusion *const inclusion = why->inclusion;
    struct why_line answer = {
        .live = active_is_live(inclusion->taken, source_branch_at(inclusion->source, line))};
    const struct stretch *const stretch = expanded_stretch_at(&why->expansion, line);

    add_chain(&answer, why->trace, inclusion, line);
    if (answer.live && stretch) {
        answer.expansion = stretch_text(&why->expansion.listing, stretch);
        answer.first_line = stretch->first_line;
        answer.last_line = stretch->last_line;
        answer.uses = why_uses(why, stretch);
    }
    return answer;
}

void why_free_line(struct why_line *answer)
{
    for (size_t i = 0; i < answer->condition_count; i++)
        why_free_condition(&answer->conditions[i]);
    free(answer->conditions);
    free(answer->expansion);
    uses_free(&answer->uses);
}

void why_close(struct why *why)
{
    expanded_free(&why->expansion);
    free(why->written.items);
}
