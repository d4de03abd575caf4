/* The store's cache. It never fails: what it cannot read or write is worked out again. */
#include "record/store.h"

#include "base/mem.h"
#include "record/database.h"

#include <stdlib.h>
#include <unistd.h>

enum { BATCH_BYTES = 2 << 20 };

struct waiting {
    struct digest key, owner;
    struct buf packed;
};

static struct waiting *find_waiting(const struct store *store, struct digest key)
{
    return map_get(&store->waiting, digest_name(key).text);
}

bool store_cache_get(struct store *store, struct digest key, struct buf *bytes)
{
    const struct waiting *const waiting = find_waiting(store, key);

    return waiting ? database_unpack(waiting->packed.data, waiting->packed.length, bytes)
                   : database_fetch(store, "SELECT bytes FROM cache WHERE key = ?1", key, bytes);
}

bool store_cache_has(struct store *store, struct digest key)
{
    if (find_waiting(store, key))
        return true;
    if (!database_open(store, false))
        return false;
    sqlite3_stmt *const query = database_ask(store, "SELECT 1 FROM cache WHERE key = ?1", &key);
    const bool found = database_step(store, query);
    sqlite3_reset(query);
    return found;
}

void store_cache_put(struct store *store, struct digest key, struct digest owner, const void *bytes,
                     size_t length)
{
    char name[DIGEST_TEXT_BYTES];

    if (length > STORE_MOST_BYTES)
        return;
    if (store->process != getpid())
        database_open(store, false);
    digest_format(key, name);
    struct waiting *const waiting = map_value(map_enter(&store->waiting, name), sizeof *waiting);
    waiting->key = key;
    if (digest_is_known(owner))
        waiting->owner = owner;
    database_pack(bytes, length, &waiting->packed);
    waiting->packed.data = mem_resize(waiting->packed.data, waiting->packed.length + 1, 1);
    store->waiting_bytes += waiting->packed.length;
    if (store->waiting_bytes > BATCH_BYTES)
        store_cache_flush(store);
}

static void write_entry(struct store *store, const struct waiting *waiting)
{
    sqlite3_stmt *const insert = database_ask(
        store,
        "REPLACE INTO cache VALUES(?1, ifnull(?2, (SELECT owner FROM cache WHERE key = ?1)), ?3)",
        &waiting->key);

    database_bind(store, insert, 2, digest_is_known(waiting->owner) ? &waiting->owner : NULL,
                  sizeof waiting->owner);
    database_bind(store, insert, 3, waiting->packed.data, waiting->packed.length);
    database_step(store, insert);
}

void store_cache_trim(struct store *store, size_t bytes)
{
    if (!database_open(store, false))
        return;
    sqlite3_stmt *const trim =
        database_ask(store,
                     "DELETE FROM cache WHERE rowid IN (SELECT id FROM"
                     " (SELECT rowid AS id, sum(length(bytes)) OVER (ORDER BY rowid DESC) AS total"
                     "  FROM cache WHERE owner IS NULL) WHERE total > ?1)",
                     NULL);
    database_bind_number(store, trim, (int64_t)bytes);
    database_step(store, trim);
}

void store_cache_write(struct store *store)
{
    bool has_unowned = false;

    for (size_t i = 0; i < store->waiting.count; i++) {
        struct waiting *const waiting = store->waiting.entries[i].value;
        has_unowned |= !digest_is_known(waiting->owner);
        write_entry(store, waiting);
        buf_free(&waiting->packed);
        free(waiting);
    }
    if (has_unowned)
        store_cache_trim(store, STORE_CACHE_BYTES);
    map_free(&store->waiting);
    store->waiting_bytes = 0;
}

void store_cache_flush(struct store *store)
{
    if (store->process != getpid() || store->waiting.count == 0)
        return;
    database_begin(store);
    store_cache_write(store);
    database_end(store);
}
