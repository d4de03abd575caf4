/* Finds what make would make a file from, of the files that it took to be up to date. Nothing read
 * those prerequisites in this run, but after an edit to one, something will. */
#ifndef JUDGE_PREREQUISITES_H
#define JUDGE_PREREQUISITES_H

#include "inject/wire/session.h"

/* Calls visit with each prerequisite of each target that a make of the build considered and has a
 * recipe for, if wants is true of the target. Paths are absolute, and otherwise as make spelt them.
 */
void prerequisites_each(const struct session *session,
                        bool (*wants)(const char *target, void *context),
                        void (*visit)(const char *target, const char *prerequisite, void *context),
                        void *context);

#endif
