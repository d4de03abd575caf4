/* The SQLite file behind a store. Only store.c and cache.c use this. */
#ifndef RECORD_DATABASE_H
#define RECORD_DATABASE_H

#include "base/map.h"
#include "record/store.h"

#include <sqlite3.h>
#include <sys/types.h>

struct store {
    char *path;
    pid_t process; /* the one that all below belongs to */
    sqlite3 *database;
    struct map statements; /* from their text */
    int failure;           /* SQLite's code for the first error since database_open */
    int cause;             /* the system's, if that is behind it; or 0 */
    bool is_writing;       /* from database_begin to database_end, when no error is forgotten */
    struct map waiting;    /* the cache's entries that are not yet written */
    size_t waiting_bytes;
};

/* Opens the file if this process has not, and forgets earlier errors. False if it cannot. */
bool database_open(struct store *store, bool creates);
/* Closes the file, until its next use. */
void database_close(struct store *store);
/* Runs statements that have no parameters; false if there has been any error. */
bool database_run(struct store *store, const char *sql);
/* Returns a statement to bind and step, with key, unless that is NULL, bound as ?1. */
sqlite3_stmt *database_ask(struct store *store, const char *sql, const struct digest *key);
/* Binds bytes, which must last until the step, to a parameter of such a statement. */
void database_bind(struct store *store, sqlite3_stmt *statement, int number, const void *bytes,
                   size_t length);
/* Binds a number as ?1. */
void database_bind_number(struct store *store, sqlite3_stmt *statement, int64_t value);
/* Tells whether a statement gave another row. Reset it if you stop before the last. */
bool database_step(struct store *store, sqlite3_stmt *statement);
/* Starts a transaction that writes, making the file and its tables if need be. */
bool database_begin(struct store *store);
/* Commits or, if there has been an error, rolls back. Tells which. */
bool database_end(struct store *store);
/* Tells whether SQLite blames the first error on what the file holds. */
bool database_is_damaged(const struct store *store);
/* Returns the first error as a message, to free. */
char *database_error(const struct store *store);
/* Replaces the contents of packed with the compressed bytes; false if they are too many. */
bool database_pack(const void *bytes, size_t length, struct buf *packed);
/* Appends what was compressed; false if it is damaged. */
bool database_unpack(const void *packed, size_t length, struct buf *bytes);
/* Runs a query for one compressed value and appends that; false if there is no sound one. */
bool database_fetch(struct store *store, const char *sql, struct digest key, struct buf *bytes);

#endif
