/* Reads a configuration's record. */
#ifndef RECORD_LOAD_H
#define RECORD_LOAD_H

#include "record/config.h"

/* Makes no record that is loaded from now on count as foreign. */
void load_trust(void);
/* Appends the names of an output folder's configurations: "default" first, then by name. */
void load_names(const char *out, struct strvec *names);
/* Fills in config from an absolute output folder. A run may replace that configuration meanwhile:
 * this one stays whole until load_release or exit. Returns NULL, or a message to free. */
char *load_config(const char *out, const char *name, struct config *config);
/* Lets runs clear the configuration's files and contents away. */
void load_release(struct config *config);
/* Returns a record that is loaded and released at once; {0} if it cannot be read. */
struct config *load_glance(const char *out, const char *name);

#endif
