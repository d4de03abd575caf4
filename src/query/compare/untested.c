/* The two versions of each edited file are paired line by line. The changed lines that lie in dead
 * branches, in files that no unit reads or in live #defines are gathered into stretches. The last
 * kind is then dropped if some board uses the macro. */
#include "query/compare/untested.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "lang/syntax/directive.h"
#include "query/compare/impact.h"
#include "query/compare/pairing.h"
#include "query/compare/standing.h"
#include "query/dead.h"
#include "query/groups.h"
#include "query/project.h"
#include "query/texts.h"
#include "query/where/usage.h"
#include "record/names.h"

#include <stdlib.h>
#include <string.h>

enum { NANOSECONDS = 1000000000 };
/* A line that more files have, such as one of a licence, says nothing of which is meant. */
enum { MOST_HOLDERS = 16 };

/* The files that a patch removes, of which a new file may be one under another name. */
struct removed {
    struct buf *texts;
    size_t count;
    struct map holders; /* from a line to the struct indices of the texts that have it */
    bool is_known;
};

struct search {
    struct stretches *untested;
    struct comparison *comparison;
    const struct base *base; /* the revision in the first board's checkout, or NULL */
    struct strvec changed;   /* the paths that may differ, sorted; they last until exit */
    struct removed removed;
    bool failed; /* diff could not be run */
};

/* Two versions of a file: before a change, and after. */
struct revised_file {
    const char *name, *path; /* they last until exit */
    const struct buf *texts[2];
    const struct source *sources[2]; /* NULL where no unit reads that version */
    const bool *taken[2];            /* from dead_taken_lines, for each source */
    const struct dialect *tokens;    /* as for pairing_make */
};

/* A directive of one of the two versions: what opens a dead branch, or a #define. */
struct home {
    int side;
    uint32_t directive; /* SOURCE_NONE for a file that no unit reads */
};

struct gatherer {
    struct stretches *stretches;
    const struct revised_file *file;
    struct stretch *open; /* the last one, if it is this file's */
    struct home home;     /* where that lies */
};

static bool is_dead(const struct revised_file *file, int side, uint32_t branch)
{
    const struct source *const source = file->sources[side];

    return branch != SOURCE_NONE && source && !file->taken[side][source->directives[branch].line];
}

/* Returns the innermost branch that holds both. */
static uint32_t common_branch(const struct source *source, uint32_t a, uint32_t b)
{
    while (a != b && a != SOURCE_NONE && b != SOURCE_NONE) {
        if (a > b)
            a = source->directives[a].parent;
        else
            b = source->directives[b].parent;
    }
    return a == b ? a : SOURCE_NONE;
}

static void close_stretch(struct gatherer *gatherer)
{
    if (!gatherer->open || gatherer->home.directive == SOURCE_NONE)
        return;
    const struct source *const source = gatherer->file->sources[gatherer->home.side];
    const struct directive *const directive = &source->directives[gatherer->home.directive];
    const struct token subject = directive_subject(source, directive);
    if (directive->kind == DIRECTIVE_DEFINE)
        strvec_adopt(&gatherer->open->macros, lex_spelling(&subject));
    else
        gatherer->open->condition = directive_chain_text(source, directive);
}

/* Lines in one branch make one stretch. So do adjacent lines, if a dead branch holds them all. */
static bool joins(struct gatherer *gatherer, struct home home, uint32_t line)
{
    if (!gatherer->open || home.side != gatherer->home.side)
        return false;
    if (home.directive == gatherer->home.directive)
        return true;
    const uint32_t common =
        common_branch(gatherer->file->sources[home.side], home.directive, gatherer->home.directive);
    if (line != gatherer->open->last + 1 || !is_dead(gatherer->file, home.side, common))
        return false;
    gatherer->home.directive = common;
    return true;
}

