/* Decides which variables' values a record may keep. */
#ifndef RUN_SECRET_H
#define RUN_SECRET_H

#include "base/map.h"
#include "record/config.h"

/* A repeat is handed its record's salt, and the entries whose values it lacks, one a line. */
#define SECRET_SALT "GMPP_SALT"
#define SECRET_LACKING "GMPP_LACKING"

/* Tells whether a variable belongs to the terminal or the process, and so to no record. */
bool secret_is_passing(const char *name);
/* Tells whether a variable is kept whatever its value, as CC is, or HOME if the build names it. */
bool secret_is_conventional(const char *name, bool is_named);
/* Tells whether a variable's name lets it be a secret at all. */
bool secret_is_possible(const char *name);
/* Tells whether a word has a part like a key, and does not name a file. */
bool secret_has_key(const char *word);
/* Tells whether a word is a switch, an option, a path, a reference, or a short number, with no key.
 */
bool secret_is_ordinary(const char *word);
/* Tells whether a value is a plain switch, or all its words are among the recorded ones. */
bool secret_is_harmless(const char *value, const char *recorded);
/* Tells whether a setting that the user typed may be a token. */
bool secret_may_be(const struct config *config, const char *name, const char *value);
/* Returns, to free, the words that a record holds whatever the environment is. Make's arguments and
 * the text of --build count only once their secrets are out. */
char *secret_recorded_words(const struct config *config, bool are_out);
/* Returns the names of our environment; those that the build names have a value. */
struct map secret_find_named(const struct config *config, const char *recorded);
/* Returns a record's entry for a value that it does not keep: the name, and a salted digest. */
char *secret_entry(const char *salt, const char *name, const char *value);

#endif
