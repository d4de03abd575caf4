/* Each line has a key: its bytes, or else its tokens. diff(1) finds the blocks in which the keys
 * differ. A block whose keys join to the same text on both sides was only broken into lines in
 * another way, so it is ignored. */
#include "query/compare/pairing.h"

#include "base/digest.h"
#include "base/fs.h"
#include "base/map.h"
#include "base/mem.h"
#include "base/proc.h"
#include "base/strvec.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct keyed {
    const struct listing *listing;
    struct buf keys; /* one after another */
    size_t *starts;  /* of each line's key, and then of the end */
    size_t next;     /* the first line that is not paired yet */
};

struct partners pairing_open_partners(size_t first, size_t second)
{
    const struct partners partners = {
        {first, second}, mem_alloc(first, sizeof(size_t)), mem_alloc(second, sizeof(bool))};

    for (size_t i = 0; i < first; i++)
        partners.of_first[i] = PAIRING_NONE;
    return partners;
}

void pairing_by_keys(struct partners *partners, char *const *first, char *const *second)
{
    struct waiter {
        struct waiter *later; /* the next free one with its key */
    } *const waiters = mem_alloc(partners->counts[1], sizeof *waiters);
    struct map queues = {0}; /* from a key to the first free item of the second list */

    for (size_t i = partners->counts[1]; i-- > 0;) {
        if (partners->is_taken[i])
            continue;
        struct map_entry *const queue = map_enter(&queues, second ? second[i] : "");
        waiters[i].later = queue->value;
        queue->value = &waiters[i];
    }
    for (size_t i = 0; i < partners->counts[0]; i++) {
        struct map_entry *const queue = map_find(&queues, first ? first[i] : "");
        if (partners->of_first[i] != PAIRING_NONE || !queue || !queue->value)
            continue;
        struct waiter *const next = queue->value;
        partners->of_first[i] = (size_t)(next - waiters);
        partners->is_taken[next - waiters] = true;
        queue->value = next->later;
    }
    map_free(&queues);
    free(waiters);
}

static void add_token_keys(struct keyed *text, struct dialect dialect)
{
    const struct listing *const listing = text->listing;
    struct lexer lexer = lex_start(listing->text.data, listing->text.length, dialect);
    struct token token = lex_code(&lexer);

    for (size_t i = 0; i < listing->count; i++) {
        const char *const end =
            listing->text.data + listing->lines[i].start + listing_length(listing, i);
        for (; token.kind != TOKEN_END && token.text < end; token = lex_code(&lexer)) {
            /* In assembly, the end of a line ends its instruction. */
            const bool counts = token.kind != TOKEN_NEWLINE ||
                                (dialect.assembler && text->keys.length > text->starts[i]);
            if (!counts)
                continue;
            buf_add(&text->keys, token.text, token.kind == TOKEN_NEWLINE ? 0 : token.length);
            buf_add_char(&text->keys, '\0');
        }
        text->starts[i + 1] = text->keys.length;
    }
}

static struct keyed with_keys(const struct listing *listing, const struct dialect *tokens)
{
    struct keyed text = {listing, .starts = mem_alloc(listing->count + 1, sizeof(size_t))};

    buf_add_text(&text.keys, "");
    if (tokens && listing->count > 0) {
        add_token_keys(&text, *tokens);
        return text;
    }
    for (size_t i = 0; i < listing->count; i++) {
        buf_add(&text.keys, listing->text.data + listing->lines[i].start,
                listing_length(listing, i));
        text.starts[i + 1] = text.keys.length;
    }
    return text;
}

/* Tells whether the keys of two runs of lines join to the same text. */
static bool same_keys(const struct keyed texts[2], size_t a, size_t a_end, size_t b, size_t b_end)
{
    const size_t length = texts[0].starts[a_end] - texts[0].starts[a];

    return length == texts[1].starts[b_end] - texts[1].starts[b] &&
           memcmp(texts[0].keys.data + texts[0].starts[a], texts[1].keys.data + texts[1].starts[b],
                  length) == 0;
}

static bool same_bytes(const struct keyed texts[2], const size_t lines[2])
{
    const struct listing *const a = texts[0].listing, *const b = texts[1].listing;

    return lines[0] != PAIRING_NONE && lines[1] != PAIRING_NONE &&
           listing_length(a, lines[0]) == listing_length(b, lines[1]) &&
           memcmp(a->text.data + a->lines[lines[0]].start, b->text.data + b->lines[lines[1]].start,
                  listing_length(a, lines[0])) == 0;
}

