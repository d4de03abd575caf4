#include "query/trace/macro_changes.h"

#include "base/mem.h"
#include "base/text.h"
#include "lang/cc/family.h"

#include <stdlib.h>
#include <string.h>

/* Tells whether the compiler's own macros come as options too, though not as the user's. */
static bool defines_by_options(const struct unit *unit)
{
    return unit->profile || family_named(unit->compiler)->defines_by_options;
}

void macro_changes_open(struct macro_changes *changes, struct trace *trace,
                        const struct filemap *filemap)
{
    size_t count = 0;

    *changes = (struct macro_changes){.trace = trace};
    for (size_t i = 0; i < trace->reel.count; i++)
        count += trace->reel.parts[i]->change_count;
    trace_reserve(trace, count);
    if (defines_by_options(trace->unit)) {
        strvec_add_all(&changes->words, trace->unit->arguments.items);
        filemap_add_words(filemap, &changes->words);
    }
}

static bool is_users_option(const struct strvec *command, const char *name)
{
    char *const *const words = command->items;

    for (size_t i = 1; i < command->count; i++) {
        for (const char *at = words[i]; *name && (at = strstr(at, name)); at++) {
            const char *const option = at == words[i] ? words[i - 1] : at - 2;
            if ((at == words[i] || at - words[i] >= 2) && strchr("=(,", at[strlen(name)]) &&
                (text_after(option, "-D") || text_after(option, "-U")))
                return true;
        }
    }
    return false;
}

static void pop(struct macro_changes *changes, const struct spelt_macro *name,
                const struct origin *here)
{
    struct trace *const trace = changes->trace;
    size_t i = changes->pushed_count;

    while (i > 0 && changes->pushed[i - 1].id != name->id)
        i--;
    if (i == 0)
        return;
    const struct macro *const old =
        trace_macro(trace, name->name, strlen(name->name), changes->pushed[i - 1].moment);
    if (old)
        trace_add_macro(trace,
                        &(struct spelt_macro){old->name, old->parameters, old->body, old->id},
                        &old->origin)
            ->computed = old->computed;
    else if (trace->latest[name->id])
        trace_add_macro(trace, name, here);
    memmove(&changes->pushed[i - 1], &changes->pushed[i],
            (changes->pushed_count - i) * sizeof *changes->pushed);
    changes->pushed_count--;
}

void macro_changes_take(struct macro_changes *changes, const struct event *event,
                        const struct origin *origin)
{
    const struct spelt_macro *const spelling = &event->spelling;
    struct trace *const trace = changes->trace;

    if (event->kind == EVENT_MACRO) {
        const bool is_own = origin->kind == ORIGIN_COMMAND_LINE && changes->words.count > 0 &&
                            !is_users_option(&changes->words, spelling->name);
        trace_add_macro(trace, spelling, is_own ? &trace_built_in : origin);
    } else if (event->kind == EVENT_PUSH) {
        *MEM_APPEND(changes->pushed, changes->pushed_count) =
            (struct pushed){spelling->id, trace->macro_count};
    } else if (event->kind == EVENT_POP) {
        pop(changes, spelling, origin);
    } else if (!trace->latest[spelling->id]) {
        struct macro *const macro = trace_add_macro(trace, spelling, &trace_built_in);
        macro->body = "(computed)";
        macro->computed = true;
    }
}

void macro_changes_close(struct macro_changes *changes)
{
    strvec_free(&changes->words);
    free(changes->pushed);
}
