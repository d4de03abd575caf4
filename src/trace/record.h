/* What a run recorded of a unit: the files that it read, and the text that came of them. */
#ifndef TRACE_RECORD_H
#define TRACE_RECORD_H

#include "base/map.h"
#include "store/config.h"
#include "syntax/source.h"

struct record {
    const struct unit *unit;
    struct dialect dialect;
    struct map names;     /* from each absolute name by which it reached a file, to the file */
    uint64_t fingerprint; /* of its .i */
    bool marked;          /* its .i has line markers, so names holds every spelling */
    bool probes;          /* one of its own files uses __has_include */
};

/* Tells whether a file is the project's: in the tree, made by the build, or not installed. */
bool record_is_own(const struct config *config, const struct file *file);
/* Tells whether all that a unit read is unchanged. Warns once of each file that is not. */
bool record_is_fresh(const struct unit *unit);
/* Returns a file's recorded text, which lasts until exit; NULL, with a warning, if it cannot be
 * had. Equal texts with equal directives are one source. */
const struct source *record_source(const struct config *config, const struct file *file,
                                   struct dialect dialect);
/* Reads a unit's record; false, with a warning, if it is stale or cannot be read. */
bool record_open(struct record *record, const struct unit *unit);
/* Frees what record_open made. */
void record_close(struct record *record);

#endif
