/* The two ways to write a route cannot be confused: bytes run from 80 to bf, and no delta is as
 * large as 80. The first hop decides which is in use, except that "90,85" is taken for bad deltas.
 */
#include "gmroute_text.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { QUOTED_LENGTH = 16 }; /* as much of a bad word as a message repeats */

/* A run of text between commas and blanks. */
struct word {
    const char *start, *end;
};

unsigned char gmroute_byte(int delta)
{
    return (unsigned char)(0x80U | ((unsigned)delta & 0x3fU));
}

int gmroute_delta(unsigned char byte)
{
    return (byte & 0x1f) - (byte & 0x20);
}

bool gmroute_equal(const struct gmroute *a, const struct gmroute *b)
{
    return a->length == b->length &&
           (a->length == GMROUTE_NONE || memcmp(a->bytes, b->bytes, a->length) == 0);
}

static bool is_blank(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static const char *skip_blanks(const char *text)
{
    while (is_blank(*text))
        text++;
    return text;
}

static struct word word_at(const char *text)
{
    struct word word = {text, text};

    while (*word.end && *word.end != ',' && !is_blank(*word.end))
        word.end++;
    return word;
}

/* Returns the value of the two hex digits at text, or -1. */
static int hex_pair(const char *text)
{
    int value = 0;

    for (int i = 0; i < 2; i++) {
        const int c = tolower((unsigned char)text[i]);
        if (!isxdigit(c))
            return -1;
        value = value * 16 + (isdigit(c) ? c - '0' : c - 'a' + 10);
    }
    return value;
}

/* Each of these two reads a word, and returns NULL or what is wrong with it. */
static const char *read_byte(struct word word, unsigned char *byte)
{
    if (word.start[0] == '0' && tolower((unsigned char)word.start[1]) == 'x')
        word.start += 2;
    const int value = word.end - word.start == 2 ? hex_pair(word.start) : -1;
    if (value < 0x80 || value > 0xbf)
        return "is not a route byte (80 to bf), as the first hop is";
    *byte = (unsigned char)value;
    return NULL;
}

static const char *read_delta(struct word word, unsigned char *byte)
{
    const bool negative = *word.start == '-';
    const char *const digits = word.start + (negative || *word.start == '+');
    const char *at = digits;
    int size = 0;

    for (; *at >= '0' && *at <= '9'; at++)
        if (size <= -GMROUTE_MIN_DELTA)
            size = size * 10 + (*at - '0');
    if (at == digits || at != word.end)
        return "is not a delta (a whole number from -32 to 31)";
    const int delta = negative ? -size : size;
    if (delta < GMROUTE_MIN_DELTA || delta > GMROUTE_MAX_DELTA)
        return "is out of range: a delta is from -32 to 31";
    *byte = gmroute_byte(delta);
    return NULL;
}

static bool refuse(struct gmroute_text *why, unsigned hop, struct word word, const char *fault)
{
    const int shown =
        word.end - word.start > QUOTED_LENGTH ? QUOTED_LENGTH : (int)(word.end - word.start);

    if (shown == 0)
        snprintf(why->text, sizeof why->text, "hop %u is missing", hop);
    else
        snprintf(why->text, sizeof why->text, "hop %u: '%.*s%s' %s", hop, shown, word.start,
                 word.start + shown < word.end ? "..." : "", fault);
    return false;
}

static bool parse(const char *text, const char *(*read_hop)(struct word, unsigned char *),
                  struct gmroute *route, struct gmroute_text *why)
{
    struct gmroute parsed = {0};

    text = skip_blanks(text);
    for (bool more = *text != '\0'; more; parsed.length++) {
        const struct word word = word_at(text);
        const char *const fault = parsed.length == GMROUTE_MAX_HOPS
                                      ? "is too many: a route has at most 24 hops"
                                      : read_hop(word, &parsed.bytes[parsed.length]);
        if (fault)
            return refuse(why, parsed.length + 1U, word, fault);
        text = skip_blanks(word.end);
        more = *text != '\0';
        if (*text == ',')
            text = skip_blanks(text + 1);
    }
    *route = parsed;
    return true;
}

bool gmroute_parse(const char *text, struct gmroute *route, struct gmroute_text *why)
{
    unsigned char byte;

    if (strcmp(text, "empty") == 0)
        text = "";
    const bool decimal_list = strchr(text, ',') && !strpbrk(text, "abcdefxABCDEFX");
    const bool in_hex = !decimal_list && !read_byte(word_at(skip_blanks(text)), &byte);
    return parse(text, in_hex ? read_byte : read_delta, route, why);
}

bool gmroute_parse_deltas(const char *text, struct gmroute *route, struct gmroute_text *why)
{
    return parse(text, read_delta, route, why);
}

static struct gmroute_text print(const struct gmroute *route, bool in_hex)
{
    struct gmroute_text out = {""};
    char *end = out.text;

    if (route->length > GMROUTE_MAX_HOPS)
        return (struct gmroute_text){"none"};
    if (route->length == 0)
        return (struct gmroute_text){"empty"};
    for (unsigned i = 0; i < route->length; i++) {
        const size_t room = (size_t)(out.text + sizeof out.text - end);
        end += in_hex ? snprintf(end, room, "%s%02x", i ? " " : "", route->bytes[i])
                      : snprintf(end, room, "%s%d", i ? "," : "", gmroute_delta(route->bytes[i]));
    }
    return out;
}

struct gmroute_text gmroute_deltas(const struct gmroute *route)
{
    return print(route, false);
}

struct gmroute_text gmroute_hex(const struct gmroute *route)
{
    return print(route, true);
}

bool gmroute_parse_mac(const char *text, unsigned char mac[GMROUTE_MAC_LENGTH])
{
    for (int i = 0; i < GMROUTE_MAC_LENGTH; i++, text += 2) {
        if (i > 0 && (*text == ':' || *text == '-'))
            text++;
        const int value = hex_pair(text);
        if (value < 0)
            return false;
        mac[i] = (unsigned char)value;
    }
    return *text == '\0';
}

struct gmroute_text gmroute_mac(const unsigned char mac[GMROUTE_MAC_LENGTH])
{
    struct gmroute_text out;

    snprintf(out.text, sizeof out.text, "%02x:%02x:%02x:%02x:%02x:%02x", mac[0], mac[1], mac[2],
             mac[3], mac[4], mac[5]);
    return out;
}
