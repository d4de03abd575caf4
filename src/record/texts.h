/* Units' texts in the store, for a run that writes no .i files. Texts are mostly the same headers
 * over again, so each is cut into pieces, and equal pieces are kept once. */
#ifndef RECORD_TEXTS_H
#define RECORD_TEXTS_H

#include "base/map.h"
#include "record/store.h"

/* All that one record needs of the store. {0} is none. */
struct needs {
    struct digest *items;
    size_t count;
    struct map seen;
};

/* Tells whether the store has the text with a digest, whole and sound, and notes its needs. */
bool texts_has(struct store *store, struct digest digest, struct needs *needs);
/* Adds a text within a record's transaction, and notes its needs. */
void texts_put(struct store *store, const struct buf *text, struct needs *needs);
/* Appends the text with a digest. Returns NULL, or a message to free. */
char *texts_get(struct store *store, struct digest digest, struct buf *text);

#endif
