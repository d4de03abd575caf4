/* What one run of a compiler looked for and found, as the build's files were at that moment. */
#ifndef SHIM_FINDINGS_H
#define SHIM_FINDINGS_H

#include "journal/entry.h"
#include "store/config.h"
#include "watch/watch.h"

struct finding {
    enum lookup_kind kind;
    char *name;               /* as the compiler spelt it */
    char *located, *resolved; /* as by path_locate and path_resolve; NULL under /usr */
    int64_t size, mtime;      /* a read file's; -1 for the size of one that changed meanwhile */
    bool system;              /* it was entered as a system header */
    bool is_new;              /* the build has changed the file, so the stage keeps a copy */
    struct digest digest;     /* of that copy */
    uint64_t hash;
};

struct findings {
    struct finding *items;
    size_t count;
    uint32_t *reads; /* indices of the source, and of each file that the text entered */
    size_t read_count;
};

/* Makes findings of a unit's sightings, and of the files that the line markers in a text name. */
struct findings findings_collect(const struct unit *unit, const struct sightings *sightings,
                                 const struct buf *marked);
/* Makes findings of a recorded unit's lookups. They are not located, but have all their digests. */
struct findings findings_recall(const struct unit *unit);
/* Follows the links in their names, which start from directory. With a session, also keeps a copy
 * of each file that the build has changed; fatal if that cannot be written. */
void findings_locate(struct findings *findings, const char *directory, struct session *session);
/* Returns the digest that a file of the build's would be kept under; {0} if it is no file. */
struct digest findings_digest(const struct session *session, const char *path);
/* Returns the first finding, outside /usr, that the build's files no longer bear out, or NULL. */
const struct finding *findings_change(const struct findings *findings, const char *directory,
                                      const struct session *session);
/* Adds them to an entry. */
void findings_put(const struct findings *findings, struct entry *entry);
/* Takes them from an entry. */
struct findings findings_take(struct entry *entry);
/* Frees them. */
void findings_free(struct findings *findings);

#endif
