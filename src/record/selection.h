/* The units of an output folder that a command was asked about. */
#ifndef RECORD_SELECTION_H
#define RECORD_SELECTION_H

#include "base/map.h"
#include "record/config.h"

/* What the user asked for. An empty list asks for all. */
struct choice {
    const char *out;
    struct strvec configs; /* names or globs */
    struct strvec targets; /* paths, their tails, or globs of either; each may follow CONFIG: */
    struct strvec what_if; /* words to add to each command: -DNAME, -DNAME=VALUE and -UNAME */
    bool as_recorded;      /* the tree is not looked at */
    bool takes_failed;     /* units that failed to preprocess are wanted too */
    bool takes_missing;    /* the caller runs the missing boards, so those alone will do */
    bool ignores_build;    /* the caller repeats the build, so its inputs need no check */
};

struct selection {
    char *out;               /* the output folder, absolute */
    struct config **configs; /* "default" first, then by name; only those with a selected unit */
    size_t config_count;
    const struct unit **units; /* by configuration, in each one's order */
    size_t unit_count;
    struct strvec targets;   /* the full names of the targets asked for; empty if none was */
    struct map own_targets;  /* the same for each configuration; see selection_targets */
    struct strvec what_if;   /* as in the choice */
    bool as_recorded;        /* likewise; a configuration's own is also set if its tree is gone */
    struct config **missing; /* a sweep's chosen boards that have no record; see roster.h */
    size_t missing_count;
    struct strvec retired; /* the names of boards that are left out, since they left the list */
    char *list_fault;      /* why a sweep's list cannot be read, or NULL */
    /* Messages for the user: */
    struct strvec stale;    /* inputs of the build have changed, so any answer may be wrong */
    struct strvec gaps;     /* boards are missing, so an answer about all of them may be */
    struct strvec warnings; /* those two kinds, and any others */
};

/* Returns the nearest folder of that name that holds results, here or above, as git finds .git;
 * name itself if there is none. */
const char *selection_find_folder(const char *name);
/* Loads the chosen part of an output folder. Runs may replace the records meanwhile: these stay
 * whole until load_release or exit. Returns NULL, or a message to free. */
char *selection_load(struct selection *selection, const struct choice *asked);
/* Returns the full names of the targets that were asked for in one configuration; empty for all. */
const struct strvec *selection_targets(const struct selection *selection,
                                       const struct config *config);
/* Tells whether every chosen board is there, with all of its build's units. */
bool selection_is_complete(const struct selection *selection);
/* Tells whether a configuration's last run failed, and left its record as it was. */
bool selection_run_failed(const struct selection *selection, const struct config *config);
/* Tells whether that is so of a sweep's board. */
bool selection_board_failed(const struct selection *selection, const struct config *config);

#endif
