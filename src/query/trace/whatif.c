#include "query/trace/whatif.h"

#include "base/mem.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

static size_t name_length(const char *word)
{
    return strcspn(word + 2, "=(");
}

static bool is_last_for_name(const struct strvec *words, size_t index)
{
    const char *const word = words->items[index];

    for (size_t i = index + 1; i < words->count; i++)
        if (name_length(words->items[i]) == name_length(word) &&
            strncmp(words->items[i] + 2, word + 2, name_length(word)) == 0)
            return false;
    return true;
}

/* Either may be NULL. */
static bool means_same(const struct macro *a, const struct macro *b)
{
    if (!a || !a->body || !b || !b->body)
        return (!a || !a->body) && (!b || !b->body);
    return text_is(a->body, b->body) && text_is(a->parameters, b->parameters);
}

/* Returns the change in a file with which the name last departed from its meaning at the start, or
 * NULL. In "#undef X, #define X 2" that is the #define. */
static const struct macro *find_override(const struct trace *trace, const char *word)
{
    const struct macro *const last =
        trace_macro(trace, word + 2, name_length(word), trace->macro_count);
    const struct macro *start = last;

    while (start && start->origin.kind <= ORIGIN_SYSTEM_FILE)
        start = start->previous == SOURCE_NONE ? NULL : &trace->macros[start->previous];
    for (const struct macro *change = last; change && change != start;
         change = change->previous == SOURCE_NONE ? NULL : &trace->macros[change->previous])
        if (!means_same(change, start))
            return change;
    return NULL;
}

void whatif_warn(const struct trace *trace)
{
    static struct map given;
    const struct strvec *const words = &trace->unit->config->what_if;

    for (size_t i = 0; i < words->count; i++) {
        const char *const word = words->items[i];
        const struct macro *const change =
            is_last_for_name(words, i) ? find_override(trace, word) : NULL;
        if (!change)
            continue;
        char *const message = mem_format(
            "%s:%u overrides %s with #%s %s%s%s%s", change->origin.name, change->origin.line, word,
            change->body ? "define" : "undef", change->name, change->parameters,
            change->body && *change->body ? " " : "", change->body ? change->body : "");
        if (map_add(&given, message))
            diag_warn("%s", message);
        free(message);
    }
}
