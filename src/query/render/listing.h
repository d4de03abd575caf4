/* The text of a view, with the source line that each of its lines came from. {0} is empty. */
#ifndef RENDER_LISTING_H
#define RENDER_LISTING_H

#include "base/buf.h"
#include "base/digest.h"

#include <stdint.h>

/* The place that a line must seem to have, since it holds a macro that tells its place. */
struct listing_pin {
    uint32_t line;    /* 0 if it needs none */
    const char *file; /* quoted, and lasting until exit; NULL if any will do */
};

struct listing_line {
    size_t start;     /* its offset in text */
    uint32_t number;  /* 0 if it comes from no line */
    uint32_t through; /* the last line of a call that starts on it; or 0 */
    bool expanded;    /* the preprocessor changed it */
    struct listing_pin pin;
};

struct listing {
    struct buf text;
    struct listing_line *lines;
    size_t count;
};

/* Appends text. A line that it starts gets that number; each later one gets the next. */
void listing_add(struct listing *listing, const char *text, size_t length, uint32_t number);
/* Appends count lines of another listing. */
void listing_copy(struct listing *listing, const struct listing *from, size_t first, size_t count);
/* Returns the length of a line, with its ending. */
size_t listing_length(const struct listing *listing, size_t line);
/* Returns a word that is equal for equal runs of lines. */
struct digest_name listing_name(const struct listing *listing, size_t first, size_t count);
/* Drops all but the first count lines. */
void listing_truncate(struct listing *listing, size_t count);
/* Puts a #line before each line that would otherwise not have the place in its pin. */
void listing_add_pins(struct listing *listing);
/* Tells whether two listings have the same text. */
bool listing_same(const struct listing *a, const struct listing *b);
/* Frees the text and leaves listing empty. */
void listing_free(struct listing *listing);

#endif
