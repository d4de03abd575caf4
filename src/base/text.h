/* Small questions about strings. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>

/* Tells whether two strings are equal. */
bool text_is(const char *a, const char *b);
/* Returns what follows prefix in text, or NULL if text does not start with it. */
const char *text_after(const char *text, const char *prefix);
/* Tells whether text ends with suffix. */
bool text_ends(const char *text, const char *suffix);
/* Tells whether word is one of the space-separated words in list. */
bool text_among(const char *word, const char *list);
/* Returns text past its UTF-8 byte order mark, if it has one. */
const char *text_skip_bom(const char *text);
/* Returns the start of the line of a text that holds a place. */
const char *text_line_start(const char *text, const char *at);
/* Returns the offset of the UTF-8 character that holds the byte at an offset. */
size_t text_character_start(const char *text, size_t at);
/* Cuts :LINE or :LINE:COLUMN off the end of a place, and sets *line. False if it has neither. */
bool text_cut_line(char *place, unsigned long *line);
/* Takes each occurrence of text out of some bytes, and returns their new length. */
size_t text_remove_all(char *bytes, size_t length, const char *text);
/* Returns the first run of letters and digits in text that is as long and as mixed as a key's, and
 * sets *length; or NULL. */
const char *text_find_key(const char *text, size_t *length);
/* Returns "s", or "" for one. */
const char *text_plural(size_t count);
/* Returns a word as it is typed to a shell. */
const char *text_quoted(const char *word);

#endif
