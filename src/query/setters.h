/* The lines of a build's inputs that name a macro or a source. They are found by a search of the
 * text, so they are leads and no more. */
#ifndef QUERY_SETTERS_H
#define QUERY_SETTERS_H

#include "query/texts.h"

struct setter {
    const char *sought;      /* the macro, or the source's base name */
    const char *path, *name; /* as in struct text. For the words of a run, path is NULL. */
    uint32_t line;
    char *text; /* of a Kconfig entry, with its prompt and what it depends on */
};

struct setters {
    struct setter *items; /* the likeliest first */
    size_t count;
};

/* Tells whether a file is worth a search for what it is made from: this build wrote it or read its
 * template, or its first lines say that some tool wrote it. */
bool setters_is_generated(const struct config *config, const struct file *file);
/* Returns a few lines that may set a macro in one of the selected configurations. The result lasts
 * until exit. */
const struct setters *setters_of_macro(const struct selection *selection,
                                       const struct config *config, const char *name);
/* The same for those that name the source at an absolute path, or its object. */
const struct setters *setters_of_source(const struct selection *selection, const char *path);
/* Returns the name of the Kconfig entry that starts at a line, and sets *length; or NULL. */
const char *setters_kconfig_entry(const char *line, size_t *length);
/* Appends the lines that a list does not have yet. Only its items are then to be freed. */
void setters_merge(struct setters *all, const struct setters *more);
/* Returns a lead as "FILE:LINE: TEXT", to free. */
char *setters_text(const struct setter *setter);

#endif
