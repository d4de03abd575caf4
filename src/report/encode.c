#include "report/encode.h"

#include "base/mem.h"
#include "base/text.h"
#include "render/paint.h"

#include <stdlib.h>
#include <string.h>

/* U+FFFD would make texts that differ look the same. Latin-1 has a character for every byte. */
static json_t *encode_bytes(const char *bytes, size_t length)
{
    json_t *value = json_stringn(bytes, length);
    struct buf text = {0};

    if (value)
        return value;
    for (size_t i = 0; i < length; i++) {
        const unsigned char byte = (unsigned char)bytes[i];
        if (byte >= 0x80)
            buf_add_char(&text, (char)(0xc0 | byte >> 6));
        buf_add_char(&text, (char)(byte >= 0x80 ? byte & 0xbf : byte));
    }
    value = json_stringn(text.data, text.length);
    buf_free(&text);
    return value;
}

json_t *encode_text(const char *text)
{
    return text ? encode_bytes(text, strlen(text)) : json_null();
}

json_t *encode_number(size_t number)
{
    return json_integer((json_int_t)number);
}

void encode_add_to_runs(json_t *runs, size_t number)
{
    json_t *const last = json_array_get(runs, json_array_size(runs) - 1);

    if (last && (size_t)json_integer_value(last) + 1 >= number) {
        json_integer_set(last, (json_int_t)number);
        return;
    }
    json_array_append_new(runs, encode_number(number));
    json_array_append_new(runs, encode_number(number));
}

json_t *encode_place(const struct origin *origin)
{
    if (!origin->name)
        return json_null();
    return json_pack("[oo]", encode_text(origin->name),
                     encode_number(origin->kind <= ORIGIN_SYSTEM_FILE ? origin->line : 0));
}

/* A piece starts with a digit for its paint. Blanks join the piece before them, to save room. */
static json_t *encode_line(const char *text, const unsigned char *paints, size_t length)
{
    json_t *const pieces = json_array();
    struct buf piece = {0};

    for (size_t start = 0, end = 0; start < length; start = end) {
        while (end < length &&
               (paints[end] == paints[start] || text[end] == ' ' || text[end] == '\t'))
            end++;
        piece.length = 0;
        buf_add_char(&piece, (char)('0' + paints[start]));
        buf_add(&piece, text + start, end - start);
        json_array_append_new(pieces, encode_bytes(piece.data, piece.length));
    }
    buf_free(&piece);
    return pieces;
}

json_t *encode_lines(const char *text, size_t length, struct dialect dialect)
{
    unsigned char *const paints = paint_text(text, length, dialect);
    json_t *const lines = json_array();

    for (size_t start = (size_t)(text_skip_bom(text) - text); start < length;) {
        size_t end = start;
        while (end < length && !lex_newline(text + end))
            end++;
        json_array_append_new(lines, encode_line(text + start, paints + start, end - start));
        start = end + lex_newline(text + end);
    }
    free(paints);
    return lines;
}

static int add_bytes(const char *bytes, size_t length, void *out)
{
    buf_add(out, bytes, length);
    return 0;
}

void encode_print(struct buf *out, json_t *value)
{
    if (json_dump_callback(value, add_bytes, out, JSON_COMPACT | JSON_ENSURE_ASCII) != 0)
        diag_fatal("cannot put the report's data into JSON");
    json_decref(value);
}

json_t *encode_pooled(struct map *pool, json_t *value)
{
    struct buf text = {0};

    encode_print(&text, value);
    const struct map_entry *const entry = map_enter(pool, text.data);
    buf_free(&text);
    return encode_number((size_t)(entry - pool->entries));
}

static json_t *encode_uses(struct map *pool, const struct uses *uses)
{
    json_t *const list = json_array();

    for (size_t i = 0; i < uses->count; i++) {
        const struct use *const use = &uses->items[i];
        json_t *const value = json_pack("[ooooii]", encode_text(use->name),
                                        encode_text(use->parameters), encode_text(use->body),
                                        encode_place(&use->origin), (int)use->depth, use->pasted);
        json_array_append_new(list, encode_pooled(pool, value));
    }
    return list;
}

json_t *encode_condition(struct map *pool, const struct why_condition *condition)
{
    return encode_pooled(pool,
                         json_pack("[oooio]", encode_text(condition->file),
                                   encode_number(condition->line), encode_text(condition->text),
                                   condition->held, encode_uses(pool, &condition->uses)));
}

json_t *encode_stretch(struct map *pool, const struct why *why, const struct stretch *stretch,
                       const struct uses *uses)
{
    json_t *const numbers = json_array();
    struct listing part = {0};

    listing_copy(&part, &why->expansion.listing, stretch->first, stretch->count);
    for (size_t i = 0; i < part.count; i++)
        json_array_append_new(numbers, encode_number(part.lines[i].number));
    json_t *const lines =
        encode_lines(part.text.data ? part.text.data : "", part.text.length, why->trace->dialect);
    listing_free(&part);
    return encode_pooled(pool, json_pack("[ooooo]", encode_number(stretch->first_line),
                                         encode_number(stretch->last_line), lines, numbers,
                                         encode_uses(pool, uses)));
}

json_t *encode_branches(struct map *pool, const struct source *source)
{
    const struct directive *const directives = source->directives;
    json_t *const list = json_array();

    for (uint32_t i = 0; i < source->directive_count; i++) {
        const struct directive *const branch = &directives[i];
        if (branch->kind >= DIRECTIVE_ENDIF)
            continue;
        json_array_append_new(
            list, json_pack("[ooooo]", encode_number(branch->first_line),
                            encode_number(branch->line), encode_number(branch->next_line - 1),
                            encode_number(directives[branch->next].first_line - 1),
                            encode_number(directives[branch->group].line)));
    }
    return encode_pooled(pool, list);
}
