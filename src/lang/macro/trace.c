#include "lang/macro/trace.h"

#include "base/map.h"
#include "base/mem.h"
#include "base/sorted.h"

#include <string.h>

const struct origin trace_built_in = {.kind = ORIGIN_BUILT_IN, .name = "built in"};

static struct map names;       /* to the spelling of an #undef; a name's place is its id */
static struct map definitions; /* from "NAME(a) body" to its spelling */

/* The result lasts until the next call. */
static const char *terminated(const char *text, size_t length)
{
    static struct buf room;

    room.length = 0;
    buf_add(&room, text, length);
    return room.data;
}

static const struct spelt_macro *undefinition(const char *name, size_t length)
{
    struct map_entry *const entry = map_enter(&names, terminated(name, length));

    if (!entry->value) {
        struct spelt_macro *const spelling = entry->value = mem_alloc(1, sizeof *spelling);
        *spelling = (struct spelt_macro){entry->key, "", NULL, (uint32_t)(entry - names.entries)};
    }
    return entry->value;
}

const struct spelt_macro *spelling_of(const char *text, size_t length, bool defines)
{
    while (length > 0 && text[length - 1] == ' ')
        length--;
    if (!defines)
        return undefinition(text, length);
    struct map_entry *const entry = map_enter(&definitions, terminated(text, length));
    if (entry->value)
        return entry->value;

    const char *const list = entry->key + strcspn(entry->key, " (");
    const char *const close = *list == '(' ? strchr(list, ')') : NULL;
    const char *const rest = close ? close + 1 : list;
    struct spelt_macro *const spelling = entry->value = mem_alloc(1, sizeof *spelling);
    *spelling = *undefinition(entry->key, (size_t)(list - entry->key));
    spelling->parameters = close ? mem_strndup(list, (size_t)(rest - list)) : "";
    spelling->body = rest + (*rest == ' ');
    return spelling;
}

void trace_reserve(struct trace *trace, size_t changes)
{
    trace->macros = mem_resize(NULL, changes, sizeof *trace->macros);
    trace->latest_count = names.count;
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
    const struct spelt_macro *const known = map_get(&names, terminated(name, length));
    const uint32_t last = known && known->id < trace->latest_count ? trace->latest[known->id] : 0;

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
    const size_t passed = SORTED_FIND(inclusion->stops, inclusion->stop_count, line, line + 1ULL);

    return inclusion->stops[passed > 0 ? passed - 1 : 0].moment;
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
