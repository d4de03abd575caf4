/* A text is a list of its pieces' digests. Where a piece ends depends on the lines there alone, so
 * two texts that differ in one place are cut alike again soon after it. */
#include "record/texts.h"

#include "base/mem.h"

#include <stdlib.h>
#include <string.h>

enum { LEAST_PIECE_BYTES = 4096, LINES_FOR_EACH_CUT = 32 };

/* Returns the name of a text's list. The text's own digest may be a piece's, or a source's. */
static struct digest list_of(struct digest text)
{
    return digest_bytes(&text, sizeof text);
}

static bool is_needed(const struct needs *needs, struct digest digest)
{
    return map_find(&needs->seen, digest_name(digest).text) != NULL;
}

static void need(struct needs *needs, struct digest digest)
{
    if (map_add(&needs->seen, digest_name(digest).text))
        *MEM_APPEND(needs->items, needs->count) = digest;
}

static struct digest piece_at(const struct buf *list, size_t at)
{
    struct digest piece;

    memcpy(&piece, list->data + at, sizeof piece);
    return piece;
}

bool texts_has(struct store *store, struct digest digest, struct needs *needs)
{
    struct buf list = {0};
    char *const error = store_get_named(store, list_of(digest), &list);
    bool has = !error;

    for (size_t at = 0; has && at + sizeof digest <= list.length; at += sizeof digest)
        if ((has = is_needed(needs, piece_at(&list, at)) || store_has(store, piece_at(&list, at))))
            need(needs, piece_at(&list, at));
    if (has)
        need(needs, list_of(digest));
    buf_free(&list);
    free(error);
    return has;
}

/* A piece ends before a line marker or, where those are far apart, before one line in a few. */
static const char *end_of_piece(const char *start, const char *end)
{
    const char *line = end - start > LEAST_PIECE_BYTES ? start + LEAST_PIECE_BYTES : end;

    for (bool is_whole = false; line < end; is_whole = true) {
        const char *const next = memchr(line, '\n', (size_t)(end - line));
        if (!next)
            return end;
        if (is_whole && (*line == '#' ||
                         digest_bytes(line, (size_t)(next - line)).low % LINES_FOR_EACH_CUT == 0))
            break;
        line = next + 1;
    }
    return line;
}

void texts_put(struct store *store, const struct buf *text, struct needs *needs)
{
    const struct digest name = list_of(digest_bytes(text->data, text->length));
    const char *const end = text->data + text->length;
    struct buf list = {0};

    for (const char *start = text->data, *stop; start < end; start = stop) {
        stop = end_of_piece(start, end);
        const struct digest piece = digest_bytes(start, (size_t)(stop - start));
        if (!is_needed(needs, piece))
            store_put(store, piece, start, (size_t)(stop - start));
        need(needs, piece);
        buf_add(&list, &piece, sizeof piece);
    }
    store_put(store, name, list.data, list.length);
    need(needs, name);
    buf_free(&list);
}

char *texts_get(struct store *store, struct digest digest, struct buf *text)
{
    struct buf list = {0};
    char *error = store_get_named(store, list_of(digest), &list);

    buf_add_text(text, "");
    for (size_t at = 0; !error && at + sizeof digest <= list.length; at += sizeof digest)
        error = store_get(store, piece_at(&list, at), text);
    buf_free(&list);
    return error;
}
