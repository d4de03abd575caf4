/* A configuration's place in an output folder, held by the one run that may write it.
 * A `char *` result that is no path is NULL, or a message to free. */
#ifndef RECORD_FOLDER_H
#define RECORD_FOLDER_H

#include "record/config.h"

/* Added to a configuration's name for partial results that may not replace complete ones. */
#define FOLDER_INCOMPLETE ".incomplete"
/* Added to it for the log of a run that found no unit. */
#define FOLDER_FAILED_LOG ".failed.log"
/* In OUT/report. A run removes it, and so tells the pages there that they are out of date. */
#define FOLDER_REPORT_STAMP "current.js"

struct folder {
    char *out;   /* the output folder, absolute */
    char *shown; /* as the user would type it */
    const char *config;
    const char *reuse_from; /* another output folder whose units a run may use again; or NULL */
};

/* Returns why a name cannot be a configuration's, to free; NULL if it can. */
char *folder_name_fault(const char *name);
/* Tells whether an entry of an output folder is a run's, which no build is to see. */
bool folder_holds_results(const char *path);
/* Makes the output folder and waits to be the only writer of that configuration, until exit. It
 * is an error if that cannot be written, or the configuration's place holds something else. */
char *folder_claim(struct folder *folder, const char *out, const char *config);
/* Removes what any earlier run left. Makes the stage, where new results are put together, and a
 * private folder for temporary files. */
char *folder_begin(const struct folder *folder, char **temporary);
/* Removes the temporary folder and the stage. */
void folder_end(const struct folder *folder);
/* Returns the stage's absolute path. */
char *folder_stage(const struct folder *folder);
/* Returns the path of an output folder in which a run's attempts leave their units for the next. */
char *folder_attempts(const struct folder *folder);
/* Returns the absolute path of the configuration's folder, with a suffix added. */
char *folder_place(const struct folder *folder, const char *suffix);
/* Returns the path, to free, of the file in which a sweep says why a board's record may be wrong.
 * It goes when the record is replaced. */
char *folder_objection(const char *out, const char *config);
/* Returns an unused name, to free, under which a replaced folder can wait. */
char *folder_old_place(const struct folder *folder);
/* Moves the user's files from the waiting folders to the one named heir, and deletes those folders
 * unless a query holds them. */
void folder_retire(const struct folder *folder, const char *heir);

#endif
