/* The versions of files that units read: those of the record, and those met since. */
#ifndef TRACE_VERSIONS_H
#define TRACE_VERSIONS_H

#include "lang/syntax/source.h"
#include "record/config.h"

/* What a file's text has that calls for more than the usual marks. */
enum {
    TRAIT_PUSHES = 1,       /* #pragma push_macro or pop_macro */
    TRAIT_HIDES_PUSHES = 2, /* those words elsewhere, perhaps for _Pragma */
    TRAIT_PRAGMA = 4,       /* _Pragma */
    TRAIT_DATED = 8         /* __DATE__, __TIME__ or __TIMESTAMP__ */
};

/* Returns the folder that holds the project: the checkout, or else the tree. */
const char *versions_top(const struct config *config);
/* Tells whether a file is the project's: in the tree, made by the build, or not installed. */
bool versions_is_own(const struct config *config, const struct file *file);
/* Returns the version of a path that has these contents, which it takes over. It is the record's
 * if that has one. Otherwise it is made from model, and lasts until exit. */
struct file *versions_version(const struct config *config, const struct file *model,
                              struct buf *contents);
/* Returns the version that a path has now, or NULL. It is read once, so all units see the same. */
struct file *versions_now(const struct config *config, const char *path);
/* Returns some version that the record has of a path, or NULL. */
struct file *versions_find(const struct config *config, const char *path);
/* Tells whether the record has a file below a folder; with only_made, one that the build made. */
bool versions_has_folder(const struct config *config, const char *folder, bool only_made);
/* Appends a version's bytes. Returns NULL, or a message to free. */
char *versions_read(const struct config *config, const struct file *file, struct buf *bytes);
/* Returns a version's traits; none if it cannot be read. */
unsigned versions_traits(const struct config *config, const struct file *file);
/* Sets *source to a version as a unit reads it, which lasts until exit. Equal texts with equal
 * directives are one source. is_guess tells that the dialect may not be the unit's.
 * Returns NULL, or a message to free. */
char *versions_scan(const struct unit *unit, const struct file *file, struct dialect dialect,
                    bool is_guess, const struct source **source);
/* Returns the source of what a path of the record holds now or, if the configuration was selected
 * as recorded, held then. NULL if it cannot be read. */
const struct source *versions_source(const struct config *config, const struct file *file,
                                     struct dialect dialect);

#endif
