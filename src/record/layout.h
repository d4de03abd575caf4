/* The files of a configuration's folder that people and other tools read. */
#ifndef RECORD_LAYOUT_H
#define RECORD_LAYOUT_H

#include "base/map.h"
#include "record/config.h"

/* Stands for the build's temporary folder in an object's or a target's name. */
#define LAYOUT_TEMPORARY "$TMPDIR"

/* Returns a name for a unit's text in a folder, to free. Those given so far are in taken. */
char *layout_name_by_source(struct map *taken, const struct config *config, const char *folder,
                            const struct unit *unit);
/* Moves each unit's text from unit->output to its place under units/, and writes the links under
 * targets/. Returns NULL, or a message to free. */
char *layout_place_texts(struct config *config);
/* Writes those of the links that are not there. Returns NULL, or a message to free. */
char *layout_link_targets(const struct config *config);

#endif