static void add_line(struct gatherer *gatherer, struct home home, struct stretch line)
{
    if (!joins(gatherer, home, line.first)) {
        close_stretch(gatherer);
        gatherer->open = MEM_APPEND(gatherer->stretches->items, gatherer->stretches->count);
        gatherer->home = home;
        *gatherer->open = line;
    } else if (gatherer->open->was_removed == line.was_removed) {
        gatherer->open->last = line.last;
    } else if (gatherer->open->was_removed) {
        *gatherer->open = line;
    }
}

/* A condition guards its own branch, and each later one of its conditional. */
static uint32_t guarded_branch(const struct revised_file *file, uint32_t branch)
{
    const struct directive *const all = file->sources[1]->directives;

    for (; all[branch].kind < DIRECTIVE_ENDIF; branch = all[branch].next)
        if (is_dead(file, 1, branch) && all[all[branch].next].first_line > all[branch].next_line)
            return branch;
    return SOURCE_NONE;
}

/* Returns the directive that makes a changed line untested, or SOURCE_NONE. */
static uint32_t home_of(const struct revised_file *file, int side, uint32_t line, bool is_edit)
{
    const struct source *const source = file->sources[side];
    const uint32_t branch = source ? source_branch_at(source, line) : SOURCE_NONE;
    const bool is_guard = branch != SOURCE_NONE && line < source->directives[branch].next_line;
    const uint32_t holder = is_guard ? source->directives[branch].parent : branch;

    if (is_dead(file, side, holder))
        return is_guard && is_edit ? branch : holder;
    if (is_guard || side == 0)
        return is_edit ? guarded_branch(file, branch) : SOURCE_NONE;
    const struct directive *const directive = directive_at(source, line);
    return directive && directive->kind == DIRECTIVE_DEFINE
               ? (uint32_t)(directive - source->directives)
               : SOURCE_NONE;
}

/* passed is the number of new lines before this pair. */
static void add_pair(struct gatherer *gatherer, const struct line_pair *pair, uint32_t passed)
{
    const struct revised_file *const file = gatherer->file;
    const int side = pair->lines[1] != PAIRING_NONE;
    const uint32_t line = (uint32_t)pair->lines[side] + 1;
    struct home home = {1, SOURCE_NONE};

    if (file->sources[1]) {
        home =
            (struct home){side, home_of(file, side, line, side && pair->lines[0] != PAIRING_NONE)};
        if (home.directive == SOURCE_NONE)
            return;
        const uint32_t gap = source_branch_at(file->sources[1], passed);
        if (side == 0 && is_dead(file, 1, gap))
            home = (struct home){1, gap};
    }
    add_line(gatherer, home,
             (struct stretch){file->name, file->path, line, line, side == 0,
                              .now = side ? line : passed + (passed == 0)});
}

/* Appends a stretch for each dead branch with changed lines, each edited guard of one, and each
 * changed #define that is live; or one for the whole file if no unit reads it. */
static void add_stretches(struct search *search, const struct revised_file *file)
{
    struct gatherer gatherer = {search->untested, .file = file};
    struct listing texts[2] = {0};
    struct pairing pairing;
    bool is_replaced = false; /* the block of changed lines has some on the second side */
    uint32_t passed = 0;

    for (int side = 0; side < 2; side++)
        if (file->texts[side]->length > 0)
            listing_add(&texts[side], file->texts[side]->data, file->texts[side]->length, 1);
    search->failed |= !pairing_make(&pairing, &texts[0], &texts[1], file->tokens);
    for (size_t i = 0; i < pairing.count; i++) {
        const struct line_pair *const pair = &pairing.items[i];
        const bool is_new = pair->lines[1] != PAIRING_NONE;
        is_replaced = pair->verdict == LINE_CHANGED && (is_replaced || is_new);
        if (pair->verdict == LINE_CHANGED && (is_new || !is_replaced))
            add_pair(&gatherer, pair, passed);
        passed += is_new;
    }
    close_stretch(&gatherer);
    pairing_free(&pairing);
    listing_free(&texts[0]);
    listing_free(&texts[1]);
}

