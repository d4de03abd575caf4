/* A file that git does not track may hide a change, as .config hides one to the defconfig that it
 * was copied from. Nothing tells what such a file was made from. So if a board goes by one, and the
 * patch changes a file that is no source, header or input of a link, its verdict is in doubt. */
#ifndef COMPARE_HIDDEN_H
#define COMPARE_HIDDEN_H

#include "query/compare/sides.h"

/* Gives that doubt to each such match that is neither new nor in doubt. folder is for git's use. */
void hidden_doubt(struct match *matches, size_t count, const struct strvec *excluded,
                  const char *folder);

#endif
