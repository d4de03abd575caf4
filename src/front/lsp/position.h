/* The protocol's names for places. Lines count from 0, and characters are units of UTF-16. */
#ifndef LSP_POSITION_H
#define LSP_POSITION_H

#include "base/buf.h"
#include "base/json.h"

#include <stdint.h>

/* Goes down a text, so that many places in it cost one reading. */
struct ruler {
    const struct buf *text;
    size_t start;  /* of a line */
    uint32_t line; /* that line, from 0 */
};

/* Returns the path in a file: URI, to free; NULL for any other. */
char *position_path(const char *uri);
/* Returns an absolute path's URI. */
json_t *position_uri(const char *path);
/* Tells whether a value is a position. */
bool position_is_sound(const json_t *position);
/* Returns a position's line as gmpp counts them, from 1. */
uint32_t position_line(const json_t *position);
/* Returns the number of a text's last line, from 1. */
uint32_t position_last_line(const struct buf *text);
/* Returns the offset of a position, or of the nearest end of a line. */
size_t position_offset(const struct buf *text, const json_t *position);
/* Returns the position of a byte in a line that counts from 1; for SIZE_MAX, of the line's end. */
json_t *position_at(struct ruler *ruler, uint32_t line, size_t byte);
/* Returns the range of whole lines, without the last one's ending. */
json_t *position_lines(struct ruler *ruler, uint32_t first, uint32_t last);
/* Returns the range of some bytes of the text, which are on that line. */
json_t *position_span(struct ruler *ruler, uint32_t line, const char *bytes, size_t length);
/* Returns the range of a name where a line first has it, or else of the line. */
json_t *position_name(struct ruler *ruler, uint32_t line, const char *name);

#endif
