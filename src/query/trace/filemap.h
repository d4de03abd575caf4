/* What one unit's compiler is to find under each name that it asks for.
 *
 * It starts as the record has it. For the tree as it is now, the names that have changed are looked
 * at again. An edit or a what-if may then lead the compiler to names that the record lacks. Those
 * are the extras: they are looked for among the files that the build made, and then in the tree. */
#ifndef TRACE_FILEMAP_H
#define TRACE_FILEMAP_H

#include "base/map.h"
#include "query/trace/part.h"
#include "query/trace/survey.h"

struct filemap {
    const struct unit *unit;
    const struct premise *premise;
    bool as_recorded;
    bool is_altered;   /* its inputs or its command are not the record's */
    bool is_replaced;  /* its compiler is not the record's */
    struct digest key; /* of the command and of all but the extras */
    struct map names;  /* from a name as the compiler spells it to a place in items */
    /* Of each, only these count: kind, version, a folder's resolved name, a program's digest, and
     * is_made, which tells that the name does not lead to just that on the disk. */
    struct lookup *items;
    struct map extras; /* their names */
    const char *lost;  /* one that the build writes and the record does not have; or NULL */
    bool is_whole;     /* a stored trace needs only the files, so the rest is put off */
};

/* Makes a unit's filemap. */
void filemap_open(struct filemap *filemap, const struct unit *unit, const struct premise *premise,
                  bool as_recorded);
/* Adds the names that are no files. A compiler can be run only in a whole filemap. */
void filemap_make_whole(struct filemap *filemap);
/* Returns what is under a name, or NULL if that is not known yet. It holds until one is added. */
const struct lookup *filemap_find(const struct filemap *filemap, const char *name);
/* Looks under a name, as closely as a compiler that found that kind did, and adds an extra. */
const struct lookup *filemap_look(struct filemap *filemap, const char *name, enum lookup_kind kind);
/* Returns a digest that differs whenever what was found does. */
struct digest filemap_digest(const struct lookup *found);
/* Returns the unit's source as its command spells it. */
const char *filemap_source(const struct filemap *filemap);
/* Appends the words that the premise and the selection add to the command. */
void filemap_add_words(const struct filemap *filemap, struct strvec *words);
/* Frees a filemap. */
void filemap_close(struct filemap *filemap);

#endif
