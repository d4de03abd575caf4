#include "query/compare/readings.h"

#include "base/map.h"
#include "base/mem.h"
#include "query/render/expanded.h"

#include <stdlib.h>

/* A line's number means the same only in the same text, so the file goes by its digest. */
char *readings_include(const struct file *file, uint32_t line)
{
    return mem_format("%s:%u", digest_name(file ? file->digest : (struct digest){0}).text, line);
}

struct partners readings_pair(const struct readings *first, const struct readings *second)
{
    struct partners partners = pairing_open_partners(first->count, second->count);

    if (first->includes.count > 0 && second->includes.count > 0)
        pairing_by_keys(&partners, first->includes.items, second->includes.items);
    if (first->texts.count > 0 && second->texts.count > 0)
        pairing_by_keys(&partners, first->texts.items, second->texts.items);
    pairing_by_keys(&partners, NULL, NULL);
    return partners;
}

/* The lines of one reading in a listing. Its heading, if it has one, is the line before. */
struct extent {
    size_t first, end;
};

/* One side's text, cut into its readings. */
struct cut {
    const struct listing *text;
    struct extent *extents;
    size_t count;
    struct strvec digests;
};

static struct cut cut_readings(const struct listing *text, bool keeps_repeats)
{
    struct cut cut = {.text = text};
    struct map seen = {0};

    for (size_t at = 0; text && (at < text->count || cut.count == 0);) {
        const size_t first = at + expanded_is_heading(text, at);
        for (at = first; at < text->count && !expanded_is_heading(text, at);)
            at++;
        const struct digest_name name = listing_name(text, first, at - first);
        if (map_add(&seen, name.text) || keeps_repeats) {
            *MEM_APPEND(cut.extents, cut.count) = (struct extent){first, at};
            strvec_add(&cut.digests, name.text);
        }
    }
    map_free(&seen);
    return cut;
}

/* Different pairs of readings, each an index or PAIRING_NONE for each side. */
struct pairs {
    struct pair {
        size_t turns[2];
    } * items;
    size_t count;
    struct map seen;
};

static void add_pair(struct pairs *pairs, const struct cut cuts[2], size_t first, size_t second)
{
    char *const key = mem_format("%s %s", first == PAIRING_NONE ? "" : cuts[0].digests.items[first],
                                 second == PAIRING_NONE ? "" : cuts[1].digests.items[second]);

    if (map_add(&pairs->seen, key))
        *MEM_APPEND(pairs->items, pairs->count) = (struct pair){{first, second}};
    free(key);
}

/* NOLINTBEGIN(clang-analyzer-core.NullDereference): a turn is an index into its side's extents */
static void copy_pair(struct listing aligned[2], const struct cut cuts[2], const size_t turns[2],
                      bool has_heading)
{
    const int leader = turns[1] != PAIRING_NONE && cuts[1].extents[turns[1]].first > 0;

    for (int side = 0; side < 2; side++) {
        if (has_heading && cuts[side].text && turns[leader] != PAIRING_NONE &&
            cuts[leader].extents[turns[leader]].first > 0)
            listing_copy(&aligned[side], cuts[leader].text,
                         cuts[leader].extents[turns[leader]].first - 1, 1);
        if (turns[side] == PAIRING_NONE)
            continue;
        const struct extent extent = cuts[side].extents[turns[side]];
        listing_copy(&aligned[side], cuts[side].text, extent.first, extent.end - extent.first);
    }
}
/* NOLINTEND(clang-analyzer-core.NullDereference) */

void readings_align(struct listing aligned[2], const struct listing *const texts[2],
                    const struct strvec includes[2], bool is_patch)
{
    const bool are_counterparts = includes[0].count > 0;
    struct readings sides[2];
    struct pairs pairs = {0};
    struct cut cuts[2];

    for (int side = 0; side < 2; side++) {
        cuts[side] = cut_readings(texts[side], are_counterparts);
        sides[side] = (struct readings){.count = cuts[side].count};
        if (includes[side].count == cuts[side].count)
            sides[side].includes = includes[side];
        /* An edit may move every #include, and add one between two others. */
        if (is_patch || !are_counterparts)
            sides[side].texts = cuts[side].digests;
    }
    const struct partners partners = readings_pair(&sides[0], &sides[1]);
    for (size_t i = 0; i < cuts[0].count; i++)
        add_pair(&pairs, cuts, i, partners.of_first[i]);
    for (size_t i = 0; i < cuts[1].count; i++)
        if (!partners.is_taken[i])
            add_pair(&pairs, cuts, PAIRING_NONE, i);
    for (size_t i = 0; i < pairs.count; i++)
        copy_pair(aligned, cuts, pairs.items[i].turns, pairs.count > 1);
    for (int side = 0; side < 2; side++) {
        free(cuts[side].extents);
        strvec_free(&cuts[side].digests);
    }
    map_free(&pairs.seen);
    free(pairs.items);
    free(partners.of_first);
    free(partners.is_taken);
}
