#include "query/trace/stored.h"

#include "base/mem.h"
#include "query/trace/versions.h"

#include <string.h>

/* Raise this whenever the marks or the format change. */
#define STORED_VERSION "trace 2"

/* Then come the notice, a struct extra and a name for each extra, and the parts' digests. */
struct head {
    uint64_t clock; /* 0 unless the trace is dated */
    uint32_t part_count, extra_count;
    uint8_t raw_strings, digit_separators, trigraphs, assembler, clang, unused[3];
};

struct extra {
    struct digest digest;
    uint64_t kind;
};

struct reader {
    const char *at, *end;
};

static struct digest key_of(const struct world *world, const struct terms *terms)
{
    struct buf text = {0};

    buf_add(&text, &world->key, sizeof world->key);
    buf_format(&text, STORED_VERSION " %s\n%s", versions_top(world->unit->config),
               terms->system_file ? terms->system_file : "");
    const struct digest key = digest_bytes(text.data, text.length);
    buf_free(&text);
    return key;
}

/* __TIMESTAMP__ gives a file's own time. */
static uint64_t clock_of(const struct world *world, const struct terms *terms)
{
    uint64_t clock = (uint64_t)terms->epoch;

    for (size_t i = 0; i < world->names.count; i++)
        clock += world->findings[i].file ? (uint64_t)world->findings[i].file->mtime : 0;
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

static bool extras_hold(struct reader *reader, struct world *world, uint32_t count)
{
    struct extra extra;
    bool hold = true;

    for (uint32_t i = 0; i < count; i++) {
        if (!take(reader, &extra, sizeof extra))
            return false;
        const struct world_entry *const finding =
            world_look(world, take_text(reader), (enum lookup_kind)extra.kind);
        hold &= digest_same(world_digest(finding), extra.digest);
    }
    return hold;
}

static bool read_trace(struct reader reader, struct trace *trace, struct world *world,
                       struct terms *terms)
{
    struct digest digest;
    struct head head;

    if (!take(&reader, &head, sizeof head))
        return false;
    const char *const notice = take_text(&reader);
    trace->dialect = (struct dialect){head.raw_strings, head.digit_separators, head.trigraphs,
                                      head.assembler, head.clang};
    if (!extras_hold(&reader, world, head.extra_count) ||
        (head.clock && head.clock != clock_of(world, terms)))
        return false;
    for (uint32_t i = 0; i < head.part_count; i++)
        if (!take(&reader, &digest, sizeof digest) ||
            !part_load(&trace->reel, world->unit->config->store, digest, trace->dialect))
            return false;
    terms->notice = *notice ? mem_strdup(notice) : NULL;
    return true;
}

bool stored_load(struct trace *trace, struct world *world, struct terms *terms)
{
    struct buf bytes = {0};
    const bool found =
        store_cache_get(world->unit->config->store, key_of(world, terms), &bytes) &&
        read_trace((struct reader){bytes.data, bytes.data + bytes.length}, trace, world, terms);

    if (!found)
        part_release(&trace->reel);
    buf_free(&bytes);
    return found;
}

void stored_save(const struct trace *trace, const struct world *world, const struct terms *terms)
{
    const struct dialect dialect = trace->dialect;
    const struct digest owner = world->is_altered ? (struct digest){0} : world->unit->key;
    struct store *const store = world->unit->config->store;
    struct head head = {terms->is_dated ? clock_of(world, terms) : 0,
                        (uint32_t)trace->reel.count,
                        0,
                        dialect.raw_strings,
                        dialect.digit_separators,
                        dialect.trigraphs,
                        dialect.assembler,
                        dialect.clang,
                        {0}};
    struct buf bytes = {0};

    buf_add(&bytes, &head, sizeof head);
    buf_format(&bytes, "%s%c", terms->notice ? terms->notice : "", '\0');
    for (size_t i = 0; i < world->names.count; i++) {
        const struct world_entry *const finding = &world->findings[i];
        if (!finding->is_extra)
            continue;
        const struct extra extra = {world_digest(finding), finding->kind};
        buf_add(&bytes, &extra, sizeof extra);
        buf_format(&bytes, "%s%c", world->names.entries[i].key, '\0');
        head.extra_count++;
    }
    memcpy(bytes.data, &head, sizeof head);
    for (size_t i = 0; i < trace->reel.count; i++)
        buf_add(&bytes, &trace->reel.parts[i]->digest, sizeof(struct digest));
    part_save(&trace->reel, store, owner);
    store_cache_put(store, key_of(world, terms), owner, bytes.data, bytes.length);
    buf_free(&bytes);
}