static bool is_excluded(const struct search *search, const char *path)
{
    return project_excludes(&search->comparison->excluded,
                            search->comparison->matches->sides[1].config, path);
}

/* Tells whether a file that only a second side reads is part of the patch. Without a revision, all
 * that can be known is that it was written after the run. */
static bool is_new(const struct search *search, const struct file *file, const struct match *match)
{
    if (search->base || !search->comparison->is_patch)
        return search->base && map_find(&search->base->revision.changes, file->path);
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
    const char *const old = search->base ? map_get(&search->base->elsewhere, path) : NULL;
    struct buf text = {0};

    if (search->base)
        buf_read_file(&text, old ? old : path);
    return text;
}

static struct strvec lines_of(const struct buf *text)
{
    struct strvec lines = {0};

    strvec_split(&lines, text->length > 0 ? text->data : "", "\r\n");
    strvec_sort_unique(&lines);
    return lines;
}

static void add_removed(struct removed *removed, struct buf text)
{
    struct strvec lines = lines_of(&text);

    for (size_t i = 0; i < lines.count; i++)
        impact_add_index(
            map_value(map_enter(&removed->holders, lines.items[i]), sizeof(struct indices)),
            removed->count);
    *MEM_APPEND(removed->texts, removed->count) = text;
    strvec_free(&lines);
}

/* Returns the removed text that is most like another, if over half of their lines are shared; or
 * NULL. */
static const struct buf *find_renamed(const struct removed *removed, const struct buf *text)
{
    struct strvec lines = lines_of(text);
    size_t *const shared = mem_alloc(removed->count + 1, sizeof *shared);
    size_t telling = 0, best = removed->count;

    for (size_t i = 0; i < lines.count; i++) {
        const struct indices *const holders = map_get(&removed->holders, lines.items[i]);
        if (holders && holders->count > MOST_HOLDERS)
            continue;
        telling++;
        for (size_t h = 0; holders && h < holders->count; h++)
            shared[holders->items[h]]++;
    }
    for (size_t i = 0; i < removed->count; i++) {
        const struct buf *const old = &removed->texts[i];
        if (old->length == text->length && text->length > 0 &&
            memcmp(old->data, text->data, text->length) == 0)
            shared[i] = SIZE_MAX;
        if (shared[i] > shared[best] && shared[i] > telling / 2)
            best = i;
    }
    strvec_free(&lines);
    free(shared);
    return best < removed->count ? &removed->texts[best] : NULL;
}

/* Returns a file's text before the patch: its own, or that of the file that it was renamed from. */
static struct buf earlier_text(struct search *search, const char *path, const struct buf *now)
{
    struct buf text = text_at_revision(search, path);

    if (text.length > 0)
        return text;
    for (size_t i = 0; i < search->changed.count && !search->removed.is_known; i++)
        if (!fs_exists(search->changed.items[i]))
            add_removed(&search->removed, text_at_revision(search, search->changed.items[i]));
    search->removed.is_known = true;
    const struct buf *const renamed = find_renamed(&search->removed, now);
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
    add_stretches(search,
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
    struct strvec names = map_sorted_keys(&comparison->table.files);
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
        const char *const path = search->changed.items[i];
        struct buf after = {0};
        struct stat status; /* a link has no lines of its own */
        if (!project_is_code(path) || lstat(path, &status) != 0 || S_ISLNK(status.st_mode) ||
            map_find(&read, path) || path_below(out, path) || is_excluded(search, path) ||
            !buf_read_file(&after, path))
            continue;
        struct buf before = earlier_text(search, path, &after);
        add_stretches(search,
                      &(struct revised_file){names_of(comparison->matches->sides[1].config, path),
                                             path,
                                             {&before, &after},
                                             .tokens = comparison->by_tokens ? &plain : NULL});
        buf_free(&before);
        buf_free(&after);
    }
    map_free(&read);
}

static struct strvec names_left(const struct stretches *stretches, const struct map *used)
{
    struct strvec names = {0};

