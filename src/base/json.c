#include "base/json.h"

#include "base/mem.h"

#include <iconv.h>
#include <stdlib.h>
#include <string.h>

struct recoder {
    const char *to, *from;
    iconv_t state; /* opened on first use */
};

/* Returns the converted bytes, terminated, and puts their number in *length. */
static char *recode(struct recoder *recoder, const char *bytes, size_t *length)
{
    size_t left = *length, room = left * 3;
    char *const result = mem_alloc(room + 1, 1);
    char *in = (char *)bytes, *out = result;

    if (!recoder->state)
        recoder->state = iconv_open(recoder->to, recoder->from);
    while (iconv(recoder->state, &in, &left, &out, &room) == (size_t)-1) {
        out = stpcpy(out, "\xef\xbf\xbd");
        room -= 3;
        in++;
        left--;
    }
    *length = (size_t)(out - result);
    return result;
}

static json_t *recoded_string(struct recoder *recoder, const char *bytes, size_t length)
{
    char *const text = recode(recoder, bytes, &length);
    json_t *const value = json_stringn(text, length);
    free(text);
    return value;
}

json_t *json_text_n(const char *bytes, size_t length)
{
    static struct recoder recoder = {.to = "UTF-8", .from = "UTF-8"};
    return recoded_string(&recoder, bytes, length);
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

json_t *json_bytes(const char *bytes)
{
    static struct recoder recoder = {.to = "UTF-8", .from = "ISO-8859-1"};
    return bytes ? recoded_string(&recoder, bytes, strlen(bytes)) : json_null();
}

char *json_bytes_value(const json_t *value)
{
    static struct recoder recoder = {.to = "ISO-8859-1", .from = "UTF-8"};
    size_t length = json_string_length(value);
    return json_is_string(value) ? recode(&recoder, json_string_value(value), &length) : NULL;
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
