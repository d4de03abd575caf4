#include "inject/journal/entry.h"

#include "base/mem.h"
#include "record/pack.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

void entry_put(struct entry *entry, const char *text)
{
    buf_add(&entry->bytes, text, strlen(text) + 1);
}

void entry_put_number(struct entry *entry, int64_t number)
{
    buf_format(&entry->bytes, "%" PRId64 "%c", number, '\0');
}

void entry_put_digest(struct entry *entry, struct digest digest)
{
    char digits[DIGEST_TEXT_BYTES] = "";

    if (digest_is_known(digest))
        digest_format(digest, digits);
    entry_put(entry, digits);
}

void entry_put_list(struct entry *entry, const struct strvec *list)
{
    entry_put_number(entry, (int64_t)list->count);
    for (size_t i = 0; i < list->count; i++)
        entry_put(entry, list->items[i]);
}

void entry_put_lookups(struct entry *entry, const struct lookups *lookups)
{
    pack_lookups(lookups, &entry->bytes);
}

int64_t entry_send(struct entry *entry, struct session *session)
{
    const int64_t place =
        journal_append(session, entry->kind, entry->line, entry->bytes.data, entry->bytes.length);
    buf_free(&entry->bytes);
    return place;
}

bool entry_read(struct entry *entry, FILE *journal)
{
    char chunk[1 << 14];
    uint32_t left;

    if (fread(&left, sizeof left, 1, journal) != 1)
        return false;
    entry->bytes.length = entry->at = 0;
    for (size_t got; left > 0; left -= (uint32_t)got) {
        got = fread(chunk, 1, left < sizeof chunk ? left : sizeof chunk, journal);
        if (got == 0)
            return false;
        buf_add(&entry->bytes, chunk, got);
    }
    entry->kind = (enum entry_kind)entry_take(entry)[0];
    entry->line = entry_take_number(entry);
    return true;
}

const char *entry_take(struct entry *entry)
{
    if (entry->at >= entry->bytes.length)
        return "";
    const char *const text = entry->bytes.data + entry->at;
    entry->at += strlen(text) + 1;
    return text;
}

char *entry_take_optional(struct entry *entry)
{
    const char *const text = entry_take(entry);
    return *text ? mem_strdup(text) : NULL;
}

int64_t entry_take_number(struct entry *entry)
{
    return strtoll(entry_take(entry), NULL, 10);
}

struct digest entry_take_digest(struct entry *entry)
{
    struct digest digest = {0};

    digest_parse(entry_take(entry), &digest);
    return digest;
}

struct strvec entry_take_list(struct entry *entry)
{
    struct strvec list = {0};

    for (int64_t left = entry_take_number(entry); left > 0; left--)
        strvec_add(&list, entry_take(entry));
    return list;
}

struct lookups entry_take_lookups(struct entry *entry)
{
    struct lookups lookups;

    pack_restore_lookups(&entry->bytes, &entry->at, &lookups);
    return lookups;
}
