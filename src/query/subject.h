/* The file that a user asks about, and the selected units that read it. */
#ifndef QUERY_SUBJECT_H
#define QUERY_SUBJECT_H

#include "record/selection.h"

struct subject {
    char *name;              /* its short path */
    const char *path;        /* absolute */
    const char *system_file; /* its path, if it is not the project's; for struct survey */
    const struct unit **units;
    size_t *indices; /* of each of those in the selection */
    size_t unit_count;
    bool is_unknown; /* after an error: no file fits, rather than several */
};

/* Finds a file by its path or any unambiguous tail of it; the project's own files come first.
 * A unit that has changed counts by what it reads now. Returns NULL or, unless there is just one
 * such file, a message to free that has the choices or the near matches. */
char *subject_find(struct subject *subject, const struct selection *selection, const char *wanted);

#endif
