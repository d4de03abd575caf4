#include "query/compare/hunks.h"

#include "base/digest.h"
#include "base/mem.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { CONTEXT = 3, LONGEST_FUNCTION = 40 };

/* Walks through one change. */
struct cutter {
    const struct change *change;
    bool file_numbers;
    size_t row;           /* the next of its line pairs */
    size_t passed[2];     /* the lines of each text before that */
    const char *function; /* the last such line that starts like a definition */
};

static const char *text_at(const struct cutter *cutter, int side, size_t line)
{
    const struct listing *const text = cutter->change->texts[side];

    return text ? text->text.data + text->lines[line].start : "";
}

static void advance(struct cutter *cutter)
{
    const size_t *const lines = cutter->change->lines.items[cutter->row++].lines;
    const char *const text = lines[0] != PAIRING_NONE ? text_at(cutter, 0, lines[0]) : "";

    if (isalpha((unsigned char)*text) || *text == '_' || *text == '$')
        cutter->function = text;
    for (int side = 0; side < 2; side++)
        cutter->passed[side] += lines[side] != PAIRING_NONE;
}

static bool is_changed(const struct cutter *cutter, size_t row)
{
    return row < cutter->change->lines.count &&
           cutter->change->lines.items[row].verdict == LINE_CHANGED;
}

static void add_line(struct hunk *hunk, const struct cutter *cutter, size_t row, int side)
{
    const size_t line = cutter->change->lines.items[row].lines[side];
    const bool changed = is_changed(cutter, row);

    if (line == PAIRING_NONE)
        return;
    buf_add_text(&hunk->body, !changed ? " " : side == 0 ? "-" : "+");
    buf_add(&hunk->body, text_at(cutter, side, line),
            listing_length(cutter->change->texts[side], line));
    struct hunk_line *const place = MEM_APPEND(hunk->lines, hunk->line_count);
    for (int each = 0; each < 2; each++) {
        const size_t own = cutter->change->lines.items[row].lines[each];
        const struct listing *const text = cutter->change->texts[each];
        if (text && own != PAIRING_NONE && (each == side || !changed))
            place->numbers[each] = text->lines[own].number;
    }
    if (hunk->body.data[hunk->body.length - 1] != '\n') {
        buf_add_text(&hunk->body, "\n\\ No newline at end of file\n");
        *MEM_APPEND(hunk->lines, hunk->line_count) = (struct hunk_line){0};
    }
    hunk->changed[side] += changed;
    hunk->count[side]++;
    hunk->count[!side] += !changed;
}

static size_t first_number(const struct cutter *cutter, int side, size_t passed, size_t count)
{
    const struct listing *const text = cutter->change->texts[side];
    const size_t number = passed + (count > 0);

    if (!cutter->file_numbers || !text || number == 0 || number > text->count)
        return number;
    /* The heading of a reading comes from no line. */
    return text->lines[number - 1].number || number == text->count ? text->lines[number - 1].number
                                                                   : text->lines[number].number;
}

/* Cuts the hunk that starts at the next row and ends before another. */
static struct hunk cut(struct cutter *cutter, size_t end)
{
    const struct change *const change = cutter->change;
    const size_t passed[] = {cutter->passed[0], cutter->passed[1]};
    size_t length = strcspn(cutter->function, "\r\n");

    length = length < LONGEST_FUNCTION ? length : LONGEST_FUNCTION;
    while (length > 0 && (isspace((unsigned char)cutter->function[length - 1]) ||
                          ((unsigned char)cutter->function[length] & 0xc0) == 0x80))
        length--;
    struct hunk hunk = {.name = change->name,
                        .present = {change->texts[0] != NULL, change->texts[1] != NULL},
                        .function = mem_strndup(cutter->function, length)};
    while (cutter->row < end) {
        size_t stop = cutter->row;
        for (; is_changed(cutter, stop); stop++)
            add_line(&hunk, cutter, stop, 0);
        for (stop += stop == cutter->row; cutter->row < stop; advance(cutter))
            add_line(&hunk, cutter, cutter->row, 1);
    }
    for (int side = 0; side < 2; side++)
        hunk.first[side] = first_number(cutter, side, passed[side], hunk.count[side]);
    return hunk;
}

/* seen has the hunks' keys, in the same order. */
static void keep(struct hunks *hunks, struct map *seen, struct hunk hunk,
                 const struct change *change)
{
    const struct digest body = digest_bytes(hunk.body.data, hunk.body.length);
    const size_t index = map_number(seen, mem_format("%d%d %zu %zu %s%s", hunk.present[0],
                                                     hunk.present[1], hunk.first[0], hunk.first[1],
                                                     digest_name(body).text, hunk.name));

    if (index < hunks->count) {
        buf_free(&hunk.body);
        free(hunk.lines);
        free(hunk.function);
    } else {
        *MEM_APPEND(hunks->items, hunks->count) = hunk;
    }
    struct hunk *const kept = &hunks->items[index];
    for (size_t i = 0; i < change->pair_count; i++)
        *MEM_APPEND(kept->pairs, kept->pair_count) = change->pairs[i];
}

static void add_hunks(struct hunks *hunks, struct map *seen, struct cutter *cutter)
{
    const size_t rows = cutter->change->lines.count;

    for (size_t at = 0; at < rows; at++) {
        if (!is_changed(cutter, at))
            continue;
        while (cutter->row + CONTEXT < at)
            advance(cutter);
        for (size_t next = at; next < rows && next <= at + (size_t)2 * CONTEXT + 1; next++)
            at = is_changed(cutter, next) ? next : at;
        const size_t end = at + 1 + CONTEXT;
        keep(hunks, seen, cut(cutter, end < rows ? end : rows), cutter->change);
    }
}

static int by_place(const void *left, const void *right)
{
    const struct hunk *const a = left, *const b = right;
    int order = strcmp(a->name, b->name);

    if (order == 0)
        order = memcmp(b->present, a->present, sizeof a->present);
    if (order == 0)
        order = (a->first[0] > b->first[0]) - (a->first[0] < b->first[0]);
    return order ? order : (a->pairs[0] > b->pairs[0]) - (a->pairs[0] < b->pairs[0]);
}

struct hunks hunks_of(const struct changes *changes, bool file_numbers)
{
    struct hunks hunks = {0};
    struct map seen = {0};

    for (size_t i = 0; i < changes->count; i++)
        add_hunks(&hunks, &seen,
                  &(struct cutter){&changes->items[i], file_numbers, .function = ""});
    map_free(&seen);
    if (hunks.count > 1)
        qsort(hunks.items, hunks.count, sizeof *hunks.items, by_place);
    return hunks;
}
