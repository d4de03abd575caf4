/* The Language Server Protocol's framing: headers, an empty line, and that many bytes of JSON. The
 * server talks so to the editor, and to its own workers. */
#ifndef LSP_MESSAGE_H
#define LSP_MESSAGE_H

#include "base/buf.h"
#include "base/json.h"

enum { MESSAGE_MOST_BYTES = 64 << 20, MESSAGE_MOST_HEADER_BYTES = 4096 };

enum message_error {
    ERROR_PARSE = -32700,
    ERROR_INVALID_REQUEST = -32600,
    ERROR_NO_METHOD = -32601,
    ERROR_INVALID_PARAMS = -32602,
    ERROR_INTERNAL = -32603,
    ERROR_NOT_INITIALIZED = -32002,
    ERROR_CANCELLED = -32800,
    ERROR_CONTENT_MODIFIED = -32801
};

/* The bytes that have come and are not yet a message. {0} is a new one. */
struct message_reader {
    struct buf bytes;
    size_t taken;    /* of those */
    size_t unwanted; /* what is still to come of a body that is too long */
    bool is_lost;    /* after a bad header, all is dropped up to the next Content-Length */
};

/* Either a value or a fault, which is to free. */
struct message {
    json_t *value;
    char *fault;
    enum message_error code;
};

/* Adds bytes to a reader. */
void message_feed(struct message_reader *reader, const void *bytes, size_t length);
/* Adds what one read of fd gives; false at its end, or on an error. */
bool message_read(struct message_reader *reader, int fd);
/* Takes the next message; false if more bytes are needed. */
bool message_next(struct message_reader *reader, struct message *message);
/* Writes a value, and releases it; false if that fails. */
bool message_write(int fd, json_t *value);

#endif
