#include "base/json.h"

#include "base/buf.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_CHARACTER = 4 };

/* Jansson is the judge, since iconv and mbrtowc take some bytes for UTF-8 that it refuses. */
size_t json_character_length(const char *bytes, size_t left)
{
    for (size_t length = 1; length <= left && length <= LONGEST_CHARACTER; length++) {
        json_t *const character = json_stringn(bytes, length);
        if (character) {
            json_decref(character);
            return length;
        }
    }
    return 0;
}

static json_t *from_latin1(const char *bytes, size_t length, bool keeps_utf8)
{
    struct buf text = {0};

    buf_add_text(&text, "");
    for (size_t at = 0; at < length;) {
        const unsigned char byte = (unsigned char)bytes[at];
        const size_t kept = byte < 0x80  ? 1
                            : keeps_utf8 ? json_character_length(bytes + at, length - at)
                                         : 0;
        if (kept > 0)
            buf_add(&text, bytes + at, kept);
        else
            buf_format(&text, "%c%c", 0xc0 | byte >> 6, byte & 0xbf);
        at += kept > 0 ? kept : 1;
    }
    json_t *const value = json_stringn(text.data, text.length);
    buf_free(&text);
    return value;
}

json_t *json_text_n(const char *bytes, size_t length)
{
    json_t *const value = json_stringn(bytes, length);
    return value ? value : from_latin1(bytes, length, true);
}

json_t *json_text(const char *bytes)
{
    return bytes ? json_text_n(bytes, strlen(bytes)) : json_null();
}

json_t *json_adopt(char *bytes)
{
    json_t *const value = json_text(bytes);
    free(bytes);
    return value;
}

json_t *json_bytes_n(const char *bytes, size_t length)
{
    return from_latin1(bytes, length, false);
}

json_t *json_bytes(const char *bytes)
{
    return bytes ? json_bytes_n(bytes, strlen(bytes)) : json_null();
}

char *json_bytes_value(const json_t *value)
{
    const unsigned char *at = (const unsigned char *)json_string_value(value);
    struct buf bytes = {0};

    for (; at && *at && *at <= 0xc3; at += *at < 0x80 ? 1 : 2)
        buf_add_char(&bytes, (char)(*at < 0x80 ? *at : *at << 6 | (at[1] & 0x3f)));
    if (at && !*at)
        return buf_take(&bytes);
    buf_free(&bytes);
    return NULL;
}

json_t *json_list(const struct strvec *items, json_t *(*convert)(const char *))
{
    json_t *const array = json_array();

    for (size_t i = 0; i < items->count; i++)
        json_array_append_new(array, convert(items->items[i]));
    return array;
}

const char *json_string_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

void json_print(FILE *out, json_t *value)
{
    json_dumpf(value, out, JSON_ENCODE_ANY);
    json_decref(value);
}

void json_print_item(FILE *out, size_t index, json_t *value)
{
    fputs(index > 0 ? ",\n" : "\n", out);
    json_print(out, value);
}
