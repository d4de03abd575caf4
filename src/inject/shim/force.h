/* Does the steps that were put off, when something needs what they make. */
#ifndef SHIM_FORCE_H
#define SHIM_FORCE_H

#include "inject/shim/step.h"

/* Replaces each placeholder among these paths by the real thing, as many at once as there are
 * jobs. Other paths are passed over. If one cannot be made, tells the journal and returns false.
 * need says what the line does, for --explain; NULL is that it reads them. */
bool force_paths(const struct shim *shim, char *const *paths, const char *need);
/* Does the same for the words of the hook's demand: paths and perhaps, after an empty word, the
 * arguments of the program that has opened them. What it may open next is compiled too. */
bool force_demanded(const struct shim *shim, char **words, const char *need);
/* Does the same for the program that the build asked for. */
bool force_program(const struct shim *shim);
/* Saves a real file that a step is about to change, and returns the id of a step that gives it. */
int64_t force_remember(const struct shim *shim, const char *path);

#endif
