/* Sorts the text of a view into the classes that get a colour. */
#ifndef RENDER_PAINT_H
#define RENDER_PAINT_H

#include "lang/syntax/lex.h"

enum paint {
    PAINT_PLAIN,
    PAINT_COMMENT,
    PAINT_DIRECTIVE,
    PAINT_LITERAL,
    PAINT_NUMBER,
    PAINT_KEYWORD
};

/* Returns an enum paint for each byte of a terminated text, to free. */
unsigned char *paint_text(const char *text, size_t length, struct dialect dialect);

#endif
