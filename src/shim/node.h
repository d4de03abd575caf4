/* A step that has been put off: all that is needed to do it later, from any process. Its
 * placeholder holds its id, which is its place in the journal. */
#ifndef SHIM_NODE_H
#define SHIM_NODE_H

#include "shim/step.h"

/* Ids that lead to no node. Whatever is made from one of these gets the same id. */
enum {
    NODE_FAILED = 1, /* a unit in it could not be preprocessed */
    NODE_UNREAL = 2, /* it takes a tool that cannot run here */
    NODE_FIRST
};

struct node_input {
    size_t at;     /* the word of argv that names it; 0 if none does by itself */
    char *path;    /* resolved; empty for the object of a source that was linked at once */
    int64_t id;    /* its placeholder's; 0 for a real file */
    int64_t mtime; /* a real file's */
};

struct node {
    enum {
        NODE_COMPILE, /* from a unit's saved text */
        NODE_TOOL,
        NODE_SIDE /* a second file that its one input's step writes; it has no command */
    } kind;
    const char *output; /* absolute */
    const char *target; /* of the rule that asked for it */
    const char *directory, *program;
    struct strvec argv, env;
    size_t output_at, output_skip; /* the output is named by that word, after that many bytes */
    int64_t base;                  /* the node whose result it changes; 0 if it starts afresh */
    struct node_input *inputs;
    size_t input_count;
};

/* Saves a node, with the step's program, folder and environment, and returns its id. */
int64_t node_save(const struct step *step, const struct node *node);
/* Reads a node back. */
struct node node_load(const struct step *step, int64_t id);
/* Puts a placeholder at path. False, with a message, if it cannot be written. */
bool node_place(int64_t id, const char *path, bool is_program);

#endif
