/* One call of a compiler driver, taken apart, and the commands that can be made from it. */
#ifndef CC_INVOCATION_H
#define CC_INVOCATION_H

#include "base/strvec.h"
#include "lang/cc/family.h"
#include "lang/cc/language.h"

/* Where the driver stops. Of several, the one that is last here wins. */
enum stage { STAGE_LINK, STAGE_OBJECT, STAGE_ASSEMBLY, STAGE_TEXT, STAGE_QUERY };

/* A word that an option such as -Wp, forwards to another program. */
struct forwarded {
    char *word;
    enum option_class class; /* of the option that it is, or is the value of */
    const char *value;       /* NULL if that is in the next word */
    const char *side_file;
};

/* An option with its value, or an input. */
struct argument {
    size_t at, count; /* its place in words */
    bool is_input;
    enum option_class class;         /* an option's */
    const char *value;               /* an option's value, or an input's name */
    const struct language *language; /* an input's; NULL if it is for the linker */
    bool language_given;             /* by -x, not by its suffix */
    bool may_be_value;               /* an input by its looks, but after an unknown option */
    const char *side_file;           /* an option's; see options.def */
    struct forwarded *forwarded;
    size_t forwarded_count;
};

struct invocation {
    const struct family *family;  /* by the name that it was called by */
    struct strvec words;          /* the whole command, with response files read in */
    struct strvec response_files; /* those files, as they were spelt */
    struct argument *arguments;
    size_t argument_count;
    enum stage stage;
    const char *output; /* -o, or NULL */
    size_t unit_count;  /* inputs that are preprocessed and then compiled */
    unsigned classes; /* CLASS_BITs of its options; forwarded ones count, but for CLASSES_DEPEND */
};

/* Takes a command apart. Response files are read from the current folder. */
void invocation_parse(struct invocation *call, char *const *argv);
/* Frees what invocation_parse made. */
void invocation_free(struct invocation *call);
/* Tells whether an argument is a source whose compile is a unit. */
bool invocation_is_unit(const struct argument *argument);
/* Returns why the call cannot be made of units, in a few words; NULL if it can. */
const char *invocation_declined(const struct invocation *call);
/* Returns the file that an input ends up in, to free. */
char *invocation_output(const struct invocation *call, const struct argument *input);
/* Appends the real command, less its other inputs and what only the linker needs. */
void invocation_for_source(const struct invocation *call, const struct argument *source,
                           struct strvec *argv);
/* Appends, in order, the options of the given classes, whether the driver's own or forwarded. */
void invocation_add_options(const struct invocation *call, unsigned classes, struct strvec *argv);
/* Appends the options that make -E write the depfile that compiling source would write. */
void invocation_add_depfile(const struct invocation *call, const struct argument *source,
                            struct strvec *argv);
/* Returns the name of that depfile, to free; NULL if there is none. */
char *invocation_depfile(const struct invocation *call, const struct argument *source);

#endif
