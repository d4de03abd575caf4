/* Does a configuration's recorded run again, as a gmpp command of its own. A record's request is
 * the folder where the command was typed, named from the tree, and then its words:
 *
 *     ..   run   --compile   --   firmware   DEBUG=1
 *
 * Each option is one word. Those that say where to read and write are left out. */
#ifndef RUN_REPEAT_H
#define RUN_REPEAT_H

#include "record/config.h"
#include "run/request.h"

struct repeat {
    const char *out;         /* the output folder to write; the configuration keeps its name */
    const char *revision;    /* the git revision to build at the tree's path; NULL: the tree now */
    const struct jobs *jobs; /* whose slots the run shares */
    bool explains, verbose;  /* as for the run; if verbose, its messages are shown, not returned */
};

/* How a run ended. {0} is a success with nothing to say. */
struct outcome {
    int status;
    char *tally;    /* such as "12 units of 2 targets"; empty if nothing was written */
    char *messages; /* whole lines */
};

/* A run that is under way. */
struct running {
    pid_t pid;           /* -1 if it could not be started */
    int tally, messages; /* sinks; the second is 0 if they are shown */
    char *refusal;       /* why not */
};

/* Sets config's request to what repeats this one. Its tree must be set. */
void repeat_record(const struct request *request, struct config *config);
/* Runs config's request. Only its name, tree and request need be set; with no environment, the run
 * gets ours. */
struct outcome repeat_run(const struct config *config, const struct repeat *how);
/* The same in two halves. */
struct running repeat_start(const struct config *config, const struct repeat *how);
struct outcome repeat_finish(struct running running);
/* The same, for a caller that wants only the results. Returns NULL if they are complete. Otherwise
 * returns what the run said, to free; if it made any unit, they are in out all the same. config's
 * own record stays as it is unless out is its output folder. May be called under jobs_each. */
char *repeat_config(const struct config *config, const struct repeat *how);

#endif
