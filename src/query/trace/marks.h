/* What gmpp adds to its copies of sources, so that the compiler's -dD output tells more. Most marks
 * are an #undef of a name that was never defined: that is printed if it is live, and adds no token.
 */
#ifndef TRACE_MARKS_H
#define TRACE_MARKS_H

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

#endif
