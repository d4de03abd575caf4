/* compile_commands.json, as CMake, Meson and Bear write it. */
#ifndef RUN_COMPILE_DB_H
#define RUN_COMPILE_DB_H

#include "run/direct.h"

/* Returns the commands in that file, or in the one in that folder. Fatal, with the place, for any
 * mistake in it. */
struct direct_command *compile_db_read(const char *path, size_t *count);

#endif
