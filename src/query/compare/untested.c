#include "query/compare/untested.h"

#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "lang/cc/language.h"
#include "query/compare/pairing.h"
#include "query/dead.h"
#include "record/names.h"
#include "run/sandbox/revision.h"

#include <stdlib.h>
#include <string.h>

enum { NANOSECONDS = 1000000000 };

struct search {
    struct untested *untested;
    struct comparison *comparison;
    const struct patch *patch;
    struct map changed; /* the paths that may differ from the patch's revision */
    char *top;          /* of their checkout */
    bool failed;        /* diff could not be run */
};

/* Two versions of a file, and the lines of each that nothing compiles. */
struct versions {
    const char *name;
    const struct buf *texts[2];
    const struct dead_ranges *dead; /* NULL if that is all of them */
    const struct source *sources[2];
    const struct dialect *tokens; /* as for pairing_make */
};

static const char *condition_at(const struct versions *versions, int side, uint32_t line)
{
    for (size_t i = 0; i < versions->dead->count; i++) {
        const struct dead_range *const range = &versions->dead->items[i];
        if (range->first <= line && line <= range->last && versions->sources[side] &&
            dead_same_contents(range->variant->source, versions->sources[side]))
            return range->condition;
    }
    return NULL;
}

static void add_line(struct untested *untested, const struct versions *versions, int side,
                     uint32_t line)
{
    const char *const condition = versions->dead ? condition_at(versions, side, line) : NULL;
    struct untested_range *const last =
        untested->count > 0 ? &untested->items[untested->count - 1] : NULL;

    if (versions->dead && !condition)
        return;
    if (last && last->last + 1 == line && last->was_removed == (side == 0) &&
        text_is(last->name, versions->name))
        last->last = line;
    else
        *MEM_APPEND(untested->items, untested->count) =
            (struct untested_range){mem_strdup(versions->name), line, line, side == 0,
                                    condition ? mem_strdup(condition) : NULL};
}

static void add_changed_lines(struct search *search, const struct versions *versions)
{
    struct listing texts[2] = {0};
    struct pairing pairing;
    bool is_replaced = false; /* the block of changed lines has some on the second side */

    for (int side = 0; side < 2; side++)
        if (versions->texts[side]->length > 0)
            listing_add(&texts[side], versions->texts[side]->data, versions->texts[side]->length,
                        1);
    search->failed |= !pairing_make(&pairing, &texts[0], &texts[1], versions->tokens);
    for (size_t i = 0; i < pairing.count; i++) {
        const struct line_pair *const pair = &pairing.items[i];
        const int side = pair->lines[1] != PAIRING_NONE;
        is_replaced = pair->verdict == LINE_CHANGED && (is_replaced || side == 1);
        if (pair->verdict == LINE_CHANGED && (side == 1 || !is_replaced))
            add_line(search->untested, versions, side, (uint32_t)pair->lines[side] + 1);
    }
    pairing_free(&pairing);
    listing_free(&texts[0]);
    listing_free(&texts[1]);
}

/* Tells whether a file that only a second side reads is part of the patch. Without a revision, all
 * that can be known is that it was written after the run. */
static bool is_new(const struct search *search, const struct file *file, const struct match *match)
{
    if (!search->patch || search->patch->commit)
        return map_find(&search->changed, file->path) != NULL;
    const struct config *const recorded = match->sides[0].config;
    for (size_t i = 0; i < recorded->file_count; i++)
        if (text_is(recorded->files[i].path, file->path))
            return false;
    return recorded->unit_count > 0 && file->mtime / NANOSECONDS >= recorded->units[0].time;
}

/* Finds two versions of a file that some match has, of which the first may be NULL. A generated
 * file's lines are nobody's patch. */
static bool find_edit(const struct search *search, const struct file_variants *file,
                      const struct variant *versions[2])
{
    const struct comparison *const comparison = search->comparison;
    const struct variant **const seen =
        mem_alloc(comparison->match_count * 2, sizeof(struct variant *));
    bool found = false;

    for (size_t v = 0; v < file->variant_count; v++) {
        for (size_t u = 0; u < file->variants[v].unit_count; u++) {
            const struct slot slot = comparison->slots[file->variants[v].units[u]];
            const ptrdiff_t match = comparison->pairs.items[slot.pair].match - comparison->matches;
            seen[2 * match + slot.side] = &file->variants[v];
        }
    }
    for (size_t m = 0; m < comparison->match_count && !found; m++) {
        versions[0] = seen[2 * m];
        versions[1] = seen[2 * m + 1];
        found = versions[1] && !versions[1]->file->kept &&
                (versions[0] ? !dead_same_contents(versions[0]->source, versions[1]->source)
                             : is_new(search, versions[1]->file, &comparison->matches[m]));
    }
    free(seen);
    return found;
}