/* Pairs the lines up to the given ends, as one block. */
static void pair_up_to(struct pairing *pairing, struct keyed texts[2], size_t a_end, size_t b_end)
{
    const bool alike = same_keys(texts, texts[0].next, a_end, texts[1].next, b_end);

    while (texts[0].next < a_end || texts[1].next < b_end) {
        struct line_pair *const pair = MEM_APPEND(pairing->items, pairing->count);
        pair->lines[0] = texts[0].next < a_end ? texts[0].next++ : PAIRING_NONE;
        pair->lines[1] = texts[1].next < b_end ? texts[1].next++ : PAIRING_NONE;
        pair->verdict = !alike                           ? LINE_CHANGED
                        : same_bytes(texts, pair->lines) ? LINE_SAME
                                                         : LINE_IGNORED;
        for (int side = 0; side < 2; side++)
            pairing->changed[side] += !alike && pair->lines[side] != PAIRING_NONE;
    }
}

/* Returns an open file with a line for each key from the next to end, or -1. */
static int key_file(const struct keyed *text, size_t end)
{
    const int fd = proc_open_sink();
    struct buf lines = {0};

    for (size_t i = text->next; i < end; i++) {
        const struct digest key =
            digest_bytes(text->keys.data + text->starts[i], text->starts[i + 1] - text->starts[i]);
        buf_format(&lines, "%s\n", digest_name(key).text);
    }
    const bool is_ready = fs_write_all(fd, lines.data, lines.length) && fcntl(fd, F_SETFD, 0) == 0;
    if (!is_ready)
        close(fd);
    buf_free(&lines);
    return is_ready ? fd : -1;
}

/* Pairs the lines up to the given ends, in the blocks that diff finds. */
static bool pair_blocks(struct pairing *pairing, struct keyed texts[2], size_t a_end, size_t b_end)
{
    static const char *const groups[] = {"old", "new", "changed", "unchanged"};
    const int files[] = {key_file(&texts[0], a_end), key_file(&texts[1], b_end)};
    struct strvec argv = {0};
    struct buf sizes = {0};

    strvec_add(&argv, "diff");
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        strvec_adopt(&argv, mem_format("--%s-group-format= %%dn %%dN", groups[i]));
    for (int side = 0; side < 2; side++)
        strvec_adopt(&argv, mem_format("/dev/fd/%d", files[side]));
    const int status = proc_capture(&(struct proc){.argv = argv.items}, &sizes, NULL);
    for (char *at = sizes.data; status == 1 && at && *at == ' ';) {
        const size_t a = strtoul(at, &at, 10), b = strtoul(at, &at, 10);
        pair_up_to(pairing, texts, texts[0].next + a, texts[1].next + b);
    }
    close(files[0]);
    close(files[1]);
    strvec_free(&argv);
    buf_free(&sizes);
    return texts[0].next == a_end && texts[1].next == b_end;
}

/* Most edits are of one place, and need no search once the equal ends are set aside. */
static bool pair_all(struct pairing *pairing, struct keyed texts[2])
{
    size_t first = 0, a_end = texts[0].listing->count, b_end = texts[1].listing->count;

    while (first < a_end && first < b_end && same_keys(texts, first, first + 1, first, first + 1))
        first++;
    while (first < a_end && first < b_end && same_keys(texts, a_end - 1, a_end, b_end - 1, b_end)) {
        a_end--;
        b_end--;
    }
    pair_up_to(pairing, texts, first, first);
    if (a_end == first || b_end == first || a_end + b_end == 2 * first + 2)
        pair_up_to(pairing, texts, a_end, b_end);
    else if (!pair_blocks(pairing, texts, a_end, b_end))
        return false;
    pair_up_to(pairing, texts, texts[0].listing->count, texts[1].listing->count);
    return true;
}

bool pairing_make(struct pairing *pairing, const struct listing *first,
                  const struct listing *second, const struct dialect *tokens)
{
    struct keyed texts[] = {with_keys(first, tokens), with_keys(second, tokens)};

    *pairing = (struct pairing){0};
    const bool made = pair_all(pairing, texts);
    if (!made) {
        pairing_free(pairing);
    } else if (same_keys(texts, 0, first->count, 0, second->count)) {
        /* A blank line that both have may have split one such block in two. */
        for (size_t i = 0; i < pairing->count; i++)
            if (pairing->items[i].verdict == LINE_CHANGED)
                pairing->items[i].verdict = LINE_IGNORED;
        pairing->changed[0] = pairing->changed[1] = 0;
    }
    for (int side = 0; side < 2; side++) {
        buf_free(&texts[side].keys);
        free(texts[side].starts);
    }
    return made;
}

void pairing_free(struct pairing *pairing)
{
    free(pairing->items);
    *pairing = (struct pairing){0};
}
