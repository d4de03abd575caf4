/* What a unit's text depends on. Work is done again if, and only if, one of these keys is new. */
#ifndef RECORD_KEY_H
#define RECORD_KEY_H

#include "record/config.h"

/* Returns the key of all that is known before the compiler starts. asked is whatever else shapes
 * the run, such as the options for a depfile. */
struct digest key_of_command(const struct unit *unit, const struct strvec *asked);
/* Returns the key of a unit's command, and of all that its compiler found or missed. */
struct digest key_of_unit(const struct unit *unit);

#endif
