/* The way with a compiler that cannot be watched, such as a static one. Its disguises become links
 * in a folder that stands for the root, where it is then run. A relative name follows the working
 * folder there. An absolute one in an option gets that root put before it. */
#ifndef TRACE_MIRROR_H
#define TRACE_MIRROR_H

#include "inject/watch/watch.h"

/* Lays a replay out under a new root, and turns a command's argv and env to it. Other files of the
 * tree are linked too. False, with errno, on failure. */
bool mirror_make(const char *root, const struct replay *replay, const char *tree,
                 struct strvec *argv, struct strvec *env);

#endif
