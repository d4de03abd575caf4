/* What decides a build's images, apart from the tokens and flags of its units. */
#ifndef RECORD_IMAGE_H
#define RECORD_IMAGE_H

#include "base/digest.h"
#include "base/strvec.h"

enum artifact_kind {
    ARTIFACT_LINKED,    /* by a linker */
    ARTIFACT_CONVERTED, /* by an archiver, objcopy or strip */
    ARTIFACT_ASSEMBLED, /* from a file that is not preprocessed */
    ARTIFACT_COMPILED,  /* a unit's object, if more than its text goes in, as by .incbin */
    ARTIFACT_WRITTEN    /* by any other recipe */
};

/* A file that goes into an artifact, and that was not made from compiled code. */
struct ingredient {
    char *path;           /* absolute */
    struct digest digest; /* for assembly or a linker script, less its comments and spacing */
};

/* A file that the build makes, and what from. Two builds make the same one if their commands and
 * ingredients are the same, or if their outcomes are. */
struct artifact {
    enum artifact_kind kind;
    char *name;            /* as a target is named */
    struct strvec targets; /* those that it is, goes into or is made from */
    struct digest command; /* a recipe's words may hold secrets */
    struct strvec options; /* of a linker or its kin, to tell the user which have changed */
    struct ingredient *ingredients;
    size_t ingredient_count;
    struct strvec scripts; /* the objects of the preprocessed scripts that it is made with */
    struct digest outcome; /* of its contents, if it was really made; otherwise {0} */
};

struct image {
    bool is_known; /* false for a record that is older than all this */
    struct artifact *artifacts;
    size_t artifact_count;
    struct input *inputs; /* while these and the record's own hold, so do the artifacts */
    size_t input_count;
    struct strvec stamps;    /* what git and date answered; see inject/shim/stamps.h */
    bool asks_git;           /* for more than a stamp, such as a file's text */
    struct digest makefiles; /* of them all, since they may export variables to a recipe */
};

#endif
