/* The journal is a rollback journal, which works on NFS and in a read-only folder. Each commit
 * waits for the disk, the cache's too: a power cut in any that did not could spoil the whole file.
 */
#include "record/database.h"

#include "base/mem.h"
#include "base/path.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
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
    int last = 0;

    /* SQLite takes a read that fails with EIO for damage. */
    if (store->failure == SQLITE_OK && code == SQLITE_CORRUPT &&
        sqlite3_file_control(store->database, NULL, SQLITE_FCNTL_LAST_ERRNO, &last) == SQLITE_OK &&
        last == EIO) {
        store->failure = SQLITE_IOERR;
        store->cause = EIO;
    }
    if (store->failure == SQLITE_OK && code != SQLITE_OK && code != SQLITE_ROW &&
        code != SQLITE_DONE) {
        store->failure = code;
        store->cause = code == SQLITE_CANTOPEN || code == SQLITE_IOERR
                           ? sqlite3_system_errno(store->database)
                           : 0;
    }
    return store->failure == SQLITE_OK;
}

bool database_open(struct store *store, bool creates)
{
    const int flags = SQLITE_OPEN_READWRITE | (creates ? SQLITE_OPEN_CREATE : 0);

    /* A connection must not be used, or even closed, on the far side of a fork. */
    if (store->process != getpid())
        *store = (struct store){.path = store->path, .process = getpid()};
    /* On a full disk SQLite rolls back by itself, so it cannot be asked whether we are writing. */
    if (store->is_writing)
        return store->failure == SQLITE_OK;
    store->failure = SQLITE_OK;
    if (store->database)
        return true;
    if (note(store, sqlite3_open_v2(store->path, &store->database, flags, NULL)) &&
        note(store, sqlite3_busy_timeout(store->database, PATIENCE_MILLISECONDS)) &&
        database_run(store, "PRAGMA synchronous = EXTRA; PRAGMA temp_store = MEMORY"))
        return true;
    database_close(store);
    return false;
}

void database_close(struct store *store)
{
    for (size_t i = 0; i < store->statements.count; i++)
        sqlite3_finalize(store->statements.entries[i].value);
    map_free(&store->statements);
    sqlite3_close(store->database);
    store->database = NULL;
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
        note(store, sqlite3_bind_blob(statement, 1, key, sizeof *key, SQLITE_TRANSIENT));
    return statement;
}

void database_bind(struct store *store, sqlite3_stmt *statement, int number, const void *bytes,
                   size_t length)
{
    if (statement)
        note(store, sqlite3_bind_blob64(statement, number, bytes, length, SQLITE_STATIC));
}

void database_bind_number(struct store *store, sqlite3_stmt *statement, int64_t value)
{
    if (statement)
        note(store, sqlite3_bind_int64(statement, 1, value));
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
    struct stat status;
    const bool is_new = stat(store->path, &status) != 0 || status.st_size == 0;

    store->is_writing = database_open(store, true);
    /* An empty store is not worth waiting for. It reaches the disk with its first commit. */
    return (!is_new || database_run(store, "PRAGMA synchronous = OFF; PRAGMA auto_vacuum = FULL;"
                                           "PRAGMA synchronous = EXTRA")) &&
           database_run(store, "BEGIN IMMEDIATE") && database_run(store, schema);
}

/* Closing rolls back, and leaves the next use nothing that this one may have misread. */
bool database_end(struct store *store)
{
    store->is_writing = false;
    if (database_run(store, "COMMIT"))
        return true;
    database_close(store);
    return false;
}

bool database_is_damaged(const struct store *store)
{
    /* SQLITE_ERROR is for a statement that does not fit the tables. */
    return store->failure == SQLITE_CORRUPT || store->failure == SQLITE_NOTADB ||
           store->failure == SQLITE_ERROR || store->failure == SQLITE_CONSTRAINT;
}

char *database_error(const struct store *store)
{
    char *const shown = path_for_user(store->path);
    char *const message = mem_format("%s: %s", shown,
                                     store->failure == SQLITE_OK ? "a part is missing or damaged"
                                     : store->cause              ? strerror(store->cause)
                                                                 : sqlite3_errstr(store->failure));

    free(shown);
    return message;
}

bool database_pack(const void *bytes, size_t length, struct buf *packed)
{
    static ZSTD_CCtx *context;
    const size_t room = ZSTD_compressBound(length);

    if (length > STORE_MOST_BYTES)
        return false;
    if (!context) {
        if (!(context = ZSTD_createCCtx()))
            diag_fatal("out of memory");
        ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, COMPRESSION_LEVEL);
        ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
    }
    packed->data = mem_resize(packed->data, packed->capacity = room, 1);
    packed->length = ZSTD_compress2(context, packed->data, room, bytes, length);
    if (ZSTD_isError(packed->length)) /* given that much room, for no other cause */
        diag_fatal("out of memory");
    return true;
}

bool database_unpack(const void *packed, size_t length, struct buf *bytes)
{
    static ZSTD_DCtx *context;
    const unsigned long long size = ZSTD_getFrameContentSize(packed, length);

    if (size >= MOST_VALUE_BYTES)
        return false;
    if (!context && !(context = ZSTD_createDCtx()))
        diag_fatal("out of memory");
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
