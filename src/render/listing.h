/* The text of a view, with the source line that each of its lines came from. {0} is empty. */
#ifndef RENDER_LISTING_H
#define RENDER_LISTING_H

#include "base/buf.h"

#include <stdint.h>

struct listing_line {
    size_t start;    /* its offset in text */
    uint32_t number; /* 0 if it comes from no line */
    bool expanded;   /* the preprocessor changed it */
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
/* Drops all but the first count lines. */
void listing_truncate(struct listing *listing, size_t count);
/* Tells whether two listings have the same text. */
bool listing_same(const struct listing *a, const struct listing *b);
/* Frees the text and leaves listing empty. */
void listing_free(struct listing *listing);

#endif
