/* What a build read to decide its commands and its generated files, and whether that has changed.
 *
 * A tree changes all day in ways that no build heeds. So a listing passes over what the build
 * itself makes, which a real build will put into the tree one day, and over gmpp's own results.
 * Unless its pattern asks for them, it also passes over litter: what editors and compilers leave.
 */
#ifndef RECORD_INPUTS_H
#define RECORD_INPUTS_H

#include "base/map.h"
#include "record/config.h"

/* Paths are absolute. Names are as config_short_path gives them, and sorted. */
enum input_kind {
    INPUT_FILE,      /* it had that digest */
    INPUT_DEFAULT,   /* it was absent, so the build made it, with that digest; either will do */
    INPUT_ABSENT,    /* nothing was there */
    INPUT_PRESENT,   /* something was, and nobody read it; the digest is stamp_shape's */
    INPUT_LISTING,   /* the path is a glob, which matched the names */
    INPUT_SEARCHED,  /* the same, in a folder where make looks for prerequisites. Only a new name
                      * that could take the place of a known file is a change. */
    INPUT_CHECKOUT,  /* git was asked what has been edited. The digest is repository_dirty's, and
                      * the one name is repository_edits', which only an update goes by. */
    INPUT_WRITTEN,   /* the names are the files that the build wrote. It comes last. */
    INPUT_GENERATED, /* as INPUT_DEFAULT, for a file that units read. Answers go by the build's. */
    INPUT_IDLE,      /* make included it, and it was absent or had no say; see depfile.h */
    INPUT_SIZE,      /* it had the stamp's size */
    INPUT_TIME,      /* it had the stamp's mtime */
    INPUT_REF,       /* the digest is repository_ref's */
    INPUT_TRACKED,   /* the digest is repository_tracked's */
    INPUT_PATTERNS,  /* the names are the makefiles' pattern rules, less their folders, as in
                      * "%.o/%_fast.c" for `obj/%.o: src/%_fast.c`. They serve INPUT_SEARCHED. */
    INPUT_SKIPPED,   /* the digest is newcomers_skipped's, of what git tracks. The names are files
                      * that make has recipes for, besides those that the build wrote. */
};

/* Tells whether a file is where a build tool notes what it has done, so as not to do it again. */
bool inputs_is_tools_note(const char *path);
/* Tells whether a file is named as an object is, and is no assembly that someone wrote. */
bool inputs_is_compiled(const char *path);
/* Tells whether a listing of a whole folder leaves a file out, as a by-product or a backup. */
bool inputs_is_litter(const char *path);
/* Tells whether a configure step that finds that file takes its options from it. */
bool inputs_is_option_cache(const char *path);
/* Returns the digest that an input of one of the kinds without contents would have now. */
struct digest inputs_digest(const struct config *config, const struct input *input);
/* Tells whether an absolute path is an output folder, or is in one that lies in the tree. */
bool inputs_is_result(const struct config *config, const char *path);
/* Returns a glob, to free, for pattern in folder, which is NULL if the pattern is absolute. */
char *inputs_glob(const char *folder, const char *pattern);
/* Appends the paths that a glob matches, less litter and notes. */
void inputs_list(const char *pattern, struct strvec *paths);
/* Returns, to free, the path or the few words that tell what has changed of an input; or NULL. */
char *inputs_change(const struct config *config, const struct input *input);
/* Returns a file that the run made anew and differently, and that git tracks by now; or NULL. */
const char *inputs_newly_tracked(const struct config *config);
/* Returns why only a new run can tell that it would give the same record, to free; or NULL. */
char *inputs_reason_to_repeat(const struct config *config);
/* Tells whether the build wrote the file at a resolved path, so that the tree's is not the one that
 * a compiler would find. */
bool inputs_was_written(const struct config *config, const char *path);
/* Returns the short paths of all such files, sorted. */
const struct strvec *inputs_written(const struct config *config);
/* Adds all such paths to a set. */
void inputs_add_written(const struct config *config, struct map *paths);

#endif
