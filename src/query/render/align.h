/* Lays the compiler's tokens for some lines over the lines as written, to keep their layout. */
#ifndef RENDER_ALIGN_H
#define RENDER_ALIGN_H

#include "lang/syntax/lex.h"
#include "query/render/listing.h"

struct alignment {
    const struct token *written; /* whole lines, ending with a newline */
    const bool *is_call;         /* for each of those: it is part of a macro's use */
    size_t written_count;
    const struct token *printed;
    size_t printed_count;
};

/* Appends the printed tokens, with the comments and spacing of the written ones. */
void align_lines(const struct alignment *alignment, struct listing *listing);

#endif
