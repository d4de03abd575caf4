/* What the commands that read code share. */
#ifndef CLI_READING_H
#define CLI_READING_H

#include "cli/command.h"
#include "query/variants.h"

/* Returns the view of that name; fatal if there is none, or it is past the last that is allowed. */
enum view reading_view(const char *name, enum view last);
/* Opens the chosen results, narrowed to --unit if that, which may be NULL, was given. */
void reading_select(const struct command_line *line, const char *unit, struct selection *selection);
/* Tells whether every selected configuration holds all of its build's units. */
bool reading_is_complete(const struct selection *selection);
/* Returns the first few of some units' names, given their indices, to free. */
char *reading_unit_list(const struct unit *const *units, const size_t *indices, size_t count);

#endif
