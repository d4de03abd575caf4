/* The files that stand in for a filemap's when its compiler runs: marked copies of those that are
 * traced, and plain ones of those that the disk no longer has. Units share them. */
#ifndef TRACE_COPIES_H
#define TRACE_COPIES_H

#include "inject/watch/watch.h"
#include "query/trace/filemap.h"
#include "query/trace/instrument.h"

/* How one of a unit's files is marked. */
struct lesson {
    const struct file *file;
    bool is_traced;
    uint32_t *numbers; /* as in struct marking */
    struct patch *patches;
    size_t patch_count;
};

/* What is known so far of how to mark a unit's files. {0} marks none. */
struct plan {
    struct map lessons; /* by path, for each file that the compiler enters */
    struct dialect dialect;
    bool is_guess;   /* the dialect is */
    unsigned traits; /* of all those files together */
};

/* The disguises for one run. */
struct copies {
    struct disguise *disguises;
    size_t count;
    struct strvec names; /* holds their names */
};

/* Returns a file's lesson, adding one if it is new. */
struct lesson *copies_lesson(struct plan *plan, const struct config *config,
                             const struct file *file);
/* Tells whether the plan gives the compiler a marked copy of a file. */
bool copies_is_marked(const struct plan *plan, const struct config *config,
                      const struct lesson *lesson);
/* Takes a lesson's patches away. Their texts are its own. */
void copies_drop_patches(struct lesson *lesson);
/* Frees a plan. */
void copies_free_plan(struct plan *plan);
/* Makes the copies for a whole filemap. Returns NULL, or a message to free. */
char *copies_make(struct copies *copies, const struct filemap *filemap, const struct plan *plan);
/* Returns the name of the header that goes before a unit's source; NULL, with errno, on failure. */
const char *copies_probe(const struct unit *unit);
/* Frees the disguises. The files stay until scratch_close. */
void copies_free(struct copies *copies);

#endif
