#include "trace/trace.h"

#include "base/hash.h"
#include "base/mem.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_SLOTS = 1 << 14 };

/* A unit changes many thousands of macros, so the table points into the output and copies none. */
static uint32_t *slot_of(const struct trace *trace, const char *name, size_t length)
{
    for (size_t at = (size_t)hash_bytes(HASH_START, name, length);; at++) {
        uint32_t *const slot = &trace->slots[at & (trace->slot_count - 1)];
        const char *const held = *slot ? trace->macros[*slot - 1].name : NULL;
        if (!held || (strncmp(held, name, length) == 0 && !held[length]))
            return slot;
    }
}

static void link_macro(struct trace *trace, uint32_t index)
{
    struct macro *const macro = &trace->macros[index];
    uint32_t *const slot = slot_of(trace, macro->name, strlen(macro->name));

    macro->previous = *slot ? *slot - 1 : SOURCE_NONE;
    macro->superseded = false;
    if (*slot)
        trace->macros[*slot - 1].superseded = true;
    *slot = index + 1;
}

void trace_add_macro(struct trace *trace, struct macro macro)
{
    if (trace->macro_count >= trace->slot_count / 2) {
        free(trace->slots);
        trace->slot_count = trace->slot_count ? trace->slot_count * 4 : FIRST_SLOTS;
        trace->slots = mem_alloc(trace->slot_count, sizeof *trace->slots);
        for (uint32_t i = 0; i < trace->macro_count; i++)
            link_macro(trace, i);
    }
    *MEM_APPEND(trace->macros, trace->macro_count) = macro;
    link_macro(trace, trace->macro_count - 1);
}

const struct macro *trace_macro(const struct trace *trace, const char *name, size_t length,
                                uint32_t moment)
{
    const uint32_t last = trace->slots ? *slot_of(trace, name, length) : 0;

    for (uint32_t i = last ? last - 1 : SOURCE_NONE; i != SOURCE_NONE;) {
        if (i < moment || trace->macros[i].computed)
            return &trace->macros[i];
        i = trace->macros[i].previous;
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
    }
    free(trace->inclusions);
    free(trace->macros);
    free(trace->slots);
    buf_free(&trace->output);
    *trace = (struct trace){0};
}
