/* What gmpp must know about the options of compilers and their tools. The table is options.def. */
#ifndef CC_OPTION_H
#define CC_OPTION_H

#include <stdbool.h>
#include <stddef.h>

/* The program that an option is for. */
enum option_reader {
    READER_DRIVER,
    READER_CPP, /* the preprocessor or clang's front end, behind the driver */
    READER_ASSEMBLER,
    READER_OBJCOPY, /* and strip */
    READER_SDCC
};

enum option_class {
    OPTION_OTHER,         /* passed on to the compiler's own -E, but not to a stand-in */
    OPTION_PREPROCESS,    /* means the same to any cpp, so a stand-in gets it too */
    OPTION_SHAPE,         /* -P, -C, -dM: changes what -E prints, though not what is compiled */
    OPTION_CLANG_SHAPE,   /* likewise, but GNU cpp has no such option */
    OPTION_FOR_CPP,       /* -Wp, and -Xpreprocessor, which forward options of any class */
    OPTION_FOR_CLANG,     /* -Xclang, likewise */
    OPTION_FOR_ASSEMBLER, /* -Wa, and -Xassembler, likewise */
    OPTION_END,           /* --, after which all words are inputs */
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
    OPTION_SIDE_OUTPUT, /* asks for a file beside the output, such as a listing */
};

/* Sets of classes. */
#define CLASS_BIT(class) (1U << (class))
#define CLASSES_SHAPE (CLASS_BIT(OPTION_SHAPE) | CLASS_BIT(OPTION_CLANG_SHAPE))
#define CLASSES_DEPEND                                                                             \
    (CLASS_BIT(OPTION_DEPEND) | CLASS_BIT(OPTION_DEPEND_FILE) | CLASS_BIT(OPTION_DEPEND_TARGET) |  \
     CLASS_BIT(OPTION_DEPEND_DETAIL))

struct option_match {
    bool is_listed;
    enum option_class class;
    size_t following;      /* how many of the next words are its values */
    const char *joined;    /* its value where that is in the same word; otherwise "" */
    const char *side_file; /* for OPTION_SIDE_OUTPUT, the pattern in options.def */
};

/* Classifies a word that starts with a dash. One that is not in the table is OPTION_OTHER. */
struct option_match option_classify(enum option_reader reader, const char *word);

#endif
