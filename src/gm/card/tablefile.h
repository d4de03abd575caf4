/* A card's table, to and from a .routes file. Whatever fails here says why on stderr. */
#ifndef GM_CARD_TABLEFILE_H
#define GM_CARD_TABLEFILE_H

#include "gm/card/card.h"

/* Returns a file with the table as this host's block and the others empty, to free; or NULL. */
char *tablefile_text(const struct card *card);
/* Reads a whole file, and returns this host's first route to each host, to free; or NULL if the
 * file has any fault, or no such route. */
struct gmroute_entry *tablefile_read(const struct card *card, const char *path, size_t *count);

#endif
