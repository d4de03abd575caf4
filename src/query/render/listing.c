#include "query/render/listing.h"

#include "base/mem.h"
#include "lang/syntax/lex.h"

#include <stdlib.h>
#include <string.h>

void listing_add(struct listing *listing, const char *text, size_t length, uint32_t number)
{
    const size_t start = listing->text.length;

    buf_add(&listing->text, text, length);
    const char *const data = listing->text.data;
    for (size_t at = start; at < start + length; at++) {
        if (at > 0 && lex_newline(data + at - 1) != 1)
            continue;
        number += at > start && number > 0;
        *MEM_APPEND(listing->lines, listing->count) = (struct listing_line){at, .number = number};
    }
}

void listing_copy(struct listing *listing, const struct listing *from, size_t first, size_t count)
{
    for (size_t i = first; i < first + count; i++) {
        struct listing_line *const line = MEM_APPEND(listing->lines, listing->count);
        *line = from->lines[i];
        line->start = listing->text.length;
        buf_add(&listing->text, from->text.data + from->lines[i].start, listing_length(from, i));
    }
}

static size_t start_of(const struct listing *listing, size_t line)
{
    return line < listing->count ? listing->lines[line].start : listing->text.length;
}

size_t listing_length(const struct listing *listing, size_t line)
{
    return start_of(listing, line + 1) - listing->lines[line].start;
}

struct digest_name listing_name(const struct listing *listing, size_t first, size_t count)
{
    const size_t start = start_of(listing, first),
                 length = start_of(listing, first + count) - start;

    return digest_name(digest_bytes(length > 0 ? listing->text.data + start : "", length));
}

void listing_truncate(struct listing *listing, size_t count)
{
    if (count >= listing->count)
        return;
    listing->text.length = listing->lines[count].start;
    listing->text.data[listing->text.length] = '\0';
    listing->count = count;
}

void listing_add_pins(struct listing *listing)
{
    struct listing pinned = {0};
    struct listing_pin here = {1, NULL};

    for (size_t i = 0; i < listing->count; i++, here.line++) {
        const struct listing_pin pin = listing->lines[i].pin;
        const bool renames = pin.file && pin.file != here.file;
        if (renames || (pin.line > 0 && pin.line != here.line)) {
            char *const text =
                mem_format("#line %u%s%s\n", pin.line, renames ? " " : "", renames ? pin.file : "");
            listing_add(&pinned, text, strlen(text), 0);
            free(text);
            here = (struct listing_pin){pin.line, renames ? pin.file : here.file};
        }
        listing_copy(&pinned, listing, i, 1);
    }
    listing_free(listing);
    *listing = pinned;
}

bool listing_same(const struct listing *a, const struct listing *b)
{
    return a->text.length == b->text.length &&
           (a->text.length == 0 || memcmp(a->text.data, b->text.data, a->text.length) == 0);
}

void listing_free(struct listing *listing)
{
    buf_free(&listing->text);
    free(listing->lines);
    *listing = (struct listing){0};
}