/* A file that the revision lacks is empty in it. */
static struct buf text_at_revision(const struct search *search, const char *path)
{
    const char *const name = search->top ? path_below(search->top, path) : NULL;
    struct buf text = {0};

    if (name)
        revision_read(search->top, search->patch->commit, name, &text);
    return text;
}

static void add_edited(struct search *search, const char *name)
{
    const struct file_variants *const file = map_get(&search->comparison->table.files, name);
    const struct variant *two[2];

    if (!find_edit(search, file, two))
        return;
    struct dead_ranges dead = dead_ranges(file);
    struct buf earlier = two[0] ? (struct buf){0} : text_at_revision(search, two[1]->file->path);
    const struct source *const sources[] = {two[0] ? two[0]->source : NULL, two[1]->source};
    add_changed_lines(
        search, &(struct versions){name,
                                   {sources[0] ? &sources[0]->text : &earlier, &sources[1]->text},
                                   &dead,
                                   {sources[0], sources[1]},
                                   search->comparison->by_tokens ? &sources[1]->dialect : NULL});
    buf_free(&earlier);
    dead_free(&dead);
}

static void add_dead_branches(struct search *search)
{
    struct comparison *const comparison = search->comparison;
    struct strvec names = variants_names(&comparison->table);
    const struct variant *two[2];
    struct map edited = {0};

    for (size_t i = 0; i < names.count; i++)
        if (find_edit(search, map_get(&comparison->table.files, names.items[i]), two))
            map_add(&edited, names.items[i]);
    compare_add_readers(comparison, &edited);
    for (size_t i = 0; i < edited.count; i++)
        add_edited(search, edited.entries[i].key);
    map_free(&edited);
    strvec_free(&names);
}

static bool is_code(const char *path)
{
    return language_is_source(path) ||
           text_among(path_suffix(path), ".h .hh .hpp .hxx .inc .inl .def .lds .dts .dtsi");
}

/* Returns the paths that the units of the second sides read. */
static struct map paths_read(const struct comparison *comparison)
{
    struct map paths = {0};

    for (size_t i = 0; i < comparison->pairs.count; i++) {
        const struct unit *const unit = comparison->pairs.items[i].units[1];
        for (size_t r = 0; unit && r < unit->read_count; r++)
            map_add(&paths, unit->config->files[unit->reads[r]].path);
    }
    for (size_t i = 0; i < comparison->table.files.count; i++) {
        const struct file_variants *const file = comparison->table.files.entries[i].value;
        for (size_t v = 0; v < file->variant_count; v++)
            for (size_t u = 0; u < file->variants[v].unit_count; u++)
                if (comparison->slots[file->variants[v].units[u]].side == 1)
                    map_add(&paths, file->variants[v].file->path);
    }
    for (size_t i = 0, count = paths.count; i < count; i++) {
        char *const resolved = path_resolve(paths.entries[i].key);
        map_add(&paths, resolved);
        free(resolved);
    }
    return paths;
}

static void add_unread_files(struct search *search, const char *out)
{
    static const struct dialect plain;
    const struct comparison *const comparison = search->comparison;
    struct map read = paths_read(comparison);

    for (size_t i = 0; i < search->changed.count; i++) {
        const char *const path = search->changed.entries[i].key;
        if (!is_code(path) || map_find(&read, path) || path_below(out, path))
            continue;
        struct buf before = text_at_revision(search, path), after = {0};
        if (buf_read_file(&after, path))
            add_changed_lines(
                search,
                &(struct versions){.name = names_of(comparison->matches->sides[1].config, path),
                                   .texts = {&before, &after},
                                   .tokens = comparison->by_tokens ? &plain : NULL});
        buf_free(&before);
        buf_free(&after);
    }
    map_free(&read);
}

char *untested_find(struct untested *untested, struct comparison *comparison,
                    const struct patch *patch, const char *out)
{
    struct search search = {untested, comparison, .patch = patch};
    struct strvec changed = {0};
    const char *const why = patch && patch->commit
                                ? revision_changes(comparison->matches->sides[1].config->tree,
                                                   patch->commit, &search.top, &changed)
                                : NULL;

    *untested = (struct untested){0};
    for (size_t i = 0; i < changed.count; i++)
        map_add(&search.changed, changed.items[i]);
    add_dead_branches(&search);
    if (search.changed.count > 0 && !comparison->table.only)
        add_unread_files(&search, out);
    strvec_free(&changed);
    map_free(&search.changed);
    free(search.top);
    return why ? mem_strdup(why) : search.failed ? mem_strdup(PAIRING_FAILURE) : NULL;
}
