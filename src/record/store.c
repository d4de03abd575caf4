#include "record/store.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "record/database.h"
#include "record/stamp.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static struct map stores; /* from an output folder */

static void flush_all(void)
{
    for (size_t i = 0; i < stores.count; i++)
        store_cache_flush(stores.entries[i].value);
}

struct store *store_of(const char *out)
{
    if (stores.count == 0)
        atexit(flush_all);
    struct map_entry *const entry = map_enter(&stores, out);
    if (!entry->value) {
        struct store *const store = entry->value = mem_alloc(1, sizeof *store);
        *store = (struct store){.path = path_join(out, ".gmpp/store.db"), .process = getpid()};
    }
    return entry->value;
}

static const char contents_query[] = "SELECT bytes FROM contents WHERE digest = ?1";

static bool fetch(struct store *store, struct digest digest, struct buf *bytes)
{
    const size_t start = bytes->length;

    return database_fetch(store, contents_query, digest, bytes) &&
           digest_same(digest, digest_bytes(bytes->data + start, bytes->length - start));
}

static char *cannot_fetch(const struct store *store)
{
    char *const cause = database_error(store);
    const bool is_lost =
        store->failure == SQLITE_OK || database_is_damaged(store) || store->cause == ENOENT;
    char *const message = mem_format("%s%s", cause, is_lost ? "; a new run replaces it" : "");
    free(cause);
    return message;
}

char *store_get(struct store *store, struct digest digest, struct buf *bytes)
{
    return fetch(store, digest, bytes) ? NULL : cannot_fetch(store);
}

char *store_get_named(struct store *store, struct digest name, struct buf *bytes)
{
    return database_fetch(store, contents_query, name, bytes) ? NULL : cannot_fetch(store);
}

bool store_has(struct store *store, struct digest digest)
{
    struct buf bytes = {0};
    const bool found = fetch(store, digest, &bytes);

    buf_free(&bytes);
    return found;
}

char *store_begin(struct store *store)
{
    if (database_begin(store))
        return NULL;
    database_end(store);
    return database_error(store);
}

/* SQLite reports a read that failed as damage too, so the damage must show again in a file that can
 * be read. */
static bool proves_damaged(struct store *store)
{
    struct digest whole;

    if (!database_is_damaged(store) || !digest_file(store->path, &whole))
        return false;
    if (store->failure != SQLITE_CORRUPT)
        return true;
    database_open(store, false);
    sqlite3_stmt *const check = database_ask(store, "PRAGMA integrity_check(1)", NULL);
    const bool is_damaged = database_step(store, check)
                                ? !text_is((const char *)sqlite3_column_text(check, 0), "ok")
                                : database_is_damaged(store);
    database_close(store);
    return is_damaged;
}

bool store_set_aside(struct store *store)
{
    char *aside = NULL;

    if (!proves_damaged(store))
        return false;
    for (unsigned number = 1; !aside || fs_exists(aside); number++)
        aside = mem_format("%s.damaged%u", store->path, number);
    if (rename(store->path, aside) != 0)
        return false;
    rename(mem_format("%s-journal", store->path), mem_format("%s-journal", aside));
    diag_warn("the store was damaged, and is set aside as %s; any other configuration needs a new "
              "run",
              path_for_user(aside));
    return true;
}

static void insert(struct store *store, const char *sql, struct digest key, const void *bytes,
                   size_t length)
{
    sqlite3_stmt *const statement = database_ask(store, sql, &key);
    struct buf packed = {0};

    if (!database_pack(bytes, length, &packed) && store->failure == SQLITE_OK)
        store->failure = SQLITE_TOOBIG;
    database_bind(store, statement, 2, packed.data, packed.length);
    database_step(store, statement);
    buf_free(&packed);
}

void store_put(struct store *store, struct digest digest, const void *bytes, size_t length)
{
    if (!store_has(store, digest))
        insert(store, "REPLACE INTO contents VALUES(?1, ?2)", digest, bytes, length);
}

char *store_commit(struct store *store, struct digest record, const struct digest *needs,
                   size_t count)
{
    insert(store, "REPLACE INTO records VALUES(?1, ?2)", record, needs, count * sizeof *needs);
    store_cache_write(store);
    return database_end(store) ? NULL : database_error(store);
}

/* A seal is an empty entry of the cache. Its key comes of what the file system made up for the
 * file, which nobody can choose or foresee: its inode, its handle and the nanosecond of its birth.
 */
static struct digest seal_of(const struct store *store, struct digest record)
{
    const struct digest parts[] = {stamp_birth(store->path), record};

    return digest_bytes(parts, sizeof parts);
}

void store_seal(struct store *store, struct digest record)
{
    store_cache_put(store, seal_of(store, record), record, "", 0);
}

bool store_is_sealed(struct store *store, struct digest record)
{
    return store_cache_has(store, seal_of(store, record));
}

/* A record that is there, and whose needs cannot be read, stops the collection. */
static void note_needs(struct store *store, struct digest record)
{
    sqlite3_stmt *const query =
        database_ask(store, "SELECT needs FROM records WHERE digest = ?1", &record);
    struct buf needs = {0};

    if (!database_step(store, query))
        return;
    const void *const packed = sqlite3_column_blob(query, 0);
    if (!database_unpack(packed, (size_t)sqlite3_column_bytes(query, 0), &needs))
        store->failure = SQLITE_CORRUPT;
    sqlite3_reset(query);
    for (size_t at = 0; at + sizeof record <= needs.length; at += sizeof record) {
        memcpy(&record, needs.data + at, sizeof record);
        database_step(store,
                      database_ask(store, "INSERT OR IGNORE INTO needed VALUES(?1)", &record));
    }
    buf_free(&needs);
}

static size_t count_others(struct store *store, const struct digest *records, size_t count)
{
    sqlite3_stmt *const query = database_ask(store, "SELECT digest FROM records", NULL);
    size_t found = 0;

    while (database_step(store, query)) {
        const void *const record = sqlite3_column_blob(query, 0);
        found += sqlite3_column_bytes(query, 0) != sizeof *records || count == 0 ||
                 !memmem(records, count * sizeof *records, record, sizeof *records);
    }
    return found;
}

/* This reads every record. Doing so after each board of a sweep would take quadratic time. */
void store_collect(struct store *store, const struct digest *records, size_t count)
{
    enum { RECORDS_FOR_EACH_OTHER = 16 };

    if (!database_open(store, false) ||
        count_others(store, records, count) * RECORDS_FOR_EACH_OTHER <= count)
        return;
    database_begin(store);
    database_run(store, "CREATE TEMP TABLE needed(digest PRIMARY KEY) WITHOUT ROWID");
    for (size_t i = 0; i < count; i++)
        note_needs(store, records[i]);
    database_run(store, "DELETE FROM records WHERE digest NOT IN needed;"
                        "DELETE FROM contents WHERE digest NOT IN needed;"
                        "DELETE FROM cache WHERE owner NOT NULL AND owner NOT IN needed;"
                        "DROP TABLE needed");
    database_end(store);
}
