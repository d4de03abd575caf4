/* Clears away a configuration's folder that a run has replaced. Such folders wait under OUT/.gmpp
 * for as long as a query is reading them. */
#ifndef RECORD_RETIRE_H
#define RECORD_RETIRE_H

#include "record/folder.h"

/* Returns an unused name, to free, under which a replaced folder can wait. */
char *retire_place(const struct folder *folder);
/* Moves the user's files from the configuration's waiting folders to the one named heir, and
 * deletes those folders unless a query holds them. */
void retire_all(const struct folder *folder, const char *heir);

#endif
