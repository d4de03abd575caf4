#include "query/trace/trace.h"

#include "base/mem.h"
#include "query/trace/spelling.h"

#include <stdlib.h>

const struct origin trace_built_in = {.kind = ORIGIN_BUILT_IN, .name = "built in"};

void trace_reserve(struct trace *trace, size_t changes)
{
    trace->macros = mem_resize(NULL, changes, sizeof *trace->macros);
    trace->latest_count = spelling_name_count();
    trace->latest = mem_alloc(trace->latest_count, sizeof *trace->latest);
}

/* An X macro may change 20,000 times. Each change skips back 1, 3, 7 or 15... others, as the digits
 * of a skew binary number do, so any moment is a few steps away. */
static void link_macro(struct macro *macros, uint32_t index, uint32_t previous)
{
    struct macro *const before = &macros[previous];
    const struct macro *const far = &macros[before->skip];

    before->superseded = true;
    macros[index].previous = previous;
    macros[index].depth = before->depth + 1;
    macros[index].skip =
        before->depth - far->depth == far->depth - macros[far->skip].depth ? far->skip : previous;
}

struct macro *trace_add_macro(struct trace *trace, const struct spelt_macro *spelling,
                              const struct origin *origin)
{
    const uint32_t index = trace->macro_count++;
    struct macro *const added = &trace->macros[index];
    uint32_t *const latest = &trace->latest[spelling->id];

    added->name = spelling->name;
    added->parameters = spelling->parameters;
    added->body = spelling->body;
    added->origin = *origin;
    added->id = spelling->id;
    added->computed = added->superseded = false;
    added->previous = SOURCE_NONE;
    added->depth = 0;
    added->skip = index;
    if (*latest)
        link_macro(trace->macros, index, *latest - 1);
    *latest = index + 1;
    return added;
}

const struct macro *trace_macro(const struct trace *trace, const char *name, size_t length,
                                uint32_t moment)
{
    const size_t id = spelling_name_id(name, length);
    const uint32_t last = id < trace->latest_count ? trace->latest[id] : 0;

    if (trace->on_lookup)
        trace->on_lookup(name, length, moment, trace->lookup_context);
    for (uint32_t i = last ? last - 1 : SOURCE_NONE; i != SOURCE_NONE;) {
        const struct macro *const macro = &trace->macros[i];
        if (i < moment || macro->computed)
            return macro;
        i = macro->skip >= moment && macro->skip < i ? macro->skip : macro->previous;
    }
    return NULL;
}

uint32_t trace_moment(const struct inclusion *inclusion, uint32_t line)
{
    size_t low = 1;

    for (size_t high = inclusion->stop_count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (inclusion->stops[middle].line <= line)
            low = middle + 1;
        else
            high = middle;
    }
    return inclusion->stops[low - 1].moment;
}

bool trace_is_repeat(const struct trace *trace, const struct inclusion *inclusion)
{
    if (!inclusion->source->guarded || inclusion->taken[0])
        return false;
    for (size_t i = 0; i < trace->inclusion_count; i++)
        if (trace->inclusions[i].source == inclusion->source && trace->inclusions[i].taken[0])
            return true;
    return false;
}

char *trace_origin_text(const struct origin *origin)
{
    return origin->kind <= ORIGIN_SYSTEM_FILE ? mem_format("%s:%u", origin->name, origin->line)
                                              : mem_strdup(origin->name);
}

void trace_free(struct trace *trace)
{
    for (size_t i = 0; i < trace->inclusion_count; i++) {
        free(trace->inclusions[i].taken);
        free(trace->inclusions[i].pieces);
        free(trace->inclusions[i].stops);
        buf_free(&trace->inclusions[i].inserted);
    }
    free(trace->inclusions);
    free(trace->macros);
    free(trace->latest);
    free(trace->files);
    free(trace->embedded);
    free(trace->lines);
    free(trace->failure);
    part_release(&trace->reel);
    *trace = (struct trace){0};
}
