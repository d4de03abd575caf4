/* Compilation databases, which tell an editor's language server how each source is compiled. */
#ifndef RECORD_COMPILE_COMMANDS_H
#define RECORD_COMPILE_COMMANDS_H

#include "record/config.h"

/* Writes compile_commands.json into config->folder, and one for each target under editors/. home is
 * the absolute name that the folder will have. Returns NULL, or a message to free. */
char *compile_commands_write(const struct config *config, const char *home);

#endif
