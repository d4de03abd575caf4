/* A unit's directives in the order of reading, with the dead ones too, and with those of the
 * project's headers that lie behind a dead #include. System headers are not in it. */
#ifndef HOW_OUTLINE_H
#define HOW_OUTLINE_H

#include "lang/syntax/clause.h"
#include "query/trace/trace.h"

/* Stands for no node. */
#define OUTLINE_NONE UINT32_MAX

/* One reading of a file, real or possible. */
struct sheet {
    const char *path, *name; /* as in struct file and struct inclusion */
    const struct source *source;
    uint32_t branch; /* the node of the branch that holds its #include */
    uint32_t first;  /* the index of its first node */
};

struct node {
    enum node_kind {
        NODE_BRANCH,  /* #if, #elif or #else */
        NODE_CHANGE,  /* #define or #undef */
        NODE_INCLUDE, /* of a header that is not in the outline */
        NODE_ERROR
    } kind;
    uint32_t sheet;
    const struct directive *directive;
    uint32_t parent;   /* the branch that holds it, in its own file or around the #include */
    uint32_t previous; /* the branch before it in its conditional, or the name's previous change */
    uint32_t moment;   /* in the trace */
    bool was_live;     /* in the trace; a branch was taken */
    bool is_guard;     /* the branch of an include guard */
    /* Made on first need: */
    struct token *tokens;
    struct clause *clause;
    struct macro *macro;
};

struct outline {
    const struct trace *trace;
    struct sheet *sheets;
    uint32_t sheet_count;
    struct node *nodes;
    uint32_t node_count;
    struct map changes;  /* from a name to a uint32_t: the node of its last change */
    struct strvec texts; /* those of the nodes' macros */
};

/* What must come of one branch's test for some text to be live. */
struct need {
    uint32_t node;
    bool holds;
};

struct needs {
    struct need *items; /* in the order in which the compiler would meet them */
    size_t count;
};

/* Makes the outline of a trace, which must outlast it. */
void outline_open(struct outline *outline, const struct trace *trace);
/* Returns the node that a directive, which may be NULL, has in a sheet; or OUTLINE_NONE. */
uint32_t outline_node_of(const struct outline *outline, uint32_t sheet,
                         const struct directive *directive);
/* Returns what it takes to enter a branch, or OUTLINE_NONE. The items are to be freed. */
struct needs outline_needs(const struct outline *outline, uint32_t branch);
/* Returns the last change of a name before a node, or OUTLINE_NONE. */
uint32_t outline_change_before(const struct outline *outline, const char *name, uint32_t node);
/* Returns the test of an #if or #elif. */
const struct clause *outline_clause(struct outline *outline, uint32_t node);
/* Returns what a #define or an #undef makes of its name. */
const struct macro *outline_macro(struct outline *outline, uint32_t node);
/* Returns what a name means before the unit's first line, or NULL. */
const struct macro *outline_initial(const struct outline *outline, const char *name);
/* Returns a node as "FILE:LINE: #directive", to free. */
char *outline_text(const struct outline *outline, uint32_t node);
/* Frees an outline. */
void outline_close(struct outline *outline);

#endif
