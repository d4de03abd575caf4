#include "query/compare/hunks.h"

#include "base/digest.h"
#include "base/mem.h"
#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { CONTEXT = 3, LONGEST_FUNCTION = 40 };

/* Walks through one change. */
struct cutter {
    const struct change *change;
    bool is_patch;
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
    static const char note[] = " No newline at end of file";
    const size_t *const lines = cutter->change->lines.items[row].lines;
    const bool changed = is_changed(cutter, row);

    if (lines[side] == PAIRING_NONE)
        return;
    struct hunk_line line = {(char)(changed ? "-+"[side] : ' '), text_at(cutter, side, lines[side]),
                             .length = listing_length(cutter->change->texts[side], lines[side])};
    const bool has_newline = line.length > 0 && line.text[line.length - 1] == '\n';
    line.length -= has_newline;
    for (int each = 0; each < 2; each++) {
        const struct listing *const text = cutter->change->texts[each];
        if (text && lines[each] != PAIRING_NONE && (each == side || !changed))
            line.numbers[each] = text->lines[lines[each]].number;
    }
    *MEM_APPEND(hunk->lines, hunk->line_count) = line;
    if (!has_newline)
        *MEM_APPEND(hunk->lines, hunk->line_count) =
            (struct hunk_line){'\\', note, strlen(note), {0}};
    hunk->changed[side] += changed;
    hunk->count[side]++;
    hunk->count[!side] += !changed;
}

static size_t first_number(const struct cutter *cutter, int side, size_t passed, size_t count)
{
    const struct listing *const text = cutter->change->texts[side];
    const size_t number = passed + (count > 0);

    if (!cutter->is_patch || !text || number == 0 || number > text->count)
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

    length = text_character_start(cutter->function,
                                  length < LONGEST_FUNCTION ? length : LONGEST_FUNCTION);
    while (length > 0 && isspace((unsigned char)cutter->function[length - 1]))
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

void hunks_add_line(struct buf *out, const struct hunk_line *line)
{
    buf_add_char(out, line->sign);
    buf_add(out, line->text, line->length);
}

static bool is_edit(const struct hunk_line *line)
{
    return line->sign == '-' || line->sign == '+';
}

/* Returns, to free, a word that is equal for hunks that are to be one. */
static char *key_of(const struct hunk *hunk, bool is_patch)
{
    struct buf text = {0};

    if (!is_patch)
        buf_add(&text, hunk->first, sizeof hunk->first);
    for (const struct hunk_line *line = hunk->lines; line < hunk->lines + hunk->line_count;
         line++) {
        if (is_patch && !is_edit(line))
            continue;
        if (is_patch)
            buf_add(&text, line->numbers, sizeof line->numbers);
        hunks_add_line(&text, line);
        buf_add_char(&text, '\n');
    }
    const struct digest digest = digest_bytes(text.data, text.length);
    buf_free(&text);
    return mem_format("%d%d%s%s", hunk->present[0], hunk->present[1], digest_name(digest).text,
                      hunk->name);
}

/* Seeks a line in a hunk, from *at up to the next edit, and moves *at past it if it is there. */
static bool find_line(const struct hunk *hunk, size_t *at, const struct hunk_line *wanted)
{
    for (size_t i = *at; i < hunk->line_count; i++) {
        const struct hunk_line *const line = &hunk->lines[i];
        if (line->sign == wanted->sign && line->length == wanted->length &&
            memcmp(line->numbers, wanted->numbers, sizeof line->numbers) == 0 &&
            memcmp(line->text, wanted->text, line->length) == 0) {
            *at = i + 1;
            return true;
        }
        if (is_edit(line))
            break;
    }
    return false;
}

/* Takes out of a hunk the context that another with the same edits lacks. A side that has no line
 * left starts at the one before the edits, as in any unified diff. */
static void share_context(struct hunk *hunk, const struct hunk *other)
{
    size_t kept = 0, at = 0;
    bool is_shared = true, has_begun[2] = {false, false};

    for (size_t i = 0; i < hunk->line_count; i++) {
        const struct hunk_line line = hunk->lines[i];
        if (line.sign != '\\')
            is_shared = find_line(other, &at, &line);
        for (int side = 0; side < 2; side++) {
            if (line.numbers[side] && !has_begun[side] && (is_shared || kept == 0))
                hunk->first[side] = line.numbers[side];
            has_begun[side] |= is_shared && line.numbers[side];
            hunk->count[side] -= !is_shared && line.sign == ' ';
        }
        if (is_shared)
            hunk->lines[kept++] = line;
    }
    hunk->line_count = kept;
    if (!text_is(hunk->function, other->function))
        *hunk->function = '\0';
}

/* seen has the hunks' keys, in the same order. */
static void keep(struct hunks *hunks, struct map *seen, struct hunk hunk,
                 const struct cutter *cutter)
{
    const struct change *const change = cutter->change;
    const size_t index = map_number(seen, key_of(&hunk, cutter->is_patch));

    if (index < hunks->count) {
        if (cutter->is_patch)
            share_context(&hunks->items[index], &hunk);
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
        keep(hunks, seen, cut(cutter, end < rows ? end : rows), cutter);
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

struct hunks hunks_of(const struct changes *changes, bool is_patch)
{
    struct hunks hunks = {0};
    struct map seen = {0};

    for (size_t i = 0; i < changes->count; i++)
        add_hunks(&hunks, &seen, &(struct cutter){&changes->items[i], is_patch, .function = ""});
    map_free(&seen);
    if (hunks.count > 1)
        qsort(hunks.items, hunks.count, sizeof *hunks.items, by_place);
    return hunks;
}
