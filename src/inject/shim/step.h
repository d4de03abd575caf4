/* A step is a command that makes one file, its product, and that can be put off. This holds all
 * that is needed to do it later, from any process. The placeholder that stands for the product
 * holds the step's id, which is its place in the journal. */
#ifndef SHIM_STEP_H
#define SHIM_STEP_H

#include "inject/journal/product.h"
#include "inject/shim/shim.h"
#include "inject/wire/rawfile.h"

struct step_input {
    size_t at;     /* the word of argv that names it; 0 if none does by itself */
    char *path;    /* resolved; empty for the object of a source that was linked at once */
    int64_t id;    /* its placeholder's; 0 for a real file */
    int64_t mtime; /* a real file's */
};

struct step {
    enum {
        STEP_COMPILE,
        STEP_TOOL,
        STEP_SIDE /* a second file that its one input's step writes; it has no command */
    } kind;
    const char *output; /* absolute */
    const char *target; /* of the rule that asked for it */
    const char *directory, *program;
    struct strvec argv, env;
    size_t output_at, output_skip; /* the word that names the output, and the bytes before the name;
                                      0 for stdout */
    struct strvec sides; /* other files that it writes, such as a link map, as argv spells them */
    int64_t base;        /* the step whose result it changes; 0 if it starts afresh */
    struct step_input *inputs;
    size_t input_count;
    const char *source;   /* a compile's, absolute */
    int64_t unit;         /* the id of its text */
    int64_t capture;      /* the place of that unit in the journal */
    struct strvec resume; /* the argv, less -o, that compiles that text instead of the source */

    /* These serve while the step is planned, and are not saved. */
    struct product_entry product;
    bool updates;        /* the output is changed, not written afresh */
    bool misses;         /* an object or archive that it names is not there */
    size_t placeholders; /* among its inputs */
    int64_t *captures;   /* of the units that it compiles itself, if it is run at once */
    size_t capture_count;
    struct strvec depfiles; /* likewise */
};

/* Notes an input, named by that word of the step's argv or, for 0, in another way. */
void step_add_input(struct step *step, size_t at, const char *path);
/* Notes that the word at is a source whose compile has been put off as that step. */
void step_add_compiled(struct step *step, size_t at, int64_t id);
/* Takes the output from that word of the step's argv, after skip bytes. */
void step_set_output(struct step *step, size_t at, size_t skip);
/* Saves a step, with the shim's program, folder and environment, and returns its id. */
int64_t step_save(const struct shim *shim, const struct step *step);
/* Reads a step back. */
struct step step_load(const struct shim *shim, int64_t id);
/* Puts a placeholder at each side file of the step with that id. False if one cannot be written. */
bool step_place_sides(const struct shim *shim, const struct step *step, int64_t id);
/* Puts a placeholder at path. False, with a message, if it cannot be written. */
bool step_place(int64_t id, const char *path, bool is_program);

#endif
