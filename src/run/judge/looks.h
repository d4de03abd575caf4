/* Turns what the build looked at into a configuration's inputs. That takes two steps, since only
 * the sandbox shows what the build made, and only the user's tree what was there before. */
#ifndef JUDGE_LOOKS_H
#define JUDGE_LOOKS_H

#include "run/judge/history.h"

/* {0} is an empty one. */
struct looks {
    struct map seen;       /* from a kind of look and a path, to what the sandbox showed */
    struct strvec written; /* by the build; the user's paths */
    int64_t start;         /* a file that changed later did so during the run; 0 if in place */
};

/* Gathers the looks of a judged history, while the build's files are still there. */
void looks_gather(struct looks *looks, const struct history *history);
/* Adds a file that gmpp itself read for the commands. */
void looks_add_file(struct looks *looks, const char *path);
/* Outside the sandbox, sets the inputs of a configuration that has its units. */
void looks_settle(const struct looks *looks, struct config *config);

#endif
