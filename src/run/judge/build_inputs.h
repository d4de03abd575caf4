/* Turns what the build looked at into a configuration's inputs. That takes two steps, since only
 * the sandbox shows what the build made, and only the user's tree what was there before. */
#ifndef JUDGE_BUILD_INPUTS_H
#define JUDGE_BUILD_INPUTS_H

#include "inject/wire/look.h"
#include "run/judge/history.h"

/* One look that has a say. Paths are the user's, whatever the sandbox is. */
struct seen {
    enum look look;
    char *path;           /* as it was spelt; for a listing, a glob */
    char *resolved;       /* in the sandbox */
    bool is_touched;      /* the build wrote it, made it or removed it */
    bool is_template;     /* as in struct rule, so another file there would be the user's */
    struct digest digest; /* of what the build made there, if make or a unit read that */
    struct strvec made;   /* for a listing: the matches that are the build's work */
};

/* {0} is an empty one. */
struct build_inputs {
    struct map seen;        /* from a kind of look and a path, to a struct seen */
    struct map steering;    /* the sandbox's paths of the products that have a say */
    struct strvec written;  /* by the build; the user's paths */
    struct strvec patterns; /* the names of an INPUT_PATTERNS */
    struct strvec targets;  /* the user's paths of the other files that make has recipes for */
    struct map unexplained; /* the user's paths of new files that nobody was seen to write */
    int64_t start;          /* a file that changed later did so during the run; 0 if in place */
};

/* Gathers the looks of a judged history, while the build's files are still there. */
void build_inputs_gather(struct build_inputs *inputs, const struct history *history);
/* Adds one of the user's files that has a say, though no recipe was seen to read it. */
void build_inputs_add_file(struct build_inputs *inputs, const char *path);
/* Tells of a file that the build used, and was not seen to write. If it is new, the user may have
 * just saved it, which shows through an overlay. */
void build_inputs_doubt(struct build_inputs *inputs, const struct session *session,
                        const char *path);
/* Outside the sandbox, sets the inputs of a configuration that has its units. */
void build_inputs_settle(const struct build_inputs *inputs, struct config *config);

#endif
