/* What differs between the kinds of compiler that gmpp can run. Another kind takes an entry in
 * family.c, its options in options.def, and its programs' names in wire/tool.c. */
#ifndef CC_FAMILY_H
#define CC_FAMILY_H

#include "base/strvec.h"
#include "lang/cc/option.h"

/* Each list of suffixes has spaces between them. In one, OPTION=SUFFIX counts only for a command
 * that has the option. */
struct family {
    const char *name;          /* a part of its driver's */
    enum option_reader reader; /* of its rows in options.def */
    const char *object_suffix, *assembly_suffix;
    /* With no -o, a program is named after the first input, with the first of these. NULL: a.out */
    const char *program_suffixes;
    bool takes_folder;          /* -o may name one, with a slash at its end */
    const char *compile_sides;  /* what it writes beside each object, unasked */
    const char *link_sides;     /* and beside a program */
    const char *linked_sides;   /* and, in a link, beside each object */
    const char *library_suffix; /* -lx may mean x and this, with no "lib"; or NULL */
    const char *to_cpp; /* goes before each word of GNU cpp's that its driver does not take */
    const char *quiet;  /* silences warnings of options that a stage does not use; or NULL */
    bool names_sides_as_clang;  /* see options.def */
    bool defines_by_options;    /* its driver gives its own macros to the preprocessor with -D */
    unsigned int_bits;          /* if no macro tells its sizes; otherwise 0 */
    const char *unsigned_chars; /* the macro that says so */
};

/* Returns the family that a driver's name shows, which is GCC's if it shows none. */
const struct family *family_named(const char *program);
/* Likewise, and also by the name of what a link leads to. */
const struct family *family_at(const char *program);
/* Appends path with each suffix of a list, which may be NULL, that counts for a command. */
void family_add_names(const char *suffixes, const struct strvec *command, const char *path,
                      struct strvec *names);
/* Turns the words of argv from first on, which are options for GNU cpp, into the driver's. */
void family_respell(const struct family *family, struct strvec *argv, size_t first);

#endif
