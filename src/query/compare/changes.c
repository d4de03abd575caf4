#include "query/compare/changes.h"

#include "base/mem.h"
#include "base/path.h"
#include "base/sorted.h"
#include "base/text.h"
#include "query/compare/fingerprint.h"
#include "query/compare/readings.h"
#include "query/project.h"
#include "query/render/expanded.h"
#include "record/names.h"

#include <stdlib.h>
#include <string.h>

/* Two editions, by index, and the pairs that have them. */
struct meeting {
    size_t editions[2];        /* SIZE_MAX for none */
    struct strvec includes[2]; /* of the pairs' readings, if one side has several */
    size_t *pairs;
    size_t pair_count;
};

struct finder {
    const struct comparison *comparison;
    struct changes *changes;
    bool *counts[2];      /* for each side and slot */
    size_t *edition_of;   /* for each slot, its edition of the file in hand, plus one; or 0 */
    struct map untouched; /* each match and file that an untouched pair reads; filled at need */
    bool knows_untouched;
    struct map respelt, moved; /* the lines, by file and number */
    /* The file in hand: */
    const char *name;
    struct editions *texts;           /* for each side */
    const struct file_variants *file; /* NULL for a system header */
    struct map meetings;
};

static const struct unit_pair *pair_of(const struct finder *finder, size_t slot)
{
    return &finder->comparison->pairs.items[finder->comparison->slots[slot].pair];
}

static void relocate(struct listing *listing, const struct config *config)
{
    struct listing moved = {0};

    for (size_t i = 0; i < listing->count; i++) {
        struct listing_line *const line = MEM_APPEND(moved.lines, moved.count);
        *line = listing->lines[i];
        line->start = moved.text.length;
        fingerprint_relocate(&moved.text, listing->text.data + listing->lines[i].start,
                             listing_length(listing, i), config);
    }
    listing_free(listing);
    *listing = moved;
}

/* Tells whether a match has a unit that reads the file, alike on both sides, and was not traced. */
static bool is_read_untouched(struct finder *finder, const struct match *match)
{
    const struct unit_pairs *const pairs = &finder->comparison->pairs;

    for (size_t i = 0; i < pairs->count && !finder->knows_untouched; i++) {
        const struct unit_pair *const pair = &pairs->items[i];
        const struct unit *const unit = pair->verdict == PAIR_UNTOUCHED ? pair->units[0] : NULL;
        for (size_t r = 0; unit && r < unit->read_count; r++)
            map_adopt(&finder->untouched,
                      mem_format("%zu %s", pair->match->first_pair,
                                 names_of(unit->config, unit->config->files[unit->reads[r]].path)));
    }
    finder->knows_untouched = true;
    char *const key = mem_format("%zu %s", match->first_pair, finder->name);
    const bool found = map_find(&finder->untouched, key) != NULL;
    free(key);
    return found;
}

/* For a text that the other unit of its pair lacks: returns an equal edition of the other side of
 * the match or, failing that, its first; SIZE_MAX if it has none. */
static size_t stand_in_for(const struct finder *finder, const struct listing *text, int other,
                           const struct match *match)
{
    size_t first = SIZE_MAX;

    for (size_t e = 0; e < finder->texts[other].count; e++) {
        const struct edition *const edition = &finder->texts[other].items[e];
        size_t u = 0;
        while (u < edition->unit_count && pair_of(finder, edition->units[u])->match != match)
            u++;
        if (u < edition->unit_count && listing_same(&edition->listing, text))
            return e;
        if (u < edition->unit_count && first == SIZE_MAX)
            first = e;
    }
    return first;
}

static bool has_headings(const struct listing *text)
{
    return text && expanded_is_heading(text, 0);
}

/* Lists the #includes by which a slot reads the file in hand, and adds them to a key. */
static void add_includes(const struct file_variants *file, size_t slot, struct strvec *includes,
                         struct buf *key)
{
    for (size_t at = SORTED_FIND(file->turns, file->turn_count, unit, slot);
         at < file->turn_count && file->turns[at].unit == slot; at++) {
        strvec_adopt(includes, readings_include(file->turns[at].from, file->turns[at].line));
        buf_format(key, " %s", includes->items[includes->count - 1]);
    }
}

