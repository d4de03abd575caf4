/* What one run of a compiler looked for and found, as the build's files were at that moment. */
#ifndef JOURNAL_FINDINGS_H
#define JOURNAL_FINDINGS_H

#include "inject/journal/entry.h"
#include "record/config.h"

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

/* Adds them to an entry. */
void findings_put(const struct findings *findings, struct entry *entry);
/* Takes them from an entry. */
struct findings findings_take(struct entry *entry);
/* Frees them. */
void findings_free(struct findings *findings);

#endif
