/* Copies of sources that make the compiler's -dD output say which branches it took. Most marks
 * are an #undef of a name that was never defined: that is printed if it is live, and adds no token.
 */
#ifndef TRACE_INSTRUMENT_H
#define TRACE_INSTRUMENT_H

#include "base/strvec.h"
#include "lang/syntax/source.h"

#define MARK "__gmpp_"

#define MARK_PASSED MARK "passed_"     /* 7_41: the text after directive 7, on line 41, is live */
#define MARK_NUMBERED MARK "numbered_" /* 7: it has the line number that directive 7 gave */
#define MARK_PUSH MARK "push_"         /* NAME: #pragma push_macro */
#define MARK_POP MARK "pop_"           /* NAME: #pragma pop_macro */
#define MARK_HAS MARK "has_"           /* NAME: the compiler has it, though -dD does not list it */
#define MARK_BEGIN MARK "begin"        /* inserted text follows */
#define MARK_END MARK "end"
#define MARK_DIALECT MARK "dialect" /* is defined as tokens that differ between dialects */

/* Ends the name of the header that is put before each source. */
#define MARK_PROBE "/" MARK "probe.h"

/* Put before _Pragma, this names a macro that also gives #pragma MARK_SAID and the operand. */
#define MARK_HOOK MARK "hook"
#define MARK_SAID MARK "said"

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
