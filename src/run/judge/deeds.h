/* Which command made which file, and from what. Paths are those that the build saw, resolved. */
#ifndef JUDGE_DEEDS_H
#define JUDGE_DEEDS_H

#include "run/judge/history.h"

/* One call of a linker, an assembler or their kin; or all else that one recipe line did. */
struct deed {
    bool is_tool;
    enum product_kind kind; /* of a tool's output */
    bool is_wanted;         /* a tool's call is surely no probe */
    bool compiles;          /* it has sources among its words */
    const char *directory, *target;
    struct strvec words, linker; /* as in struct product_entry */
    struct map wrote, took;    /* sets of the build's own files; a renamed one has its last name */
    bool has_code;             /* what it wrote comes from some unit's object */
    const struct deed *feeder; /* a tool's line, if only that tells what the tool read */
    const struct note **looks;
    size_t look_count;
    int64_t line;
};

struct makers {
    struct deed **items; /* oldest first */
    size_t count;
};

struct deeds {
    struct deed **items; /* oldest first */
    size_t count;
    struct map makers;    /* from a path to its struct makers */
    struct map with_code; /* the files that come from some unit's object, and those objects */
    struct map taken;     /* the build's files from which another deed made one */
    struct map steering;  /* those that make or a unit read */
    struct map lines;     /* from a line's number to its deed */
};

/* Goes through the journal of a history that has been judged. */
struct deeds deeds_find(const struct history *history);

#endif
