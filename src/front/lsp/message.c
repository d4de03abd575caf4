#include "front/lsp/message.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

static const char length_name[] = "Content-Length:";
enum { NAME_BYTES = sizeof length_name - 1, LOAD_FLAGS = JSON_DECODE_ANY | JSON_ALLOW_NUL };

void message_feed(struct message_reader *reader, const void *bytes, size_t length)
{
    struct buf *const held = &reader->bytes;

    if (reader->taken > 0) {
        held->length -= reader->taken;
        memmove(held->data, held->data + reader->taken, held->length);
        reader->taken = 0;
    }
    buf_add(held, bytes, length);
}

bool message_read(struct message_reader *reader, int fd)
{
    char bytes[1 << 16];
    const ssize_t count = read(fd, bytes, sizeof bytes);

    if (count > 0)
        message_feed(reader, bytes, (size_t)count);
    return count > 0 || (count < 0 && (errno == EINTR || errno == EAGAIN));
}

static bool names_length(const char *at)
{
    return strncasecmp(at, length_name, NAME_BYTES) == 0;
}

/* Passes over what is not to be read, and tells whether a header may start there. */
static bool skip(struct message_reader *reader)
{
    const size_t left = reader->bytes.length - reader->taken;
    const size_t dropped = left < reader->unwanted ? left : reader->unwanted;

    reader->taken += dropped;
    reader->unwanted -= dropped;
    while (reader->is_lost && reader->bytes.length - reader->taken >= NAME_BYTES) {
        reader->is_lost = !names_length(reader->bytes.data + reader->taken);
        reader->taken += reader->is_lost;
    }
    return !reader->is_lost && reader->taken < reader->bytes.length;
}

/* Finds the length among lines that each end in CRLF. */
static bool parse_length(const char *at, const char *end, size_t *length)
{
    while (at < end && !names_length(at))
        at = (const char *)memmem(at, (size_t)(end - at), "\r\n", 2) + 2;
    if (at == end)
        return false;
    at += NAME_BYTES + strspn(at + NAME_BYTES, " \t");
    char *rest;
    *length = (size_t)strtoumax(at, &rest, 10);
    return isdigit((unsigned char)*at) && *length != SIZE_MAX && rest[strspn(rest, " \t")] == '\r';
}

/* Returns the top six bits of the UTF-16 unit in a \u escape, or 0 if there is none. */
static unsigned long unit_class(const char *at)
{
    if (!text_after(at, "\\u") || strspn(at + 2, "0123456789abcdefABCDEF") < 4)
        return 0;
    return strtoul((char[]){at[2], at[3], '\0'}, NULL, 16) & 0xFC;
}

/* An editor may send half a surrogate pair, or a byte that is no UTF-8. Jansson refuses both, and
 * the edit would be lost. So each becomes a character that is also one unit long. */
static json_t *load_mended(const char *bytes, size_t length, json_error_t *error)
{
    enum { HIGH = 0xD8, LOW = 0xDC, ESCAPE_BYTES = 6 };
    json_t *const as_utf8 = json_text_n(bytes, length);
    const char *at = json_string_value(as_utf8);
    const char *const end = at + json_string_length(as_utf8);
    struct buf mended = {0};

    buf_add_text(&mended, "");
    for (size_t step; at < end; at += step) {
        const unsigned long class = unit_class(at);
        const bool is_pair = class == HIGH && unit_class(at + ESCAPE_BYTES) == LOW;
        const bool is_half = !is_pair && (class == HIGH || class == LOW);
        step = is_pair ? 2 * ESCAPE_BYTES : is_half ? ESCAPE_BYTES : text_after(at, "\\\\") ? 2 : 1;
        buf_add(&mended, is_half ? "\\uFFFD" : at, step);
    }
    json_t *const value = json_loadb(mended.data, mended.length, LOAD_FLAGS, error);
    json_decref(as_utf8);
    buf_free(&mended);
    return value;
}

bool message_next(struct message_reader *reader, struct message *message)
{
    if (!skip(reader))
        return false;
    const char *const start = reader->bytes.data + reader->taken;
    const size_t left = reader->bytes.length - reader->taken;
    const char *const gap = memmem(
        start, left < MESSAGE_MOST_HEADER_BYTES ? left : MESSAGE_MOST_HEADER_BYTES, "\r\n\r\n", 4);
    size_t length;
    json_error_t error;

    if (!gap && left < MESSAGE_MOST_HEADER_BYTES)
        return false;
    *message = (struct message){.code = ERROR_PARSE};
    if (!gap || !parse_length(start, gap + 2, &length)) {
        message->fault = mem_strdup("a message's header has no sound Content-Length");
        reader->is_lost = true;
        reader->taken++;
        return true;
    }
    const size_t head = (size_t)(gap + 4 - start);
    if (length > MESSAGE_MOST_BYTES) {
        message->code = ERROR_INVALID_REQUEST;
        message->fault = mem_format("a message of %zu bytes is over the limit of %d MiB", length,
                                    MESSAGE_MOST_BYTES >> 20);
        reader->taken += head;
        reader->unwanted = length;
        return true;
    }
    if (left - head < length)
        return false;
    reader->taken += head + length;
    message->value = json_loadb(start + head, length, LOAD_FLAGS, &error);
    if (!message->value && !(message->value = load_mended(start + head, length, &error)))
        message->fault = mem_format("a message is no JSON: %s", error.text);
    return true;
}

bool message_write(int fd, json_t *value)
{
    char *const body = json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY);
    char *const whole = mem_format("%s %zu\r\n\r\n%s", length_name, strlen(body), body);
    const bool is_written = fs_write_all(fd, whole, strlen(whole));

    json_decref(value);
    free(body);
    free(whole);
    return is_written;
}
