#include "query/trace/stored.h"

#include "base/mem.h"
#include "base/text.h"
#include "query/trace/versions.h"
#include "record/pack.h"

#include <stdlib.h>
#include <string.h>

/* Raise this whenever the marks or the format change. */
#define STORED_VERSION "trace 2"

/* Then come the notice, any extras as lookups with filemap_digest's digests, and the parts'
 * digests.
 */
struct head {
    uint64_t clock; /* 0 unless the trace is dated */
    uint32_t part_count, extra_count;
    uint8_t raw_strings, digit_separators, trigraphs, assembler, clang, unused[3];
};

struct reader {
    const char *at, *end;
};

static struct digest key_of(const struct filemap *filemap, const struct terms *terms)
{
    struct buf text = {0};

    buf_add(&text, &filemap->key, sizeof filemap->key);
    buf_format(&text, STORED_VERSION " %s\n%s", versions_top(filemap->unit->config),
               terms->system_file ? terms->system_file : "");
    const struct digest key = digest_bytes(text.data, text.length);
    buf_free(&text);
    return key;
}

/* __TIMESTAMP__ gives a file's own time. */
static uint64_t clock_of(const struct filemap *filemap, const struct terms *terms)
{
    uint64_t clock = (uint64_t)terms->epoch;

    for (size_t i = 0; i < filemap->names.count; i++)
        clock += filemap->items[i].version ? (uint64_t)filemap->items[i].version->mtime : 0;
    return clock | 1;
}

static bool take(struct reader *reader, void *into, size_t size)
{
    if ((size_t)(reader->end - reader->at) < size)
        return false;
    memcpy(into, reader->at, size);
    reader->at += size;
    return true;
}

static const char *take_text(struct reader *reader)
{
    const char *const text = reader->at;

    reader->at += strlen(text);
    reader->at += reader->at < reader->end;
    return text;
}

static bool extras_hold(struct reader *reader, struct filemap *filemap, uint32_t count)
{
    const struct buf rest = {.data = (char *)reader->at,
                             .length = (size_t)(reader->end - reader->at)};
    struct lookups extras = {0};
    size_t used = 0;
    bool hold =
        count == 0 || (pack_restore_lookups(&rest, &used, &extras) && extras.count == count);

    reader->at += used;
    for (size_t i = 0; i < extras.count && hold; i++) {
        const struct lookup *const extra = &extras.items[i];
        const struct lookup *const now = filemap_look(filemap, extra->name, extra->kind);
        hold = now->kind == extra->kind &&
               (now->kind == LOOKUP_FOLDER
                    ? extra->resolved && text_is(now->resolved, extra->resolved)
                    : now->kind < LOOKUP_READ || digest_same(filemap_digest(now), extra->digest));
    }
    lookup_free_all(&extras);
    return hold;
}

static bool read_trace(struct reader reader, struct trace *trace, struct filemap *filemap,
                       struct terms *terms)
{
    struct digest digest;
    struct head head;

    if (!take(&reader, &head, sizeof head))
        return false;
    const char *const notice = take_text(&reader);
    trace->dialect = (struct dialect){head.raw_strings, head.digit_separators, head.trigraphs,
                                      head.assembler, head.clang};
    if (!extras_hold(&reader, filemap, head.extra_count) ||
        (head.clock && head.clock != clock_of(filemap, terms)))
        return false;
    for (uint32_t i = 0; i < head.part_count; i++)
        if (!take(&reader, &digest, sizeof digest) ||
            !part_load(&trace->reel, filemap->unit->config->store, digest, trace->dialect))
            return false;
    terms->notice = *notice ? mem_strdup(notice) : NULL;
    return true;
}

bool stored_load(struct trace *trace, struct filemap *filemap, struct terms *terms)
{
    struct buf bytes = {0};
    const bool found =
        store_cache_get(filemap->unit->config->store, key_of(filemap, terms), &bytes) &&
        read_trace((struct reader){bytes.data, bytes.data + bytes.length}, trace, filemap, terms);

    if (!found)
        part_release(&trace->reel);
    buf_free(&bytes);
    return found;
}

static void add_extras(const struct filemap *filemap, struct buf *bytes)
{
    struct lookups extras = {0};

    for (size_t i = 0; i < filemap->extras.count; i++) {
        struct lookup *const extra = MEM_APPEND(extras.items, extras.count);
        *extra = *filemap_find(filemap, filemap->extras.entries[i].key);
        extra->name = filemap->extras.entries[i].key;
        extra->digest = filemap_digest(extra);
    }
    if (extras.count > 0)
        pack_lookups(&extras, bytes);
    free(extras.items);
}

void stored_save(const struct trace *trace, const struct filemap *filemap,
                 const struct terms *terms)
{
    const struct dialect dialect = trace->dialect;
    const struct digest owner = filemap->is_altered ? (struct digest){0} : filemap->unit->key;
    struct store *const store = filemap->unit->config->store;
    struct head head = {terms->is_dated ? clock_of(filemap, terms) : 0,
                        (uint32_t)trace->reel.count,
                        (uint32_t)filemap->extras.count,
                        dialect.raw_strings,
                        dialect.digit_separators,
                        dialect.trigraphs,
                        dialect.assembler,
                        dialect.clang,
                        {0}};
    struct buf bytes = {0};

    buf_add(&bytes, &head, sizeof head);
    buf_format(&bytes, "%s%c", terms->notice ? terms->notice : "", '\0');
    add_extras(filemap, &bytes);
    for (size_t i = 0; i < trace->reel.count; i++)
        buf_add(&bytes, &trace->reel.parts[i]->digest, sizeof(struct digest));
    part_save(&trace->reel, store, owner);
    store_cache_put(store, key_of(filemap, terms), owner, bytes.data, bytes.length);
    buf_free(&bytes);
}
