#include "base/strvec.h"

#include "base/buf.h"
#include "base/mem.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

void strvec_add(struct strvec *vec, const char *text)
{
    strvec_adopt(vec, mem_strdup(text));
}

void strvec_adopt(struct strvec *vec, char *text)
{
    if (!vec->items || vec->count + 2 > vec->capacity) {
        vec->capacity = vec->count * 2 + 4;
        vec->items = mem_resize(vec->items, vec->capacity, sizeof(char *));
    }
    vec->items[vec->count++] = text;
    vec->items[vec->count] = NULL;
}

void strvec_add_all(struct strvec *vec, char *const *texts)
{
    for (; texts && *texts; texts++)
        strvec_add(vec, *texts);
}

void strvec_split(struct strvec *vec, const char *text, const char *separators)
{
    while (*(text += strspn(text, separators))) {
        const size_t length = strcspn(text, separators);
        strvec_adopt(vec, mem_strndup(text, length));
        text += length;
    }
}

void strvec_split_nul(struct strvec *vec, const char *bytes, size_t length)
{
    for (size_t at = 0; at < length; at += strlen(bytes + at) + 1)
        strvec_add(vec, bytes + at);
}

bool strvec_has(const struct strvec *vec, const char *text)
{
    for (size_t i = 0; i < vec->count; i++)
        if (strcmp(vec->items[i], text) == 0)
            return true;
    return false;
}

bool strvec_matches(const struct strvec *globs, const char *text)
{
    for (size_t i = 0; i < globs->count; i++)
        if (fnmatch(globs->items[i], text, 0) == 0)
            return true;
    return false;
}

static int compare(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

bool strvec_has_sorted(const struct strvec *vec, const char *text)
{
    return vec->count > 0 && bsearch(&text, vec->items, vec->count, sizeof(char *), compare);
}

void strvec_sort_unique(struct strvec *vec)
{
    size_t kept = 1;

    if (vec->count == 0)
        return;
    qsort(vec->items, vec->count, sizeof(char *), compare);
    for (size_t i = 1; i < vec->count; i++) {
        if (strcmp(vec->items[kept - 1], vec->items[i]) == 0)
            free(vec->items[i]);
        else
            vec->items[kept++] = vec->items[i];
    }
    vec->count = kept;
    vec->items[kept] = NULL;
}

char *strvec_join(const struct strvec *vec, const char *separator)
{
    struct buf text = {0};

    for (size_t i = 0; i < vec->count; i++) {
        buf_add_text(&text, i > 0 ? separator : "");
        buf_add_text(&text, vec->items[i]);
    }
    return buf_take(&text);
}

void strvec_free(struct strvec *vec)
{
    for (size_t i = 0; i < vec->count; i++)
        free(vec->items[i]);
    free(vec->items);
    *vec = (struct strvec){0};
}
