/* A growing run of bytes. {0} is an empty one. */
#ifndef BASE_BUF_H
#define BASE_BUF_H

#include "base/diag.h"

#include <stdbool.h>
#include <stddef.h>

struct buf {
    char *data; /* terminated once anything, even nothing, has been added */
    size_t length;
    size_t capacity;
};

/* Appends length bytes. */
void buf_add(struct buf *buf, const void *bytes, size_t length);
/* Appends a string, without its terminator. */
void buf_add_text(struct buf *buf, const char *text);
/* Appends one byte. */
void buf_add_char(struct buf *buf, char byte);
/* Appends what printf would print. */
void buf_format(struct buf *buf, const char *format, ...) DIAG_PRINTF(2);
/* Appends all that is left to read from fd; false, with errno, on an error. */
bool buf_read_fd(struct buf *buf, int fd);
/* Appends a whole file; false, with errno, on an error. */
bool buf_read_file(struct buf *buf, const char *path);
/* Takes each occurrence of a string, which must not be empty, out of the bytes. */
void buf_remove_all(struct buf *buf, const char *text);
/* Returns the bytes as a string for the caller to free, and leaves buf empty. */
char *buf_take(struct buf *buf);
/* Frees the bytes and leaves buf empty. */
void buf_free(struct buf *buf);

#endif
