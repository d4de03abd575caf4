#include "front/lsp/position.h"

#include "base/text.h"
#include "front/cli/diagnostics.h"
#include "lang/syntax/lex.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

char *position_path(const char *uri)
{
    const char *at = uri ? text_after(uri, "file:") : NULL;
    struct buf path = {0};

    if (at && text_after(at, "//"))
        at += text_after(at, "//localhost/") ? strlen("//localhost") : 2;
    if (!at || *at != '/')
        return NULL;
    for (; *at; at++) {
        if (*at == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2])) {
            buf_add_char(&path, (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16));
            at += 2;
        } else {
            buf_add_char(&path, *at);
        }
    }
    return buf_take(&path);
}

json_t *position_uri(const char *path)
{
    return json_adopt(diagnostics_uri(path));
}

static json_int_t number(const json_t *position, const char *key)
{
    const json_t *const value = json_object_get(position, key);
    return json_is_integer(value) ? json_integer_value(value) : -1;
}

bool position_is_sound(const json_t *position)
{
    return number(position, "line") >= 0 && number(position, "line") <= INT32_MAX &&
           number(position, "character") >= 0;
}

uint32_t position_line(const json_t *position)
{
    return (uint32_t)number(position, "line") + 1;
}

static bool ends_line(const struct buf *text, size_t at)
{
    return at >= text->length || text->data[at] == '\n' || text->data[at] == '\r';
}

/* Returns where a line starts. A byte order mark is no character. */
static size_t seek(struct ruler *ruler, uint32_t line)
{
    const struct buf *const text = ruler->text;

    if (line <= ruler->line || ruler->start == 0)
        *ruler = (struct ruler){text, (size_t)(text_skip_bom(text->data) - text->data), 0};
    for (; ruler->line + 1 < line && ruler->start < text->length; ruler->line++) {
        while (!ends_line(text, ruler->start))
            ruler->start++;
        ruler->start += lex_newline(text->data + ruler->start);
    }
    return ruler->start;
}

uint32_t position_last_line(const struct buf *text)
{
    struct ruler ruler = {.text = text};

    seek(&ruler, UINT32_MAX);
    return ruler.line > 0 ? ruler.line : 1;
}

/* Steps over a character, and returns its units. A byte that is no part of UTF-8, as in Latin-1, is
 * a character by itself. */
static int step(const struct buf *text, size_t *at)
{
    const size_t length = json_character_length(text->data + *at, text->length - *at);

    *at += length > 0 ? length : 1;
    return length == 4 ? 2 : 1;
}

size_t position_offset(const struct buf *text, const json_t *position)
{
    size_t at = seek(&(struct ruler){.text = text}, position_line(position));
    json_int_t left = number(position, "character");

    for (size_t next = at; !ends_line(text, at) && (left -= step(text, &next)) >= 0;)
        at = next;
    return at;
}

json_t *position_at(struct ruler *ruler, uint32_t line, size_t byte)
{
    const size_t start = seek(ruler, line);
    json_int_t character = 0;

    for (size_t at = start; at - start < byte && !ends_line(ruler->text, at);)
        character += step(ruler->text, &at);
    return json_pack("{sI sI}", "line", (json_int_t)line - 1, "character", character);
}

static json_t *range(struct ruler *ruler, uint32_t first, size_t from, uint32_t last, size_t to)
{
    json_t *const start = position_at(ruler, first, from);
    return json_pack("{so so}", "start", start, "end", position_at(ruler, last, to));
}

json_t *position_lines(struct ruler *ruler, uint32_t first, uint32_t last)
{
    return range(ruler, first, 0, last, SIZE_MAX);
}

json_t *position_span(struct ruler *ruler, uint32_t line, const char *bytes, size_t length)
{
    const size_t at = (size_t)(bytes - ruler->text->data) - seek(ruler, line);
    return range(ruler, line, at, line, at + length);
}

json_t *position_name(struct ruler *ruler, uint32_t line, const char *name)
{
    const char *const start = ruler->text->data + seek(ruler, line);
    struct lexer lexer = lex_start(start, strcspn(start, "\r\n"), (struct dialect){0});

    for (struct token token; name && (token = lex_code(&lexer)).kind != TOKEN_END;)
        if (lex_is(&token, name))
            return position_span(ruler, line, token.text, token.length);
    return position_lines(ruler, line, line);
}
