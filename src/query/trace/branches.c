#include "query/trace/branches.h"

#include <ctype.h>

void branches_pass(struct inclusion *inclusion, uint32_t directive)
{
    const struct directive *const directives = inclusion->source->directives;

    inclusion->taken[directive] = directives[directive].kind <= DIRECTIVE_ENDIF;
    if (directives[directive].kind == DIRECTIVE_ENDIF)
        for (uint32_t i = directives[directive].group; i != directive; i = directives[i].next)
            inclusion->taken[directive] &= !inclusion->taken[i];
}

/* In `F`, `#if 1`, `(x)`, only the directive keeps F from being called. */
void branches_note_text(const struct trace *trace, struct inclusion *inclusion,
                        const struct event *before)
{
    if (before->kind != EVENT_TEXT)
        return;
    const char *const end = before->text + before->length, *start = end;
    while (start > before->text && (isalnum((unsigned char)start[-1]) || start[-1] == '_'))
        start--;
    const struct macro *const macro =
        trace_macro(trace, start, (size_t)(end - start), trace->macro_count);
    inclusion->taken[inclusion->source->directive_count] |= macro && *macro->parameters;
}

void branches_complete(const struct trace *trace)
{
    bool counts = false;

    for (size_t i = 0; i < trace->inclusion_count; i++)
        counts |= trace->inclusions[i].source->uses_counter;
    for (size_t i = 0; i < trace->inclusion_count; i++) {
        const struct source *const source = trace->inclusions[i].source;
        bool *const taken = trace->inclusions[i].taken;
        if (source->guarded) /* its #endif has no mark */
            taken[source->directive_count - 1] = !taken[0];
        taken[source->directive_count] |= counts;
    }
}

/* Every conditional leaves one, except a guard that keeps all of its file out. */
bool branches_must_mark(const struct source *source, bool defined_macros)
{
    if (source->guarded)
        return defined_macros;
    for (uint32_t i = 0; i < source->directive_count; i++)
        if (source->directives[i].kind == DIRECTIVE_IF)
            return true;
    return false;
}
