#include "record/store.h"

#include "base/mem.h"
#include "base/path.h"
#include "record/database.h"

#include <stdlib.h>
#include <string.h>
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

static bool fetch(struct store *store, struct digest digest, struct buf *bytes)
{
    const size_t start = bytes->length;

    return database_fetch(store, "SELECT bytes FROM contents WHERE digest = ?1", digest, bytes) &&
           digest_same(digest, digest_bytes(bytes->data + start, bytes->length - start));
}

char *store_get(struct store *store, struct digest digest, struct buf *bytes)
{
    if (fetch(store, digest, bytes))
        return NULL;
    char *const cause = database_error(store);
    char *const message =
        mem_format("%s%s", cause, store->failure == SQLITE_BUSY ? "" : "; a new run replaces it");
    free(cause);
    return message;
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

bool store_discard_if_damaged(struct store *store)
{
    /* SQLITE_ERROR is for a statement that does not fit the tables. */
    const int codes[] = {SQLITE_CORRUPT, SQLITE_NOTADB, SQLITE_ERROR, SQLITE_CONSTRAINT};

    for (size_t i = 0; i < COUNT_OF(codes); i++) {
        if (store->failure == codes[i]) {
            database_remove(store);
            return true;
        }
    }
    return false;
}

static void insert(struct store *store, const char *sql, struct digest key, const void *bytes,
                   size_t length)
{
    sqlite3_stmt *const statement = database_ask(store, sql, &key);
    struct buf packed = {0};

    database_pack(bytes, length, &packed);
    if (statement)
        sqlite3_bind_blob64(statement, 2, packed.data, packed.length, free);
    else
        buf_free(&packed);
    database_step(store, statement);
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
    return database_end(store) ? NULL : database_error(store);
}

static void note_needs(struct store *store, struct digest record)
{
    struct buf needs = {0};

    database_fetch(store, "SELECT needs FROM records WHERE digest = ?1", record, &needs);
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
    database_run(store,
                 "BEGIN IMMEDIATE; CREATE TEMP TABLE needed(digest PRIMARY KEY) WITHOUT ROWID");
    for (size_t i = 0; i < count; i++)
        note_needs(store, records[i]);
    database_run(store, "DELETE FROM records WHERE digest NOT IN needed;"
                        "DELETE FROM contents WHERE digest NOT IN needed;"
                        "DELETE FROM cache WHERE owner NOT NULL AND owner NOT IN needed;"
                        "DROP TABLE needed");
    database_end(store);
}