    for (size_t i = 0; i < stretches->count; i++)
        if (stretches->items[i].macros.count > 0 &&
            !map_find(used, *stretches->items[i].macros.items))
            strvec_add(&names, *stretches->items[i].macros.items);
    return names;
}

/* Most changed macros are used by the first few units, so the batches start small. */
static void add_used(struct map *used, const struct stretches *stretches, const struct unit **units,
                     size_t count)
{
    for (size_t first = 0, batch = 2; first < count; first += batch, batch *= 4) {
        struct strvec names = names_left(stretches, used);
        if (names.count == 0)
            return;
        const struct usages usages = usage_find(
            &(struct selection){.units = units + first,
                                .unit_count = batch < count - first ? batch : count - first},
            &names, false);
        for (size_t i = 0; i < usages.count; i++) {
            const struct usage *const usage = &usages.items[i];
            if (usage->units.count > 0 && usage->role != MENTION_BODY &&
                usage->role != MENTION_UNDEF)
                map_add(used, usage->name);
        }
        strvec_free(&names);
    }
}

/* System headers are not traced, so one that names a macro, as _GNU_SOURCE, is taken to use it. */
static void add_named(struct map *used, const struct strvec *names, const struct unit *unit,
                      struct map *seen)
{
    for (size_t r = 0; r < unit->read_count; r++) {
        const struct file *const file = &unit->config->files[unit->reads[r]];
        struct buf text = {0};
        if (file->system && map_add(seen, file->path))
            free(config_read_file(unit->config, file, &text));
        for (size_t i = 0; i < names->count && text.length > 0; i++)
            if (texts_may_hold(text.data, text.length, names->items[i]))
                map_add(used, names->items[i]);
        buf_free(&text);
    }
}

/* Drops the stretches of macros that a traced unit of the second sides expands or tests, or that
 * one of their system headers names. Joins those that are left where they are adjacent. */
static void drop_used_macros(struct stretches *stretches, const struct comparison *comparison)
{
    const struct unit **units = NULL;
    struct map used = {0}, seen = {0};
    size_t count = 0, kept = 0;

    for (int differs = 1; differs >= 0; differs--) {
        for (size_t i = 0; i < comparison->pairs.count; i++) {
            const struct unit_pair *const pair = &comparison->pairs.items[i];
            if (pair->slots[1] != SIZE_MAX && !pair->failure &&
                (pair->verdict == PAIR_DIFFERENT) == differs)
                *MEM_APPEND(units, count) = pair->units[1];
        }
    }
    add_used(&used, stretches, units, count);
    struct strvec names = names_left(stretches, &used);
    for (size_t i = 0; i < count && names.count > 0; i++)
        add_named(&used, &names, units[i], &seen);
    for (size_t i = 0; i < stretches->count; i++) {
        const struct stretch *const stretch = &stretches->items[i];
        struct stretch *const last = kept > 0 ? &stretches->items[kept - 1] : NULL;
        if (stretch->macros.count > 0 && map_find(&used, *stretch->macros.items))
            continue;
        if (stretch->macros.count > 0 && last && last->macros.count > 0 &&
            last->path == stretch->path && last->last + 1 == stretch->first) {
            strvec_add(&last->macros, *stretch->macros.items);
            last->last = stretch->last;
        } else {
            stretches->items[kept++] = *stretch;
        }
    }
    stretches->count = kept;
    strvec_free(&names);
    map_free(&used);
    map_free(&seen);
    free(units);
}

char *untested_find(struct stretches *untested, struct comparison *comparison, const char *out)
{
    struct search search = {untested, comparison,
                            .base = comparison->match_count > 0 ? comparison->matches->base : NULL};

    *untested = (struct stretches){0};
    if (search.base)
        search.changed = map_sorted_keys(&search.base->revision.changes);
    add_dead_branches(&search);
    if (search.changed.count > 0 && !comparison->table.only)
        add_unread_files(&search, out);
    drop_used_macros(untested, comparison);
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
