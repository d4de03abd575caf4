/* Compilation databases, which tell an editor's language server how each source is compiled. */
#ifndef RECORD_EDITOR_H
#define RECORD_EDITOR_H

#include "record/config.h"

/* Writes compile_commands.json into config->folder, and one for each target under editors/. home is
 * the absolute name that the folder will have. Returns NULL, or a message to free. */
char *editor_write(const struct config *config, const char *home);

#endif
