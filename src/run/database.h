/* compile_commands.json, as CMake, Meson and Bear write it. */
#ifndef RUN_DATABASE_H
#define RUN_DATABASE_H

#include "run/direct.h"

/* Returns the commands in that file, or in the one in that folder. Fatal, with the place, for any
 * mistake in it. */
struct direct_command *database_read(const char *path, size_t *count);

#endif
