/* No trace holds a header that lies behind a dead #include. This finds it as the compiler would. */
#ifndef WHY_HEADERS_H
#define WHY_HEADERS_H

#include "lang/syntax/source.h"
#include "record/config.h"

/* Where a unit's compiler looks for headers. */
struct header_search {
    const struct config *config;
    struct strvec quoted, folders; /* absolute; the first are only for names in quotes */
};

/* Returns the file at an absolute path, even if no unit read it; or NULL. It is as it is now,
 * unless the build made it or the configuration was selected as recorded. */
const struct file *header_at(const struct config *config, const char *path);
/* Reads the folders from a unit's options. */
void header_open_search(struct header_search *search, const struct unit *unit);
/* Returns the header that an #include in the file at a path names; NULL if a macro gives the name,
 * or it is not in those folders. */
const struct file *header_included(const struct header_search *search, const char *path,
                                   const struct source *source, const struct directive *include);
/* Frees a search. */
void header_close_search(struct header_search *search);

#endif
