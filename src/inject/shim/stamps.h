/* A stamp is what a build learns of the commit, the time or the machine. It is no part of a patch,
 * so a run keeps each such answer, and a repeat for a comparison is given the same ones.
 *
 * The answers are files in the scratch folder, each named by its question and by how many times
 * that was asked before. In a record, an answer is that name, a newline and the file's text. */
#ifndef SHIM_STAMPS_H
#define SHIM_STAMPS_H

#include "inject/shim/shim.h"
#include "record/config.h"

/* Stands in for git, date or the like. Returns the exit status. */
int stamps_answer(const struct shim *shim);
/* Before a build, gives it a record's answers; of a foreign record, only plain lines. */
void stamps_offer(const char *scratch, const struct config *config);
/* After one, sets an image's stamps, and whether git was asked for more. */
void stamps_gather(const struct session *session, struct image *image);

#endif
