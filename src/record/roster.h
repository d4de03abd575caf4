/* Holds the records of a sweep against its list of boards as that is now. A board's record has the
 * whole sweep in its request, so any one of them tells which others there should be. */
#ifndef RECORD_ROSTER_H
#define RECORD_ROSTER_H

#include "base/map.h"
#include "record/config.h"

/* {0} is an empty one. */
struct roster {
    struct config **listed; /* each board, with only what repeat_run needs; none has a folder */
    size_t count;
    char *fault;       /* why some list cannot be read, or NULL */
    struct map sweeps; /* from the words that a sweep's boards share, to its boards */
    struct map names;
};

/* Appends VAR=value for each variable of the sweep that made a configuration; none if none did. */
void roster_settings(const struct config *config, struct strvec *settings);
/* Appends the paths of the files that list the boards of that sweep. */
void roster_list_files(const struct config *config, struct strvec *paths);
/* Takes in the boards of a configuration's sweep, if it has one. Returns false if the configuration
 * is a board that has left the list. */
bool roster_add(struct roster *roster, const struct config *config);

#endif
