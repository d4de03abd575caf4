/* The folders in which a unit's compiler sought headers, and which its command does not name. */
#ifndef RECORD_SEARCH_PATH_H
#define RECORD_SEARCH_PATH_H

#include "record/config.h"

/* Appends the options that make clang search them too. */
void search_path_add(const struct unit *unit, struct strvec *argv);

#endif
