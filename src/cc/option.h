/* What gmpp must know about the options of GCC's and clang's drivers. */
#ifndef CC_OPTION_H
#define CC_OPTION_H

#include <stdbool.h>

enum option_class {
    OPTION_OTHER,      /* passed on to the compiler's own -E, but not to a stand-in */
    OPTION_PREPROCESS, /* means the same to any cpp, so a stand-in gets it too */
    OPTION_PASS_ON,    /* -Wp, which may hide dependency options */
    OPTION_OUTPUT,
    OPTION_LANGUAGE,
    OPTION_TO_OBJECT,
    OPTION_TO_ASSEMBLY,
    OPTION_TO_TEXT,       /* -E, -M: the build's own preprocessing */
    OPTION_QUERY,         /* the driver translates nothing */
    OPTION_DEPEND,        /* asks for a depfile */
    OPTION_DEPEND_FILE,   /* names it */
    OPTION_DEPEND_TARGET, /* names the target in it */
    OPTION_DEPEND_DETAIL,
    OPTION_LINK,        /* matters to the linker alone */
    OPTION_SIDE_OUTPUT, /* only a real compile writes the file that it asks for */
};

struct option_match {
    enum option_class class;
    bool takes_next;    /* the next argument is its value */
    const char *joined; /* its value where that is in the same argument; otherwise "" */
};

/* Classifies an argument that starts with a dash. One that is not in the table is OPTION_OTHER. */
struct option_match option_classify(const char *argument);

#endif
