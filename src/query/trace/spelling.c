#include "query/trace/spelling.h"

#include "base/buf.h"
#include "base/map.h"
#include "base/mem.h"
#include "query/trace/marks.h"

#include <string.h>

static struct map names;       /* to the spelling of an #undef; a name's place is its id */
static struct map definitions; /* from "NAME(a) body" to its spelling */

/* The result lasts until the next call. */
static struct buf *terminated(const char *text, size_t length)
{
    static struct buf room;

    room.length = 0;
    buf_add(&room, text, length);
    return &room;
}

static const struct spelt_macro *undefinition(const char *name, size_t length)
{
    struct map_entry *const entry = map_enter(&names, terminated(name, length)->data);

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
    struct buf *const line = terminated(text, length);
    buf_remove_all(line, MARK_HOOK);
    struct map_entry *const entry = map_enter(&definitions, line->data);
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

size_t spelling_name_id(const char *name, size_t length)
{
    const struct spelt_macro *const spelling = map_get(&names, terminated(name, length)->data);
    return spelling ? spelling->id : SIZE_MAX;
}

size_t spelling_name_count(void)
{
    return names.count;
}
