#include "front/report/users.h"

#include "base/mem.h"
#include "front/report/outcome.h"
#include "lang/syntax/mention.h"

#include <stdlib.h>

static void add_user(struct map *users, const char *name, uint32_t file)
{
    struct map_entry *const entry = map_enter(users, name);

    if (!entry->value)
        entry->value = mem_alloc(1, sizeof(struct unit_runs));
    runs_add(entry->value, file);
}

void users_add(struct map *users, struct sheet *sheet, uint32_t file,
               const struct macro_table *macros)
{
    const struct map *const items = pool_items(&sheet->pool);

    for (size_t i = 0; i < sheet->version_count; i++)
        for (struct mention at = {.source = sheet->versions[i].source}; mention_next(&at);)
            if (at.role == MENTION_TEST ||
                (at.role != MENTION_DEFINED && map_find(&macros->rows, at.name.data)))
                add_user(users, at.name.data, file);
    for (size_t i = 0; i < items->count; i++) {
        json_t *const name = outcome_macro_name(items->entries[i].key);
        if (name)
            add_user(users, json_string_value(name), file);
        json_decref(name);
    }
}

void users_write(struct site *site, struct map *users)
{
    struct buf json = {0};

    buf_add_char(&json, '[');
    for (size_t i = 0; i < users->count; i++) {
        struct unit_runs *const files = users->entries[i].value;
        encode_print(&json,
                     json_pack("[oo]", encode_text(users->entries[i].key), encode_runs(files)));
        buf_add_text(&json, ",\n");
        free(files->items);
    }
    buf_add_char(&json, ']');
    site_add(site, "users", &json);
    buf_free(&json);
    map_free_all(users);
}
