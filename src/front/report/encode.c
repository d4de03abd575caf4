#include "front/report/encode.h"

#include "base/text.h"
#include "query/render/paint.h"

#include <stdlib.h>
#include <string.h>

struct encoding encode_detect(const char *text, size_t length, struct encoding file)
{
    json_t *const as_utf8 = json_stringn(text, length);

    file.is_latin1 |= !as_utf8;
    json_decref(as_utf8);
    return file;
}

struct encoding encode_detect_source(const struct source *source)
{
    return encode_detect(source->text.data, source->text.length,
                         (struct encoding){.dialect = source->dialect});
}

static json_t *encode_bytes(const char *bytes, size_t length, struct encoding encoding)
{
    return encoding.is_latin1 ? json_bytes_n(bytes, length) : json_text_n(bytes, length);
}

json_t *encode_text_in(const char *text, struct encoding file)
{
    return text ? encode_bytes(text, strlen(text), file) : json_null();
}

/* In UTF-8, the bytes from 0x80 to 0xbf only continue a character. One that starts with 0xf0 or
 * more takes two places in JavaScript. */
size_t encode_width(const char *text, const char *end, struct encoding encoding)
{
    size_t width = 0;

    for (; text < end; text++) {
        const unsigned char byte = (unsigned char)*text;
        if (lex_newline(text) != 2)
            width += encoding.is_latin1 ? 1 : byte >= 0xf0 ? 2 : (byte & 0xc0) != 0x80;
    }
    return width;
}

json_t *encode_number(size_t number)
{
    return json_integer((json_int_t)number);
}

json_t *encode_runs(const struct unit_runs *runs)
{
    json_t *const list = json_array();

    for (size_t i = 0; i < runs->count; i++) {
        json_array_append_new(list, encode_number(runs->items[i].first));
        json_array_append_new(list, encode_number(runs->items[i].last));
    }
    return list;
}

json_t *encode_place(const struct origin *origin)
{
    if (!origin->name)
        return json_null();
    return json_pack("[oo]", json_text(origin->name),
                     encode_number(origin->kind <= ORIGIN_SYSTEM_FILE ? origin->line : 0));
}

/* Gives a text's lines one at a time. */
struct painter {
    const char *text;
    size_t at, length;
    unsigned char *paints;
    struct encoding encoding;
};

static struct painter painter_for(const char *text, size_t length, struct encoding encoding)
{
    return (struct painter){text, (size_t)(text_skip_bom(text) - text), length,
                            paint_text(text, length, encoding.dialect), encoding};
}

/* A piece starts with a digit for its paint. Blanks join the piece before them, to save room. */
static json_t *next_line(struct painter *painter)
{
    const char *const text = painter->text;
    json_t *const pieces = json_array();
    struct buf piece = {0};
    size_t end = painter->at;

    while (end < painter->length && !lex_newline(text + end))
        end++;
    for (size_t start = painter->at, at = start; start < end; start = at) {
        const unsigned char paint = painter->paints[start];
        while (at < end && (painter->paints[at] == paint || text[at] == ' ' || text[at] == '\t'))
            at++;
        piece.length = 0;
        buf_add_char(&piece, (char)('0' + paint));
        buf_add(&piece, text + start, at - start);
        json_array_append_new(pieces, encode_bytes(piece.data, piece.length, painter->encoding));
    }
    painter->at = end + lex_newline(text + end);
    buf_free(&piece);
    return pieces;
}

json_t *encode_lines(const char *text, size_t length, struct encoding encoding)
{
    struct painter painter = painter_for(text, length, encoding);
    json_t *const lines = json_array();

    while (painter.at < length)
        json_array_append_new(lines, next_line(&painter));
    free(painter.paints);
    return lines;
}

void encode_print_lines(struct buf *out, const struct buf *text, struct encoding encoding)
{
    struct painter painter = painter_for(text->data, text->length, encoding);

    buf_add_char(out, '[');
    while (painter.at < text->length) {
        encode_print(out, next_line(&painter));
        buf_add_char(out, ',');
    }
    buf_add_char(out, ']');
    free(painter.paints);
}

static int add_bytes(const char *bytes, size_t length, void *out)
{
    buf_add(out, bytes, length);
    return 0;
}

void encode_print(struct buf *out, json_t *value)
{
    /* Every string is UTF-8 by now, so only a lack of memory makes this fail. */
    if (json_dump_callback(value, add_bytes, out, JSON_COMPACT | JSON_ENSURE_ASCII) != 0)
        abort();
    json_decref(value);
}
