/* What an object file, or an archive of them, says of where it came from. */
#ifndef JUDGE_OBJECT_H
#define JUDGE_OBJECT_H

#include "base/digest.h"
#include "base/strvec.h"

struct object {
    bool is_elf;           /* or an archive; if not, the rest is empty */
    bool is_compiled;      /* it has a C compiler's signature */
    bool defines;          /* it has a function or data */
    struct strvec sources; /* the base names that its compilers wrote into it, such as "a.c" */
    struct strvec members; /* an archive's */
};

/* Reads the file at path. */
struct object object_read(const char *path);
/* Digests an ELF object less its debugging information, which holds the numbers of lines. False
 * if the file is no such object. */
bool object_digest(const char *path, struct digest *digest);
/* Frees what object_read made. */
void object_free(struct object *object);

#endif
