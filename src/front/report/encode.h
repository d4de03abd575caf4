/* Texts, numbers and places as the JSON that the site's scripts read. */
#ifndef REPORT_ENCODE_H
#define REPORT_ENCODE_H

#include "base/json.h"
#include "query/runs.h"
#include "query/trace/trace.h"

/* How the bytes of a text are read. It is decided once for a whole file. */
struct encoding {
    struct dialect dialect;
    bool is_latin1;
};

/* Returns the encoding of a text of code: Latin-1 if it is not UTF-8, or if the file that it
 * belongs to is Latin-1. */
struct encoding encode_detect(const char *text, size_t length, struct encoding file);
/* Returns the encoding of a file. */
struct encoding encode_detect_source(const struct source *source);
/* Returns a string that belongs to a file; null for NULL. */
json_t *encode_text_in(const char *text, struct encoding file);
/* Returns the length that some text has in JavaScript, with any line ending as one character. */
size_t encode_width(const char *text, const char *end, struct encoding encoding);
/* Returns a whole number. */
json_t *encode_number(size_t number);
/* Returns a set as a list of its runs, first and last by turns. */
json_t *encode_runs(const struct unit_runs *runs);
/* Returns a place as a name and a line, which is 0 outside files; null if it has no name. */
json_t *encode_place(const struct origin *origin);
/* Returns the lines of a terminated text, each cut into pieces of one colour. */
json_t *encode_lines(const char *text, size_t length, struct encoding encoding);
/* Appends the same as text, without ever holding more than one line as JSON. */
void encode_print_lines(struct buf *out, const struct buf *text, struct encoding encoding);
/* Releases a value, and appends its text, which is all ASCII. */
void encode_print(struct buf *out, json_t *value);

#endif
