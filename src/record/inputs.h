/* What a build read to decide its commands and its generated files, and whether that has changed.
 *
 * A tree changes all day in ways that no build heeds, so a listing passes over two kinds of name.
 * Litter is what editors and compilers leave, and gmpp's own results. Ignored names are those that
 * the build itself makes, which a real build will put into the tree one day. */
#ifndef RECORD_INPUTS_H
#define RECORD_INPUTS_H

#include "record/config.h"

/* Paths are absolute. Names are as config_short_path gives them, and sorted. */
enum input_kind {
    INPUT_FILE,     /* it had that digest */
    INPUT_DEFAULT,  /* it was absent, so the build made it, with that digest; either will do */
    INPUT_ABSENT,   /* nothing was there */
    INPUT_PRESENT,  /* something was, and nobody read it; the digest is stamp_shape's */
    INPUT_LISTING,  /* the path is a glob, which matched the names */
    INPUT_SEARCHED, /* the same, in a folder where make looks for prerequisites. Only a new name
                     * that could take the place of a known file is a change. */
    INPUT_CHECKOUT, /* git was asked what has been edited, which may be anything */
    INPUT_WRITTEN, /* the names are the files that the build wrote, less by-products. It comes last.
                    */
    INPUT_GENERATED, /* as INPUT_DEFAULT, for a file that units read. Answers go by the build's. */
};

/* Tells whether a path is named like an object, a depfile or a build tool's own notes. */
bool inputs_is_by_product(const char *path);
/* Tells whether an absolute path is an output folder, or is in one that lies in the tree. */
bool inputs_is_result(const struct config *config, const char *path);
/* Appends the paths that a glob matches, less the litter. */
void inputs_list(const char *pattern, struct strvec *paths);
/* Returns the path, to free, at which the tree now differs from an input; or NULL. */
char *inputs_change(const struct config *config, const struct input *input);
/* Returns why only a new run can tell that it would give the same record, to free; or NULL. */
char *inputs_reason_to_repeat(const struct config *config);
/* Tells whether the build wrote the file at a resolved path, so that the tree's is not the one that
 * a compiler would find. */
bool inputs_was_written(const struct config *config, const char *path);

#endif