static void meet(struct finder *finder, int side, size_t edition, size_t slot)
{
    const struct unit_pair *const pair = pair_of(finder, slot);
    const size_t partner = pair->slots[!side];
    struct strvec includes[2] = {{0}, {0}};
    struct buf key = {0};
    size_t editions[2];

    editions[side] = edition;
    editions[!side] = (partner == SIZE_MAX ? 0 : finder->edition_of[partner]) - 1;
    if (!finder->file && pair->verdict != PAIR_DIFFERENT)
        return;
    if (editions[!side] == SIZE_MAX) {
        editions[!side] =
            stand_in_for(finder, &finder->texts[side].items[edition].listing, !side, pair->match);
        if (editions[!side] == SIZE_MAX && is_read_untouched(finder, pair->match))
            return;
    } else if (side == 1) {
        return; /* it was met from the first side */
    } else if (has_headings(&finder->texts[0].items[editions[0]].listing) ||
               has_headings(&finder->texts[1].items[editions[1]].listing)) {
        for (int each = 0; each < 2; each++)
            add_includes(finder->file, pair->slots[each], &includes[each], &key);
    }
    buf_format(&key, " %zu %zu", editions[0], editions[1]);
    struct meeting *const meeting =
        map_value(map_adopt(&finder->meetings, buf_take(&key)), sizeof *meeting);
    for (int each = 0; each < 2; each++) {
        meeting->editions[each] = editions[each];
        strvec_free(&meeting->includes[each]);
        meeting->includes[each] = includes[each];
    }
    *MEM_APPEND(meeting->pairs, meeting->pair_count) = finder->comparison->slots[slot].pair;
}

/* Notes the lines that differ and do not count: with all, even those that are changed. */
static void note_ignored(struct finder *finder, const struct change *change, bool all)
{
    for (size_t i = 0; i < change->lines.count; i++) {
        const struct line_pair *const pair = &change->lines.items[i];
        const int side = pair->lines[1] != PAIRING_NONE;
        const struct listing *const text = change->texts[side];
        const struct listing_line *const line = &text->lines[pair->lines[side]];
        const bool moved = pair->verdict == LINE_SAME &&
                           change->texts[0]->lines[pair->lines[0]].number != line->number &&
                           memmem(text->text.data + line->start,
                                  listing_length(text, pair->lines[1]), "__LINE__", 8);
        if (moved || pair->verdict == LINE_IGNORED || (all && pair->verdict == LINE_CHANGED))
            map_adopt(moved ? &finder->moved : &finder->respelt,
                      mem_format("%d %u %s", side, line->number, change->name));
    }
}

/* Where only tokens count, a pair that has the same tokens shows nothing. */
static void drop_same_pairs(const struct comparison *comparison, struct change *change)
{
    size_t kept = 0;

    for (size_t i = 0; i < change->pair_count; i++)
        if (comparison->pairs.items[change->pairs[i]].verdict != PAIR_SAME)
            change->pairs[kept++] = change->pairs[i];
    change->pair_count = kept;
}

/* Takes over what the meeting holds. */
static bool add_change(struct finder *finder, struct meeting *meeting)
{
    static const struct listing nothing;
    const bool by_tokens = finder->comparison->by_tokens;
    struct change change = {
        .name = finder->name, .pairs = meeting->pairs, .pair_count = meeting->pair_count};
    struct dialect dialect = {0};
    struct listing *aligned = NULL;
    bool made = true;

    for (int side = 0; side < 2; side++) {
        if (meeting->editions[side] == SIZE_MAX)
            continue;
        const struct edition *const edition = &finder->texts[side].items[meeting->editions[side]];
        change.texts[side] = &edition->listing;
        dialect = edition->variant ? edition->variant->source->dialect : dialect;
    }
    if (has_headings(change.texts[0]) || has_headings(change.texts[1])) {
        aligned = mem_alloc(2, sizeof *aligned);
        readings_align(aligned, change.texts, meeting->includes, finder->comparison->is_patch);
        for (int side = 0; side < 2; side++) {
            change.texts[side] = change.texts[side] ? &aligned[side] : NULL;
            strvec_free(&meeting->includes[side]);
        }
    }
    const struct listing *const first = change.texts[0] ? change.texts[0] : &nothing;
    const struct listing *const second = change.texts[1] ? change.texts[1] : &nothing;
    const bool same = listing_same(first, second);
    if (!same && !finder->file && text_after(finder->name, "/usr/"))
        strvec_add(&finder->changes->installed, finder->name);
    else if (!same || (by_tokens && first->count > 0 && strstr(first->text.data, "__LINE__")))
        made = pairing_make(&change.lines, first, second,
                            by_tokens || !finder->file ? &dialect : NULL);
    if (by_tokens && finder->file) {
        drop_same_pairs(finder->comparison, &change);
        note_ignored(finder, &change, change.pair_count == 0);
    }
    if (change.pair_count > 0 && change.lines.changed[0] + change.lines.changed[1] > 0) {
        *MEM_APPEND(finder->changes->items, finder->changes->count) = change;
    } else {
        pairing_free(&change.lines);
        free(change.pairs);
        for (int side = 0; side < 2 && aligned; side++)
            listing_free(&aligned[side]);
        free(aligned);
    }
    return made;
}

