/* Lines and words of a .map or .routes file, read in constant memory. Any line ending, a byte order
 * mark, tabs, blank lines and comments are taken here, so the parsers never see them.
 * The first fault is kept, with its place; after it, every call fails. */
#ifndef GM_FABRIC_READER_H
#define GM_FABRIC_READER_H

#include "base/diag.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

enum { READER_LONGEST_LINE = 4096, READER_LONGEST_NAME = 127 };

struct reader {
    FILE *stream;
    const char *name;
    size_t line;      /* the number of the current line */
    char *rest;       /* what is left of it, without blanks at either end */
    bool ends_early;  /* the file ends right after this line's last word, with no line ending */
    bool after_cr;    /* the last line ended with a carriage return */
    char fault[1024]; /* "name:line: what", or empty */
    char text[READER_LONGEST_LINE + 1];
};

/* Opens a file, or stdin for "-". If that fails, the reader starts with a fault. */
void reader_open(struct reader *reader, const char *path);
/* Opens bytes in memory, under a name for messages. */
void reader_open_bytes(struct reader *reader, const char *name, const void *bytes, size_t length);
/* Closes the stream. The fault stays readable. */
void reader_close(struct reader *reader);

/* Records a fault at a line, or in the whole file for line 0. Returns false. */
bool reader_fail_at(struct reader *reader, size_t line, const char *format, ...) DIAG_PRINTF(3);
/* The same at the current line. */
#define READER_FAIL(reader, ...) reader_fail_at((reader), (reader)->line, __VA_ARGS__)
/* Records that what was expected is not next on the line. Returns false. */
bool reader_expected(struct reader *reader, const char *what);

/* Moves to the next line that holds anything; false at the end, or on a fault. */
bool reader_next_line(struct reader *reader);
/* Takes a word, which may be quoted and lasts until the next line; NULL on a fault. */
const char *reader_word(struct reader *reader, const char *what);
/* Takes a word that can be a node's name. */
const char *reader_name(struct reader *reader, const char *what);
/* Takes a decimal number from 0 to most. */
bool reader_number(struct reader *reader, const char *what, unsigned most, unsigned *number);
/* Takes one punctuation mark. */
bool reader_mark(struct reader *reader, char mark);
/* Checks that the line has nothing more. */
bool reader_end_line(struct reader *reader);

#endif
