/* The journal is a rollback journal, which works on NFS and in a read-only folder. Nothing waits
 * for the disk: that is safe against a kill, and after a power cut the digests tell. */
#include "record/database.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zstd.h>

enum { PATIENCE_MILLISECONDS = 60000, COMPRESSION_LEVEL = 1 };

#define MOST_VALUE_BYTES (UINT64_C(1) << 32)

static const char schema[] =
    "CREATE TABLE IF NOT EXISTS contents(digest BLOB PRIMARY KEY, bytes BLOB);"
    "CREATE TABLE IF NOT EXISTS records(digest BLOB PRIMARY KEY, needs BLOB);"
    "CREATE TABLE IF NOT EXISTS cache(key BLOB PRIMARY KEY, owner BLOB, bytes BLOB);"
    "CREATE INDEX IF NOT EXISTS owners ON cache(owner)";

static bool note(struct store *store, int code)
{
    if (store->failure == SQLITE_OK && code != SQLITE_ROW && code != SQLITE_DONE)
        store->failure = code;
    return store->failure == SQLITE_OK;
}

bool database_open(struct store *store, bool creates)
{
    const int flags = SQLITE_OPEN_READWRITE | (creates ? SQLITE_OPEN_CREATE : 0);

    /* A connection must not be used, or even closed, on the far side of a fork. */
    if (store->process != getpid())
        *store = (struct store){.path = store->path, .process = getpid()};
    if (store->database && !sqlite3_get_autocommit(store->database))
        return store->failure == SQLITE_OK;
    store->failure = SQLITE_OK;
    if (store->database)
        return true;
    if (!note(store, sqlite3_open_v2(store->path, &store->database, flags, NULL))) {
        sqlite3_close(store->database);
        store->database = NULL;
        return false;
    }
    sqlite3_busy_timeout(store->database, PATIENCE_MILLISECONDS);
    return database_run(store, "PRAGMA synchronous = OFF; PRAGMA temp_store = MEMORY");
}

void database_remove(struct store *store)
{
    char *const journal = mem_format("%s-journal", store->path);

    for (size_t i = 0; i < store->statements.count; i++)
        sqlite3_finalize(store->statements.entries[i].value);
    map_free(&store->statements);
    sqlite3_close(store->database);
    store->database = NULL;
    unlink(journal);
    unlink(store->path);
    free(journal);
}

bool database_run(struct store *store, const char *sql)
{
    return store->failure == SQLITE_OK &&
           note(store, sqlite3_exec(store->database, sql, NULL, NULL, NULL));
}

sqlite3_stmt *database_ask(struct store *store, const char *sql, const struct digest *key)
{
    sqlite3_stmt *statement = map_get(&store->statements, sql);

    if (!statement && store->failure == SQLITE_OK &&
        note(store, sqlite3_prepare_v2(store->database, sql, -1, &statement, NULL)))
        map_enter(&store->statements, sql)->value = statement;
    if (statement && key)
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): SQLite's own constant */
        sqlite3_bind_blob(statement, 1, key, sizeof *key, SQLITE_TRANSIENT);
    return statement;
}

bool database_step(struct store *store, sqlite3_stmt *statement)
{
    const int code = store->failure == SQLITE_OK ? sqlite3_step(statement) : store->failure;

    note(store, code);
    if (code != SQLITE_ROW)
        sqlite3_reset(statement);
    return code == SQLITE_ROW;
}

bool database_begin(struct store *store)
{
    const bool is_new = !fs_exists(store->path);

    return database_open(store, true) &&
           (!is_new || database_run(store, "PRAGMA auto_vacuum = FULL")) &&
           database_run(store, "BEGIN IMMEDIATE") && database_run(store, schema);
}

bool database_end(struct store *store)
{
    if (database_run(store, "COMMIT"))
        return true;
    if (store->database)
        sqlite3_exec(store->database, "ROLLBACK", NULL, NULL, NULL);
    return false;
}

char *database_error(const struct store *store)
{
    char *const shown = path_for_user(store->path);
    char *const message = mem_format("%s: %s", shown,
                                     store->failure == SQLITE_OK ? "a part is missing or damaged"
                                                                 : sqlite3_errstr(store->failure));

    free(shown);
    return message;
}

void database_pack(const void *bytes, size_t length, struct buf *packed)
{
    static ZSTD_CCtx *context;
    const size_t room = ZSTD_compressBound(length);

    if (!context) {
        context = ZSTD_createCCtx();
        ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, COMPRESSION_LEVEL);
        ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
    }
    packed->data = mem_resize(packed->data, packed->capacity = room, 1);
    const size_t size = ZSTD_compress2(context, packed->data, room, bytes, length);
    packed->length = ZSTD_isError(size) ? 0 : size;
}

bool database_unpack(const void *packed, size_t length, struct buf *bytes)
{
    static ZSTD_DCtx *context;
    const unsigned long long size = ZSTD_getFrameContentSize(packed, length);

    if (size >= MOST_VALUE_BYTES)
        return false;
    if (!context)
        context = ZSTD_createDCtx();
    if (bytes->capacity <= bytes->length + size)
        bytes->data = mem_resize(bytes->data, bytes->capacity = bytes->length + size + 1, 1);
    const bool is_sound =
        ZSTD_decompressDCtx(context, bytes->data + bytes->length, size, packed, length) == size;
    bytes->length += is_sound ? size : 0;
    bytes->data[bytes->length] = '\0';
    return is_sound;
}

bool database_fetch(struct store *store, const char *sql, struct digest key, struct buf *bytes)
{
    if (!database_open(store, false))
        return false;
    sqlite3_stmt *const query = database_ask(store, sql, &key);
    if (!database_step(store, query))
        return false;
    const void *const packed = sqlite3_column_blob(query, 0);
    const bool is_sound = database_unpack(packed, (size_t)sqlite3_column_bytes(query, 0), bytes);
    sqlite3_reset(query);
    return is_sound;
}
