/* Whether a file that was not there at the time of a run could change what the build does. */
#ifndef RECORD_NEWCOMERS_H
#define RECORD_NEWCOMERS_H

#include "base/map.h"
#include "record/config.h"

/* Tells whether make might take a new file for a known one: board/link.ld for common/link.ld along
 * VPATH, uart.S or uart_fast.c for uart.c by another rule, or GNUmakefile for Makefile. */
bool newcomers_could_replace(const struct config *config, const char *path);
/* Tells whether a file is a unit's source. Without it, make would seek another. */
bool newcomers_could_follow(const struct config *config, const char *path);
/* Other inputs pass over what looks like the build's own work, and hidden files. But what git
 * tracks is the user's. Returns a digest of those of a set of paths that are passed over, for an
 * INPUT_SKIPPED; {0} if there are none. */
struct digest newcomers_skipped(const struct config *config, const struct input *input,
                                const struct map *paths);

#endif
