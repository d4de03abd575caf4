/* The expanded view: a file's live code as the compiler printed it, laid out as it was written. */
#ifndef RENDER_EXPANDED_H
#define RENDER_EXPANDED_H

#include "lang/macro/partial.h"
#include "query/render/listing.h"
#include "query/trace/trace.h"

/* Source lines that the preprocessor changed, and the lines of the listing that they became. */
struct stretch {
    uint32_t first_line, last_line;
    size_t first, count;
};

struct expansion {
    struct listing listing;
    struct stretch *stretches; /* in order */
    size_t stretch_count;
};

/* Fills an empty expansion with one reading of a file, expanding only what a policy asks for; NULL
 * asks for all. */
void expanded_inclusion(const struct trace *trace, const struct inclusion *inclusion,
                        const struct macro_policy *policy, struct expansion *expansion);
/* Returns the stretch that holds a source line, or NULL. */
const struct stretch *expanded_stretch_at(const struct expansion *expansion, uint32_t line);
/* Frees an expansion. */
void expanded_free(struct expansion *expansion);
/* Fills an empty listing with each different reading of a file in a unit, or with every one. If
 * there are several, a comment leads each. */
void expanded_file(const struct trace *trace, const struct file *file,
                   const struct macro_policy *policy, bool keeps_repeats, struct listing *listing);
/* Tells whether a listing has such a comment at an index. */
bool expanded_is_heading(const struct listing *listing, size_t line);

#endif
