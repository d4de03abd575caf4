/* Guesses, without the compiler, which branches a unit would take after some changes.
 *
 * It works backwards and on demand. To learn what X is at some #if, it goes back through the
 * #defines of X until one is live, which may take the tests around that #define, and so on. What
 * the system headers did is taken to stay as it was. */
#ifndef HOW_GUESS_H
#define HOW_GUESS_H

#include "lang/value/condition.h"
#include "query/how/outline.h"

/* What a change costs. The search looks for the least sum. */
enum cost {
    COST_SWITCH = 1,    /* a flag for a macro that the project leaves to its user */
    COST_SETTING = 4,   /* an edit of a plain #define that stands under no condition */
    COST_INTERNAL = 6,  /* a flag for a macro that the project defines under some condition */
    COST_COMPILERS = 7, /* a flag for one of the compiler's own macros */
    COST_SURGERY = 10   /* any other edit */
};

/* A flag, or an edit of one #define or #undef. */
struct change {
    char *name;
    struct macro macro; /* the name's new meaning */
    uint32_t node;      /* what is edited; OUTLINE_NONE for a flag */
    enum cost cost;
    bool has_value; /* some test needs the body, and not only that the name is defined */
};

enum { GUESS_MOST_CHANGES = 32 };

struct changes {
    const struct change *items[GUESS_MOST_CHANGES];
    size_t count;
};

/* How far a test is from an outcome: the number of its parts that would have to turn, times
 * GUESS_MISS, plus one for each part that only the compiler can tell, such as __has_include. */
enum { GUESS_MISS = 1024 };

struct guess {
    struct outline *outline;
    struct value_target target;
    struct changes changes;
    unsigned char *known; /* for each node, what has been found under these changes */
    unsigned depth;
    size_t effort; /* the steps of all expansions so far */
};

/* Where a name has its meaning from, at some node. */
struct meaning {
    const struct macro *macro; /* NULL if it never was defined */
    uint32_t node;             /* the live change; OUTLINE_NONE if it is not the project's */
    uint32_t floor;            /* the changes of the name from this node on could alter it */
    bool is_system;            /* a system header has the last word */
};

/* A place from which names are looked up. */
struct viewpoint {
    struct guess *guess;
    uint32_t node;
    const struct macro *trial; /* if set, it is what its name means */
};

/* Starts with no changes. */
void guess_open(struct guess *guess, struct outline *outline);
/* Guesses for other changes from now on. */
void guess_suppose(struct guess *guess, const struct changes *changes);
/* Takes some needs as met, whatever their tests give, until the changes are set again. */
void guess_grant(struct guess *guess, const struct needs *needs);
/* Tells whether a branch is entered; true for OUTLINE_NONE. */
bool guess_enters(struct guess *guess, uint32_t branch);
/* Returns what a name means just before a node. */
struct meaning guess_meaning(struct guess *guess, const char *name, uint32_t node);
/* Returns the scope in which a test is expanded. The viewpoint must outlast it. */
struct macro_scope guess_scope(struct viewpoint *viewpoint);
/* Returns whether a single test holds. */
enum truth guess_truth(struct viewpoint viewpoint, const struct clause *test);
/* Returns how far a clause of a branch's condition is from holding, or from failing. */
unsigned guess_distance(struct guess *guess, struct need need, const struct clause *clause);
/* Frees a guess. */
void guess_close(struct guess *guess);

#endif
