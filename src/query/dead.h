/* The lines of the project's files that no unit compiles. */
#ifndef QUERY_DEAD_H
#define QUERY_DEAD_H

#include "query/variants.h"
#include "record/selection.h"

struct dead_range {
    const struct variant *variant; /* the first with the contents that the lines are in */
    uint32_t first, last;
    char *condition; /* such as "#if X", or "#else of #ifdef X" */
};

struct dead_ranges {
    struct dead_range *items;
    size_t count;
};

/* A range, with its file. Its strings last until exit. */
struct dead_finding {
    const char *name, *path;
    const char *generated_in; /* the configuration whose build made the file, or NULL */
    uint32_t first, last;
    const char *condition; /* NULL if no unit reads the file; the lines are then 1 and 1 */
};

struct dead_findings {
    struct dead_finding *items; /* by name, then by line */
    size_t count;
    bool is_complete; /* every unit answered; if not, the files that those read are left out */
};

/* Finds the dead lines of the files that some units read. only and system_file are as in struct
 * variant_table and struct survey. */
struct dead_findings dead_find(const struct unit *const *units, size_t unit_count, const char *only,
                               const char *system_file);
/* Finds the project's sources and headers that no selected unit reads. */
struct dead_findings dead_find_unread(const struct selection *selection);
/* Tells whether two sources have the same bytes. Two languages may find other directives in them.
 */
bool dead_same_contents(const struct source *a, const struct source *b);
/* Returns, for each line of one version of a file, whether some variant took a branch that opens
 * there; to free. */
bool *dead_taken_lines(const struct file_variants *file, const struct source *source);
/* Returns the outermost branches of a file that no variant took, less the empty ones. */
struct dead_ranges dead_ranges(const struct file_variants *file);
/* Frees a list. */
void dead_free(struct dead_ranges *ranges);

#endif
