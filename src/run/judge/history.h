/* The journal, read back into memory. Paths are still those that the build saw. A time is
 * a count of entries. */
#ifndef JUDGE_HISTORY_H
#define JUDGE_HISTORY_H

#include "inject/journal/captured.h"
#include "run/judge/graph.h"
#include "run/judge/rules.h"
#include "run/judge/tables.h"

/* A compile that was preprocessed. Its reads and spans are indices into the history's tables. */
struct candidate {
    struct captured captured;
    int64_t line;
    size_t time;
    unsigned marks;         /* those of the products that it was compiled into */
    bool compiled;          /* there is such a product */
    struct candidate *unit; /* set by units_decide: itself, the one that it repeats, or NULL */
};

/* Any entry but a unit's or a step's. */
struct note {
    enum entry_kind kind;
    int64_t line;
    char *first, *second, *third;
    size_t time;
    struct product *product; /* what was then at a path that was read or asked after; or NULL */
};

struct history {
    struct session *session;
    FILE *journal;
    off_t place; /* of the next entry */
    size_t time;
    struct map candidates; /* from an id, oldest first */
    struct captured
        *failures; /* the compiles that are surely units, and could not be preprocessed */
    size_t failure_count;
    struct tables tables;
    const struct file *files; /* those of the tables */
    size_t file_count;
    struct note *notes;
    size_t note_count;
    struct graph graph;
    struct rules rules;
};

/* Reads what the journal has gained since the last call. history starts with only its session. */
void history_follow(struct history *history);
/* The same once the build has ended, when it also reads the rules of its makes. */
void history_update(struct history *history);
/* Returns the path of a file that a compiler read and that has since changed, or that one missed
 * and that has since come; or NULL. failed says that the build or a unit did. */
const char *history_changed_lookup(const struct history *history, bool failed);
/* A line's or a step's number, as a map's key. */
struct number_key {
    char text[24];
};
struct number_key history_key(int64_t number);
/* Returns the file that a note tells of being written, or NULL. */
const char *history_written(const struct note *note);
/* Maps each path whose contents a recipe put there to NULL, and each hard link to its original. */
struct map history_filled(const struct history *history);
/* Returns the path or the pattern of an ENTRY_LOOKED, absolute and otherwise as spelt; to free. */
char *history_looked_at(const struct note *note);
/* Returns the first note of a kind, or NULL. */
const struct note *history_find(const struct history *history, enum entry_kind kind);

#endif
