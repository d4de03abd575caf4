#include "query/render/active.h"

#include "base/mem.h"
#include "base/text.h"

#include <stdlib.h>

bool active_is_live(const bool *taken, uint32_t branch)
{
    return branch == SOURCE_NONE || taken[branch];
}

bool active_is_tested(const struct source *source, const bool *taken, const struct directive *test)
{
    for (uint32_t i = test->group; &source->directives[i] != test; i = source->directives[i].next)
        if (taken[i])
            return false;
    return active_is_live(taken, test->parent);
}

void active_merge(const struct source *source, bool *taken, const bool *more)
{
    for (uint32_t i = 0; i <= source->directive_count; i++)
        taken[i] |= more[i];
}

static bool counts(const struct source *source, const struct directive *directive)
{
    struct lexer lexer = source_operands(source, directive);

    for (struct token token; (token = lex_code(&lexer)).kind != TOKEN_END;)
        if (lex_is(&token, "__COUNTER__"))
            return true;
    return false;
}

/* A directive between a macro's name and its parenthesis keeps the macro from being called. */
static bool comes_before_parenthesis(const struct source *source, const bool *taken, uint32_t index)
{
    for (uint32_t i = index; i < source->directive_count; i++) {
        const struct directive *const directive = &source->directives[i];
        if (directive->kind > DIRECTIVE_ENDIF)
            return false;
        if (directive->kind != DIRECTIVE_ENDIF && !taken[i]) {
            i = directive->next - 1;
            continue;
        }
        const uint32_t end =
            i + 1 < source->directive_count ? directive[1].start : (uint32_t)source->text.length;
        struct lexer lexer = source_lexer(source, directive->end, end, directive->next_line);
        for (struct token token; (token = lex_code(&lexer)).kind != TOKEN_END;)
            if (token.kind != TOKEN_NEWLINE)
                return lex_is(&token, "(");
    }
    return false;
}

static bool must_stay(const struct source *source, const bool *taken, uint32_t group)
{
    unsigned ways = 0;

    if (group == 0 && source->guarded && taken[0])
        return true;
    for (uint32_t i = group; i != SOURCE_NONE; i = source->directives[i].next) {
        ways += taken[i];
        if (taken[source->directive_count] &&
            (counts(source, &source->directives[i]) || comes_before_parenthesis(source, taken, i)))
            return true;
    }
    return ways > 1;
}

/* A byte order mark belongs to whichever line turns out to be the first. */
static void add_lines(struct listing *listing, const char *text, size_t length, uint32_t line)
{
    if (listing->count == 0 && listing->text.length > 0 && length > 0)
        MEM_APPEND(listing->lines, listing->count)->number = line;
    listing_add(listing, text, length, line);
}

void active_view(const struct source *source, const bool *taken, struct listing *listing)
{
    const char *const text = source->text.data;
    bool *const stays = mem_alloc(source->directive_count, sizeof *stays);
    const uint32_t mark = (uint32_t)(text_skip_bom(text) - text);
    uint32_t done = mark, line = 1;

    buf_add(&listing->text, text, mark);
    for (uint32_t i = 0; i < source->directive_count; i++) {
        const struct directive *const directive = &source->directives[i];
        if (directive->kind > DIRECTIVE_ENDIF)
            continue;
        if (directive->kind == DIRECTIVE_IF)
            stays[i] = must_stay(source, taken, i);
        add_lines(listing, text + done,
                  (stays[directive->group] ? directive->end : directive->start) - done, line);
        done = directive->end;
        line = directive->next_line;
        if (directive->kind != DIRECTIVE_ENDIF && !taken[i]) {
            done = source->directives[directive->next].start;
            line = source->directives[directive->next].first_line;
            i = directive->next - 1;
        }
    }
    add_lines(listing, text + done, source->text.length - done, line);
    free(stays);
}
