#include "query/compare/untested.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "query/compare/pairing.h"
#include "query/compare/renames.h"
#include "query/compare/unused.h"
#include "query/dead.h"
#include "query/groups.h"
#include "query/project.h"
#include "record/names.h"

#include <stdlib.h>
#include <string.h>

enum { NANOSECONDS = 1000000000 };

struct search {
    struct stretches *untested;
    struct comparison *comparison;
    const struct patch *patch;
    const struct strvec *excluded;
    struct map changed;     /* the paths that may differ from the patch's revision */
    struct renames removed; /* those of them that are gone; filled at need */
    bool knows_removed;
    bool failed; /* diff could not be run */
};

static bool is_excluded(const struct search *search, const char *path)
{
    return project_excludes(search->excluded, search->comparison->matches->sides[1].config, path);
}

/* Tells whether a file that only a second side reads is part of the patch. Without a revision, all
 * that can be known is that it was written after the run. */
static bool is_new(const struct search *search, const struct file *file, const struct match *match)
{
    if (!search->patch || search->patch->base)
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
                !is_excluded(search, versions[1]->file->path) &&
                (versions[0] ? !dead_same_contents(versions[0]->source, versions[1]->source)
                             : is_new(search, versions[1]->file, &comparison->matches[m]));
    }
    free(seen);
    return found;
}

/* A file that the revision lacks is empty in it. */
static struct buf text_at_revision(const struct search *search, const char *path)
{
    const struct base *const base = search->patch ? search->patch->base : NULL;
    const char *const old = base ? map_get(&base->elsewhere, path) : NULL;
    struct buf text = {0};

    if (base)
        buf_read_file(&text, old ? old : path);
    return text;
}

/* Returns a file's text before the patch: its own, or that of the file that it was renamed from. */
static struct buf earlier_text(struct search *search, const char *path, const struct buf *now)
{
    struct buf text = text_at_revision(search, path);

    for (size_t i = 0; i < search->changed.count && text.length == 0 && !search->knows_removed; i++)
        if (!fs_exists(search->changed.entries[i].key))
            renames_add(&search->removed, text_at_revision(search, search->changed.entries[i].key));
    search->knows_removed |= text.length == 0;
    const struct buf *const renamed = text.length == 0 ? renames_find(&search->removed, now) : NULL;
    if (renamed)
        buf_add(&text, renamed->data, renamed->length);
    return text;
}

static void add_edited(struct search *search, const char *name)
{
    const struct file_variants *const file = map_get(&search->comparison->table.files, name);
    const struct variant *two[2];

    if (!find_edit(search, file, two))
        return;
    const struct source *const old = two[0] ? two[0]->source : NULL, *const now = two[1]->source;
    struct buf earlier =
        old ? (struct buf){0} : earlier_text(search, two[1]->file->path, &now->text);
    bool *const taken[] = {old ? dead_taken_lines(file, old) : NULL, dead_taken_lines(file, now)};
    search->failed |= !stretches_add(
        search->untested,
        &(struct revised_file){mem_strdup(name),
                               mem_strdup(two[1]->file->path),
                               {old ? &old->text : &earlier, &now->text},
                               {old, now},
                               {taken[0], taken[1]},
                               search->comparison->by_tokens ? &now->dialect : NULL});
    buf_free(&earlier);
    free(taken[0]);
    free(taken[1]);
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
        struct buf after = {0};
        if (!project_is_code(path) || map_find(&read, path) || path_below(out, path) ||
            is_excluded(search, path) || !buf_read_file(&after, path))
            continue;
        struct buf before = earlier_text(search, path, &after);
        const char *const lasting = mem_strdup(path);
        search->failed |= !stretches_add(
            search->untested,
            &(struct revised_file){names_of(comparison->matches->sides[1].config, lasting),
                                   lasting,
                                   {&before, &after},
                                   .tokens = comparison->by_tokens ? &plain : NULL});
        buf_free(&before);
        buf_free(&after);
    }
    map_free(&read);
}

char *untested_find(struct stretches *untested, struct comparison *comparison,
                    const struct patch *patch, const char *out, const struct strvec *excluded)
{
    struct search search = {untested, comparison, patch, .excluded = excluded};
    struct strvec changed =
        patch && patch->base ? map_sorted_keys(&patch->base->revision.changes) : (struct strvec){0};

    *untested = (struct stretches){0};
    for (size_t i = 0; i < changed.count; i++)
        map_add(&search.changed, changed.items[i]);
    add_dead_branches(&search);
    if (search.changed.count > 0 && !comparison->table.only)
        add_unread_files(&search, out);
    unused_keep(untested, comparison);
    strvec_free(&changed);
    map_free(&search.changed);
    return search.failed ? mem_strdup(PAIRING_FAILURE) : NULL;
}

char *untested_reason(const struct stretch *stretch)
{
    if (stretch->macros.count > 0)
        return mem_format("no board uses the macro%s %s", text_plural(stretch->macros.count),
                          groups_brief_list(&stretch->macros));
    return mem_format("%s%s", stretch->condition ? stretch->condition : "no unit reads this file",
                      stretch->was_removed ? " (removed lines)" : "");
}
