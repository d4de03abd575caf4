/* Descriptions of compilers that cannot run here. docs/profiles.md has the format. */
#ifndef CC_PROFILE_H
#define CC_PROFILE_H

#include "base/strvec.h"

struct profile_line {
    char *when;  /* the conditions of its section; NULL before the first */
    bool unless; /* the section applies if no word of the command fits them */
    enum { PROFILE_DEFINE, PROFILE_UNDEF, PROFILE_CPP, PROFILE_ERROR } kind;
    char *name; /* the macro's */
    char *text; /* the option for cpp, or the message */
};

struct profile {
    char *name;
    char *path;           /* absolute */
    char *version;        /* what -dumpversion prints */
    struct strvec names;  /* the compilers that it is used for with no option */
    struct strvec heeded; /* the patterns of all its sections */
    struct profile_line *lines;
    size_t line_count;
    struct strvec files; /* absolute: each that was read for it, or sought in vain */
    unsigned uses;       /* how many other files it has taken in */
};

/* Reads the profile that a user named: a built-in one, or a file. Fatal if it is unknown, or with
 * the place of any mistake in it. */
struct profile *profile_load(const char *name);
/* Returns the folder of the built-in profiles. */
const char *profile_folder(void);
/* Says where that is, for a program that does not run from gmpp's bin folder. */
void profile_set_folder(const char *folder);
/* Appends the names of the built-in profiles. */
void profile_list(struct strvec *names);
/* Returns the sections of usual.profile. */
const struct profile *profile_usual(void);

#endif
