/* The texts in which a name is sought: the project's files, whatever else the units read of the
 * project, and what the build read to decide its commands. */
#ifndef QUERY_TEXTS_H
#define QUERY_TEXTS_H

#include "lang/syntax/source.h"
#include "record/selection.h"

struct text {
    const char *path, *name; /* absolute, and as names_of gives it */
    const struct config *config;
    const struct file *file; /* the record's, if some unit of config read it; or NULL */
    bool is_code;
};

struct texts {
    struct text *items; /* by path. A file that the build wrote is there once for each version. */
    size_t count;
};

/* Lists them. If the selection is as recorded, they are only those that the record holds. */
struct texts texts_list(const struct selection *selection);
/* Replaces bytes with one's contents; false if it cannot be read, or is no text. */
bool texts_read(const struct text *text, struct buf *bytes);
/* Tells whether one is for an assembler, by its suffix. */
bool texts_is_assembly(const struct text *text);
/* Scans those contents, which it takes over, in the dialect that the suffix implies. */
struct source *texts_scan(const struct text *text, struct buf *bytes);
/* Tells whether some bytes may hold a name that fits a glob. It is quick, and errs towards yes. */
bool texts_may_hold(const char *bytes, size_t length, const char *glob);
/* Returns the next place in a text, from `at` on, where a word stands alone or after -D; or NULL.
 */
const char *texts_find_word(const char *text, const char *at, const char *word);
/* Tells whether there is such a place. */
bool texts_has_word(const char *text, const char *word);
/* Tells whether a byte can be part of a name. */
bool texts_is_name_byte(char byte);

#endif
