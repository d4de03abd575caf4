/* What a click on a macro shows. An *opening* is a call's text one level down, with the openings of
 * the calls in that text, and the call's value if it has one:
 *
 *     MAX(A, 2)    ((A) > (2) ? (A) : (2))    7
 *     A            (B + 1)                    7
 *     B            6
 *
 * The page only looks these up; it expands nothing itself. */
#ifndef REPORT_OPENINGS_H
#define REPORT_OPENINGS_H

#include "front/report/encode.h"
#include "front/report/pool.h"
#include "lang/value/target.h"
#include "query/render/passage.h"

/* Set the first four, and leave the rest zero. */
struct opener {
    const struct passages *passages;
    struct value_target *target;
    struct pool *pool;
    struct encoding encoding;
    struct map known; /* from a moment, a call and its result to an opening's number */
};

/* Appends to links the opening of each call on some lines. Returns the calls' starts and ends, as
 * offsets from the start of the first line. A call that the compiler does not bear out has none. */
json_t *openings_add(struct opener *opener, uint32_t first_line, uint32_t last_line, json_t *links);
/* Frees what an opener has kept. */
void openings_forget(struct opener *opener);

#endif
