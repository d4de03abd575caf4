/* What readers call files and targets. With a tree at /w/fw/app, in a checkout at /w/fw:
 *
 *     /w/fw/app/main.c    main.c
 *     /w/fw/core/core.c   core/core.c, or ../core/core.c if app has a core/core.c of its own
 *     /opt/sdk/hal.h      /opt/sdk/hal.h
 */
#ifndef RECORD_NAMES_H
#define RECORD_NAMES_H

#include "record/config.h"

/* Returns the top of the checkout that holds a configuration's tree, to free. With no checkout, it
 * is the highest folder that a command reaches by "../" for its source. NULL if that is the tree.
 */
char *names_find_top(const struct config *config);
/* Returns the name of a clean absolute path; a path from the tree's top is its own name. The result
 * lasts as long as path does. */
const char *names_of(const struct config *config, const char *path);
/* Returns a relative name with no "..", under which a file or a target can be written into a folder
 * of ours; to free. */
char *names_confined(const struct config *config, const char *path);
/* Returns the target of which a target is another form, such as fw.elf for fw.bin: "" for one that
 * is never shown, as a section dumped from an object, and the target itself if it is no copy. */
const char *names_original(const struct config *config, const char *target);
/* Tells whether a reader who asked for some targets (an empty list: all) is shown this one. A copy
 * is shown only if it was asked for and its original was not. */
bool names_is_shown(const struct config *config, const char *target, const struct strvec *wanted);

#endif
