/* The journal, read back into memory. Paths are still those that the build saw. */
#ifndef RECORD_LEDGER_H
#define RECORD_LEDGER_H

#include "record/capture.h"
#include "record/graph.h"

/* A compile that was preprocessed. Its reads are indices into the ledger's files. */
struct candidate {
    struct captured captured;
    unsigned marks;         /* those of the products that it was compiled into */
    bool compiled;          /* there is such a product */
    struct candidate *unit; /* set by verdict_judge: itself, the one that it repeats, or NULL */
};

/* Any entry but a unit's or a step's. */
struct note {
    enum entry_kind kind;
    int64_t line;
    char *first, *second, *third;
};

struct ledger {
    struct session *session;
    FILE *journal;
    struct map candidates; /* from an id, oldest first */
    struct file *files;
    size_t file_count;
    struct note *notes;
    size_t note_count;
    struct graph graph;
    struct map folders, spellings, versions; /* what has been worked out before */
};

/* Reads what the journal has gained since the last call. ledger starts with only its session. */
void ledger_update(struct ledger *ledger);
/* Returns the first note of a kind, or NULL. */
const struct note *ledger_find(const struct ledger *ledger, enum entry_kind kind);

#endif
