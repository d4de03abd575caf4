/* Finds the user's files in a text that a recipe has put together. U-Boot's device trees are
 * preprocessed as in
 *
 *     (cat board.dts; echo '#include "extra.dtsi"') >tmp; cc -E tmp
 *
 * Here board.dts is named by a command of the line, and all of it is in tmp. */
#ifndef SHIM_ORIGIN_H
#define SHIM_ORIGIN_H

#include "base/buf.h"
#include "inject/shim/shim.h"

struct origin {
    const char *file; /* from the current folder, if the text is one file and no more */
    struct buf text;  /* otherwise the text with an #include in place of each file; or empty */
};

/* Looks for the files that the line has named, and for other, which may be NULL. The #includes are
 * written for a file in folder. */
struct origin origin_find(const struct shim *shim, const struct buf *text, const char *other,
                          const char *folder);

#endif
