/* Puts ${NAME} in the place of values in a text. Each map is from a value to its name. */
#ifndef RUN_CONCEAL_H
#define RUN_CONCEAL_H

#include "base/buf.h"
#include "base/map.h"

/* A shorter value may be part of a word by chance, so it counts only where it stands alone. */
enum { CONCEAL_TELLING_BYTES = 8 };

/* Returns the first place between start and end at which a text holds a value, or NULL. */
const char *conceal_find(const char *text, const char *start, const char *end, const char *value);
/* Replaces the values in a text, and tells whether it had any. */
bool conceal_text(const struct map *secrets, struct buf *text);
/* Replaces them in each item of a list. */
void conceal_list(const struct map *secrets, const struct strvec *list);

#endif
