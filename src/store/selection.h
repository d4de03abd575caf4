/* The units of an output folder that a command was asked about. */
#ifndef STORE_SELECTION_H
#define STORE_SELECTION_H

#include "store/config.h"

struct selection {
    char *out;               /* the output folder, absolute */
    struct config **configs; /* "default" first, then by name; only those with a selected unit */
    size_t config_count;
    const struct unit **units; /* by configuration, in each one's order */
    size_t unit_count;
    struct strvec targets; /* the full names of the targets asked for; empty if none was */
    bool is_outdated;      /* a makefile or another input of the build has changed since */
};

/* Loads an output folder, narrowed to the named configurations and targets (an empty list: all).
 * A target may be named by an unambiguous tail of its path. Warns of incomplete results.
 * Fatal, with the near matches, for an unknown name; and for a folder with no results. */
void selection_open(struct selection *selection, const char *out, const struct strvec *configs,
                    const struct strvec *targets);

#endif
