/* The files that a linker or an assembler would open. Such a step is usually put off for good, so
 * they are found from its words, and from the scripts and the assembly that those name. */
#ifndef JUDGE_NEEDS_H
#define JUDGE_NEEDS_H

#include "base/map.h"
#include "record/config.h"

enum need_kind { NEED_BYTES, NEED_SCRIPT, NEED_ASSEMBLY, NEED_ABSENT };

/* {0} with a directory is an empty one. */
struct needs {
    const char *directory;  /* of the command */
    bool loads_scripts;     /* it is a linker's, which takes any text among its inputs for one */
    struct strvec folders;  /* that it searches */
    struct map files;       /* from an absolute path, as spelt, to its enum need_kind */
    struct strvec assembly; /* the texts that were read */
    struct strvec computed; /* the names in those that hold a macro's parameter */
};

/* Adds a file that counts by its bytes. */
void needs_add_file(struct needs *needs, const char *path);
/* Finds them for the words of a tool that makes that kind of artifact. */
void needs_of_tool(struct needs *needs, const struct strvec *words, enum artifact_kind kind);
/* Finds those that a unit's compile takes in besides its text. That is at text_path, which is NULL
 * if it names no file. */
void needs_of_unit(struct needs *needs, const struct strvec *words, const char *text_path,
                   bool is_c);
/* Frees what was found. */
void needs_free(struct needs *needs);

#endif
