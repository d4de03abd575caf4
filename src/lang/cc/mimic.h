/* Turns a profile and a command into options for GNU cpp. */
#ifndef CC_MIMIC_H
#define CC_MIMIC_H

#include "lang/cc/profile.h"

/* Appends the options that make GNU cpp see what that compiler would, given its command line and
 * the -x name of the language. Returns the compiler's objection to that line, or NULL. */
const char *mimic_add_options(const struct profile *profile, const struct strvec *command,
                              const char *language, struct strvec *argv);
/* Tells whether an option or a language may change a macro in a way that the profile leaves out. */
bool mimic_overlooks(const struct profile *profile, const char *word);

#endif
