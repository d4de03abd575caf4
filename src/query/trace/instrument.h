/* Copies of sources that make the compiler's -dD output say which branches it took. */
#ifndef TRACE_INSTRUMENT_H
#define TRACE_INSTRUMENT_H

#include "base/strvec.h"
#include "lang/syntax/source.h"

/* Text to put in at the start of a logical line. */
struct patch {
    struct source_place place;
    uint32_t line; /* what the text's first line is to count as */
    const char *text;
};

/* What a copy has besides the usual marks. {0} is nothing. */
struct marking {
    bool hooks_pragma;       /* each _Pragma tells its operand */
    const uint32_t *numbers; /* for each directive: what a macro in its #line came to; or NULL */
    struct patch *patches;   /* in the order of their places */
    size_t patch_count;
};

/* Appends the copy. */
void instrument_source(const struct source *source, const struct marking *marking, struct buf *out);
/* Appends a header that reports the dialect, and the macros that the compiler computes. */
void instrument_probe(struct buf *out);
/* Reads the dialect from an output; false if the compiler did not get as far as that header. */
bool instrument_dialect(const struct buf *output, struct dialect *dialect);
/* Appends the options that copies with hooks_pragma need. */
void instrument_add_hook(struct strvec *argv);

#endif
