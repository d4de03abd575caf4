#include "lang/value/literal.h"

#include "base/text.h"

#include <ctype.h>
#include <jansson.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

static const char escape_letters[] = "abfnrtv\\\"'?e";
static const char escape_bytes[] = "\a\b\f\n\r\t\v\\\"'?\033";

/* Returns 16 for a byte that is no digit. */
static unsigned digit_of(char byte)
{
    const int lower = tolower((unsigned char)byte);
    return isdigit(lower)    ? (unsigned)lower - '0'
           : isxdigit(lower) ? (unsigned)lower - 'a' + 10
                             : 16;
}

/* Returns what follows the digits, or NULL if there are none or they pass 64 bits. */
static const char *read_digits(const char *text, struct integer *number)
{
    const int mark = text[0] == '0' ? tolower((unsigned char)text[1]) : 0;
    const unsigned base = mark == 'x'                     ? 16
                          : mark == 'b'                   ? 2
                          : isdigit(mark) || mark == '\'' ? 8
                                                          : 10;
    const char *const first = text + (base == 16 || base == 2 ? 2 : 0), *at = first;

    number->notation = base == 16  ? NOTATION_HEX
                       : base == 8 ? NOTATION_OCTAL
                       : base == 2 ? NOTATION_BINARY
                                   : NOTATION_DECIMAL;
    for (; digit_of(*at) < base || *at == '\''; at++) {
        if (*at == '\'')
            continue;
        if (number->bits > (UINT64_MAX - digit_of(*at)) / base)
            return NULL;
        number->bits = number->bits * base + digit_of(*at);
        if (isupper((unsigned char)*at))
            number->notation = NOTATION_BIG_HEX;
    }
    return at > first ? at : NULL;
}

/* Reads the least type that a suffix allows. */
static bool read_suffix(const char *suffix, struct integer_type *type)
{
    const bool leads = tolower((unsigned char)*suffix) == 'u';
    const char *const ells = suffix + leads;
    const size_t count = strspn(ells, *ells == 'l' ? "l" : "L");
    const bool trails = !leads && tolower((unsigned char)ells[count]) == 'u';

    type->rank = count == 0 ? RANK_INT : count == 1 ? RANK_LONG : RANK_LONG_LONG;
    type->is_unsigned = leads || trails;
    return count <= 2 && !ells[count + trails];
}

bool literal_number(const struct machine *machine, bool is_c90, const struct token *token,
                    struct integer *number)
{
    char *const text = lex_spelling(token);

    *number = (struct integer){0};
    const char *const suffix = read_digits(text, number);
    const bool well_formed = suffix && read_suffix(suffix, &number->type);
    free(text);
    const bool decimal = number->notation == NOTATION_DECIMAL;
    for (struct integer_type *type = &number->type; well_formed; type->rank++) {
        if (number->bits <= integer_most(machine, *type))
            return true;
        if (!decimal &&
            number->bits <= integer_most(machine, (struct integer_type){type->rank, true})) {
            type->is_unsigned = true;
            return true;
        }
        if (type->rank == RANK_LONG_LONG ||
            (type->rank == RANK_LONG && is_c90 && decimal && !type->is_unsigned))
            break;
    }
    return false;
}

/* Reads what follows a backslash, and returns what follows that; NULL unless it gives one byte. */
static const char *read_escape(const char *at, struct buf *bytes)
{
    const char *const letter = *at ? strchr(escape_letters, *at) : NULL;
    const unsigned base = *at == 'x' ? 16 : 8;
    const char *const first = at + (base == 16);
    unsigned code = 0;

    if (letter) {
        buf_add_char(bytes, escape_bytes[letter - escape_letters]);
        return at + 1;
    }
    for (at = first; digit_of(*at) < base && code <= UCHAR_MAX && (base == 16 || at < first + 3);)
        code = code * base + digit_of(*at++);
    buf_add_char(bytes, (char)code);
    return at > first && code <= UCHAR_MAX ? at : NULL;
}

static bool unquote(const char *text, char quote, struct buf *bytes)
{
    const char *at = *text == quote ? text + 1 : NULL;

    while (at && *at && *at != quote) {
        if (*at == '\\')
            at = read_escape(at + 1, bytes);
        else
            buf_add_char(bytes, *at++);
    }
    return at && *at == quote;
}

static bool is_ascii(const char *text)
{
    while (*text && isascii((unsigned char)*text))
        text++;
    return !*text;
}

bool literal_character(const struct machine *machine, const struct token *token,
                       struct integer *number)
{
    const struct integer_type plain_char = {RANK_CHAR, machine->char_is_unsigned};
    char *const text = lex_spelling(token);
    struct buf bytes = {0};
    const bool known = is_ascii(text) && unquote(text, '\'', &bytes) && bytes.length > 0 &&
                       bytes.length * machine->bits[RANK_CHAR] <= machine->bits[RANK_INT];

    *number = (struct integer){0};
    for (size_t i = 0; known && i < bytes.length; i++)
        number->bits = number->bits << machine->bits[RANK_CHAR] | (unsigned char)bytes.data[i];
    if (bytes.length == 1)
        *number = integer_convert(machine, *number, plain_char);
    *number = integer_convert(machine, *number, (struct integer_type){RANK_INT, false});
    buf_free(&bytes);
    free(text);
    return known;
}

bool literal_wide_character(const struct token *token, uint64_t *code)
{
    char *const text = lex_spelling(token);
    struct buf bytes = {0};
    const bool known = is_ascii(text) && unquote(text + 1, '\'', &bytes) && bytes.length == 1;

    *code = known ? (unsigned char)bytes.data[0] : 0;
    buf_free(&bytes);
    free(text);
    return known;
}

bool literal_string(const struct token *token, struct buf *bytes)
{
    char *const text = lex_spelling(token);
    const bool known = unquote(text + (text_after(text, "u8") ? 2 : 0), '"', bytes);

    free(text);
    return known;
}

char *literal_quote(const struct buf *bytes)
{
    json_t *const utf8 = json_stringn(bytes->data, bytes->length);
    struct buf text = {0};

    buf_add_char(&text, '"');
    for (size_t i = 0; i < bytes->length; i++) {
        const unsigned char byte = (unsigned char)bytes->data[i];
        const char *const escape = byte ? strchr(escape_bytes, byte) : NULL;
        if (escape && !strchr("'?\033", byte))
            buf_format(&text, "\\%c", escape_letters[escape - escape_bytes]);
        else if (isascii(byte) ? isprint(byte) : utf8 != NULL)
            buf_add_char(&text, (char)byte);
        else
            buf_format(&text, "\\%03o", byte);
    }
    buf_add_char(&text, '"');
    json_decref(utf8);
    return buf_take(&text);
}
