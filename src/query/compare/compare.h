/* Compares units with units. The verdict on a pair comes from all of the compiler's tokens. What is
 * shown for it comes from the readable views of the files, whose texts are gathered here; see
 * compare/changes.h. */
#ifndef COMPARE_COMPARE_H
#define COMPARE_COMPARE_H

#include "query/compare/sides.h"
#include "query/variants.h"

/* One tracing of one unit of a pair. */
struct slot {
    size_t pair;
    int side;
};

struct comparison {
    /* What is asked: */
    struct match *matches;
    size_t match_count;
    enum view view;             /* expanded or active */
    bool by_tokens;             /* comments, spacing and the value of __LINE__ do not count */
    bool heeds_lines;           /* with by_tokens, the value of __LINE__ counts after all */
    bool stops_early;           /* a match is left once it is seen to differ */
    bool is_patch;              /* the sides are before and after */
    struct strvec excluded;     /* globs of files whose changes are none */
    const char *system_file;    /* as in struct survey */
    struct variant_table table; /* its settings apply; with `only`, no other file counts */
    /* What is found: */
    struct unit_pairs pairs;
    struct slot *slots; /* the table's units. A pair names those that count. */
    size_t slot_count;
    struct map system_texts; /* from a system header's name to a struct editions for each side */
    bool relocates;          /* the sides are in different trees, whose paths are no difference */
};

/* Pairs the units, traces those whose command or inputs differ, and gives each pair a verdict. */
void compare_run(struct comparison *comparison);
/* Adds to the table the second units of the untouched pairs that read one of the named files. */
void compare_add_readers(struct comparison *comparison, const struct map *names);

#endif
