#include "query/memo.h"

#include "store/store.h"
#include "trace/survey.h"

#include <string.h>

/* A unit's key covers what its files hold, but not what readers call them. */
static void add_names(struct buf *asked, const struct config *config)
{
    buf_format(asked, "\n%s\n%s\n%s\n", config->name, config->tree, config->top ? config->top : "");
    for (size_t i = 0; i < config->file_count; i++)
        buf_format(asked, "%d%s\n", config->files[i].kept, config->files[i].path);
}

bool memo_open(struct memo *memo, const char *question, const struct unit *const *units,
               size_t count)
{
    struct buf asked = {0};
    bool can_keep = count > 0;

    *memo = (struct memo){.warnings = diag_warning_count};
    buf_add_text(&asked, question);
    for (size_t i = 0; i < count && can_keep; i++) {
        const struct config *const config = units[i]->config;
        can_keep = config->format > 1 && !survey_is_altered(units[i]);
        if (i == 0 || config != units[i - 1]->config)
            add_names(&asked, config);
        buf_add(&asked, &units[i]->key, sizeof units[i]->key);
    }
    memo->store = can_keep ? units[0]->config->store : NULL;
    memo->key = digest_bytes(asked.data, asked.length);
    buf_free(&asked);
    if (can_keep && store_cache_get(memo->store, memo->key, &memo->bytes))
        return true;
    buf_free(&memo->bytes);
    return false;
}

uint32_t memo_take_number(struct memo *memo)
{
    uint32_t number;

    memcpy(&number, memo->bytes.data + memo->at, sizeof number);
    memo->at += sizeof number;
    return number;
}

const char *memo_take_text(struct memo *memo)
{
    const uint32_t size = memo_take_number(memo);

    memo->at += size;
    return size > 0 ? memo->bytes.data + memo->at - size : NULL;
}

void memo_put_number(struct memo *memo, size_t number)
{
    const uint32_t narrow = (uint32_t)number;

    if (memo->store)
        buf_add(&memo->bytes, &narrow, sizeof narrow);
}

void memo_put_text(struct memo *memo, const char *text)
{
    memo_put_number(memo, text ? strlen(text) + 1 : 0);
    if (memo->store && text)
        buf_add(&memo->bytes, text, strlen(text) + 1);
}

void memo_keep(struct memo *memo)
{
    if (memo->store && memo->warnings == diag_warning_count)
        store_cache_put(memo->store, memo->key, (struct digest){0}, memo->bytes.data,
                        memo->bytes.length);
    buf_free(&memo->bytes);
}
