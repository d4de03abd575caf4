/* The units of an output folder that a command was asked about. */
#ifndef RECORD_SELECTION_H
#define RECORD_SELECTION_H

#include "record/config.h"

/* What the user asked for. An empty list asks for all. */
struct choice {
    const char *out;
    struct strvec configs; /* names or globs */
    struct strvec targets; /* paths, unambiguous tails of paths, or globs of either */
    struct strvec what_if; /* words to add to each command: -DNAME, -DNAME=VALUE and -UNAME */
    bool as_recorded;      /* the tree is not looked at */
    bool takes_failed;     /* units that failed to preprocess are wanted too */
    bool ignores_build;    /* the caller repeats the build, so its inputs need no check */
};

struct selection {
    char *out;               /* the output folder, absolute */
    struct config **configs; /* "default" first, then by name; only those with a selected unit */
    size_t config_count;
    const struct unit **units; /* by configuration, in each one's order */
    size_t unit_count;
    struct strvec targets;  /* the full names of the targets asked for; empty if none was */
    struct strvec what_if;  /* as in the choice */
    bool as_recorded;       /* likewise; a configuration's own is also set if its tree is gone */
    bool is_outdated;       /* a makefile or another input of the build has changed since */
    struct strvec warnings; /* for the user: incomplete runs, changed inputs */
};

/* Returns the nearest folder of that name that holds results, here or above, as git finds .git;
 * name itself if there is none. */
const char *selection_find_folder(const char *name);
/* Loads the chosen part of an output folder. Runs may replace the records meanwhile: these stay
 * whole until load_release or exit. Returns NULL, or a message to free. */
char *selection_load(struct selection *selection, const struct choice *choice);

#endif
