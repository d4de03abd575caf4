#include "record/key.h"

#include <stdlib.h>
#include <string.h>

static void add_text(struct buf *bytes, const char *text)
{
    buf_add(bytes, text, strlen(text) + 1);
}

static void add_list(struct buf *bytes, const struct strvec *list)
{
    buf_add(bytes, &list->count, sizeof list->count);
    for (size_t i = 0; i < list->count; i++)
        add_text(bytes, list->items[i]);
}

static void add_command(struct buf *bytes, const struct unit *unit)
{
    add_text(bytes, unit->compiler);
    add_text(bytes, unit->directory);
    add_list(bytes, &unit->preprocess);
    add_list(bytes, &unit->environment);
}

static struct digest finish(struct buf *bytes)
{
    const struct digest key = digest_bytes(bytes->data, bytes->length);

    buf_free(bytes);
    return key;
}

struct digest key_of_command(const struct unit *unit, const struct strvec *asked)
{
    struct buf bytes = {0};

    add_command(&bytes, unit);
    add_list(&bytes, asked);
    return finish(&bytes);
}

struct digest key_of_unit(const struct unit *unit)
{
    struct buf bytes = {0};
    size_t count;
    const struct lookup **const lookups = config_lookups(unit, &count);

    add_command(&bytes, unit);
    for (size_t i = 0; i < count; i++) {
        buf_add_char(&bytes, (char)lookups[i]->kind);
        add_text(&bytes, lookups[i]->name);
        buf_add(&bytes, &lookups[i]->digest, sizeof lookups[i]->digest);
    }
    /* The text stands for what lookups do not show, such as the time of day. */
    buf_add(&bytes, &unit->text, sizeof unit->text);
    free(lookups);
    return finish(&bytes);
}