/* Calls a function for each slot that counts and has a text of the file in hand. */
static void each_slot(struct finder *finder, void (*call)(struct finder *, int, size_t, size_t))
{
    for (int side = 0; side < 2; side++)
        for (size_t e = 0; e < finder->texts[side].count; e++)
            for (size_t u = 0; u < finder->texts[side].items[e].unit_count; u++)
                if (finder->counts[side][finder->texts[side].items[e].units[u]])
                    call(finder, side, e, finder->texts[side].items[e].units[u]);
}

static void enter_slot(struct finder *finder, int side, size_t edition, size_t slot)
{
    (void)side;
    finder->edition_of[slot] = edition + 1;
}

/* Takes a file in hand, and adds its changes. file is NULL for a system header. */
static bool add_file(struct finder *finder, const char *name, const struct file_variants *file,
                     struct editions texts[2])
{
    const struct comparison *const comparison = finder->comparison;
    const size_t before = finder->changes->count;
    bool made = true;

    finder->name = name;
    finder->file = file;
    finder->texts = texts;
    for (int side = 0; side < 2 && comparison->relocates; side++) {
        for (size_t e = 0; e < finder->texts[side].count; e++) {
            struct edition *const edition = &finder->texts[side].items[e];
            relocate(&edition->listing, pair_of(finder, edition->units[0])->units[side]->config);
        }
    }
    memset(finder->edition_of, 0, comparison->slot_count * sizeof *finder->edition_of);
    each_slot(finder, enter_slot);
    each_slot(finder, meet);
    for (size_t i = 0; i < finder->meetings.count; i++)
        made &= add_change(finder, finder->meetings.entries[i].value);
    map_free_all(&finder->meetings);
    for (int side = 0; side < 2 && finder->changes->count == before; side++)
        variants_free_editions(&finder->texts[side]);
    return made;
}

static bool is_excluded(const struct comparison *comparison, const char *name)
{
    const struct config *const config = comparison->matches->sides[1].config;
    char *const path = path_clean(config->tree, name);
    const bool is = project_excludes(&comparison->excluded, config, path);

    free(path);
    return is;
}

/* Returns, for each slot, whether it is on that side and counts, to free. */
static bool *slots_of(const struct comparison *comparison, int side)
{
    bool *const counts = mem_alloc(comparison->slot_count, sizeof *counts);

    for (size_t i = 0; i < comparison->pairs.count; i++) {
        const struct unit_pair *const pair = &comparison->pairs.items[i];
        if (pair->slots[side] != SIZE_MAX && pair->verdict <= PAIR_LONE)
            counts[pair->slots[side]] = true;
    }
    return counts;
}

char *changes_find(struct changes *changes, const struct comparison *comparison)
{
    struct finder finder = {.comparison = comparison,
                            .changes = changes,
                            .counts = {slots_of(comparison, 0), slots_of(comparison, 1)},
                            .edition_of = mem_alloc(comparison->slot_count, sizeof(size_t))};
    struct strvec names = map_sorted_keys(&comparison->table.files);
    bool made = true;

    *changes = (struct changes){0};
    for (size_t i = 0; i < comparison->system_texts.count; i++)
        strvec_add(&names, comparison->system_texts.entries[i].key);
    strvec_sort_unique(&names);
    for (size_t i = 0; i < names.count && made; i++) {
        const struct map_entry *const own = map_find(&comparison->table.files, names.items[i]);
        const struct map_entry *const system = map_find(&comparison->system_texts, names.items[i]);
        if (is_excluded(comparison, names.items[i]))
            continue;
        struct editions texts[2];
        for (int side = 0; side < 2 && own; side++)
            texts[side] = variants_editions(own->value, comparison->view, finder.counts[side]);
        made = (!own || add_file(&finder, own->key, own->value, texts)) &&
               (!system || add_file(&finder, system->key, NULL, system->value));
    }
    strvec_sort_unique(&changes->installed);
    changes->respelt = finder.respelt.count;
    changes->moved = finder.moved.count;
    map_free(&finder.respelt);
    map_free(&finder.moved);
    map_free(&finder.untouched);
    free(finder.counts[0]);
    free(finder.counts[1]);
    free(finder.edition_of);
    strvec_free(&names);
    return made ? NULL : mem_strdup(PAIRING_FAILURE);
}
