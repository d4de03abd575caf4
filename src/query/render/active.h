/* The active view: a file as written, less its dead branches and their conditionals. taken is as
 * in struct inclusion, or the union of several. */
#ifndef RENDER_ACTIVE_H
#define RENDER_ACTIVE_H

#include "lang/syntax/source.h"
#include "query/render/listing.h"

/* Tells whether the text in a branch is live; SOURCE_NONE stands for the text outside them all. */
bool active_is_live(const bool *taken, uint32_t branch);
/* Tells whether the compiler came to test an #if or an #elif. */
bool active_is_tested(const struct source *source, const bool *taken, const struct directive *test);
/* Adds the outcomes in more to taken. */
void active_merge(const struct source *source, bool *taken, const bool *more);
/* Fills an empty listing. An include guard stays, and so does a conditional that went several ways.
 */
void active_view(const struct source *source, const bool *taken, struct listing *listing);

#endif
