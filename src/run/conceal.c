#include "run/conceal.h"

#include "base/mem.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

const char *conceal_find(const char *text, const char *start, const char *end, const char *value)
{
    const size_t length = strlen(value);

    for (const char *at = start; (at = memmem(at, (size_t)(end - at), value, length)); at++)
        if (length >= CONCEAL_TELLING_BYTES || ((at == text || !isalnum((unsigned char)at[-1])) &&
                                                !isalnum((unsigned char)at[length])))
            return at;
    return NULL;
}

static int longest_first(const void *left, const void *right)
{
    const size_t a = strlen(((const struct map_entry *)left)->key);
    const size_t b = strlen(((const struct map_entry *)right)->key);

    return (a < b) - (a > b);
}

static bool replace(struct buf *text, const char *value, const char *name)
{
    const char *from = text->data, *const end = from + text->length;
    struct buf clean = {0};

    for (const char *at; (at = conceal_find(text->data, from, end, value));
         from = at + strlen(value)) {
        buf_add(&clean, from, (size_t)(at - from));
        buf_format(&clean, "${%s}", name);
    }
    if (!clean.data)
        return false;
    buf_add(&clean, from, (size_t)(end - from));
    buf_free(text);
    *text = clean;
    return true;
}

/* One secret may hold another, so the longest goes first. */
bool conceal_text(const struct map *secrets, struct buf *text)
{
    struct map_entry *found = NULL;
    size_t count = 0;
    bool has_changed = false;

    for (size_t i = 0; i < secrets->count && text->length > 0; i++) {
        const char *const value = secrets->entries[i].key;
        if (memmem(text->data, text->length, value, strlen(value)))
            *MEM_APPEND(found, count) = secrets->entries[i];
    }
    if (count > 1)
        qsort(found, count, sizeof *found, longest_first);
    for (size_t i = 0; i < count; i++)
        has_changed |= replace(text, found[i].key, found[i].value);
    free(found);
    return has_changed;
}

void conceal_list(const struct map *secrets, const struct strvec *list)
{
    for (char **item = list->items; item && *item; item++) {
        struct buf text = {0};
        buf_add_text(&text, *item);
        conceal_text(secrets, &text);
        *item = buf_take(&text);
    }
}
