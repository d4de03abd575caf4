/* An output folder's database, OUT/.gmpp/store.db. It holds the records, the contents of all that
 * their units read, each once, and a cache of whatever queries have worked out. Every value is
 * compressed and carries its digest, so damage is always noticed.
 *
 * A `char *` result is NULL, or a message to free that names the store. */
#ifndef RECORD_STORE_H
#define RECORD_STORE_H

#include "base/buf.h"
#include "base/digest.h"

/* Past this many compressed bytes, the cache drops its oldest entries that no unit owns. */
enum { STORE_CACHE_BYTES = 64 << 20 };

/* No value may be larger, since SQLite takes no row of a thousand million bytes. */
enum { STORE_MOST_BYTES = 900 << 20 };

struct store;

/* Returns the store of an absolute output folder. It lasts until exit, and may cross a fork. */
struct store *store_of(const char *out);

/* Appends the contents that have a digest. */
char *store_get(struct store *store, struct digest digest, struct buf *bytes);
/* The same for contents that were put under a name which is not their digest. */
char *store_get_named(struct store *store, struct digest name, struct buf *bytes);

/* Appends the cache's entry for a key; false if there is no sound one. */
bool store_cache_get(struct store *store, struct digest key, struct buf *bytes);
/* Tells whether the cache has an entry, without reading it. */
bool store_cache_has(struct store *store, struct digest key);
/* Adds an entry, if the folder can be written. owner is a unit's key, and the entry then stays as
 * long as some record has that unit; or {0}, as for a what-if or an edit. Entries are written in
 * batches, and at exit. */
void store_cache_put(struct store *store, struct digest key, struct digest owner, const void *bytes,
                     size_t length);
/* Drops the oldest entries that no unit owns, until the rest of those fit in that many bytes. */
void store_cache_trim(struct store *store, size_t bytes);
/* Writes the entries that are waiting. A process that ends by _exit or exec must call it. */
void store_cache_flush(struct store *store);
/* The same, within a transaction that has been begun. */
void store_cache_write(struct store *store);

/* Starts the one transaction that adds a record. */
char *store_begin(struct store *store);
/* Adds contents under their digest or another name, unless they are there and sound. */
void store_put(struct store *store, struct digest digest, const void *bytes, size_t length);
/* Tells whether those contents are there and sound. */
bool store_has(struct store *store, struct digest digest);
/* Notes what a record needs (itself, contents, and its units' keys), and commits, with the cache's
 * entries that are waiting. */
char *store_commit(struct store *store, struct digest record, const struct digest *needs,
                   size_t count);
/* Within that transaction, notes that a run put a record in this very file. No copy of the file
 * bears that out. */
void store_seal(struct store *store, struct digest record);
/* Tells whether one did. */
bool store_is_sealed(struct store *store, struct digest record);
/* After an error in writing: if that came of damage, renames the file, says so and returns true. */
bool store_set_aside(struct store *store);
/* Drops all records but these, and whatever only the others needed. It waits until the others are
 * over a sixteenth as many. */
void store_collect(struct store *store, const struct digest *records, size_t count);

#endif
