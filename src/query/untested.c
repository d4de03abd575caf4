#include "query/untested.h"

#include "base/mem.h"
#include "base/path.h"
#include "base/proc.h"
#include "base/text.h"
#include "cc/language.h"
#include "query/dead.h"
#include "query/pairing.h"
#include "store/names.h"

#include <stdlib.h>
#include <string.h>

static const char no_diff[] = "cannot run diff (Debian's package diffutils)";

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
        if (range->first <= line && line <= range->last &&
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

static bool add_changed_lines(struct untested *untested, const struct versions *versions)
{
    struct listing texts[2] = {0};
    struct pairing pairing;
    bool is_replaced = false; /* the block of changed lines has some on the second side */

    for (int side = 0; side < 2; side++)
        if (versions->texts[side]->length > 0)
            listing_add(&texts[side], versions->texts[side]->data, versions->texts[side]->length,
                        1);
    const bool made = pairing_make(&pairing, &texts[0], &texts[1], versions->tokens);
    for (size_t i = 0; i < pairing.count; i++) {
        const struct line_pair *const pair = &pairing.items[i];
        const int side = pair->lines[1] != PAIRING_NONE;
        is_replaced = pair->verdict == LINE_CHANGED && (is_replaced || side == 1);
        if (pair->verdict == LINE_CHANGED && (side == 1 || !is_replaced))
            add_line(untested, versions, side, (uint32_t)pair->lines[side] + 1);
    }
    pairing_free(&pairing);
    listing_free(&texts[0]);
    listing_free(&texts[1]);
    return made;
}

/* Finds the two versions of a file that some match has, if it has two. A generated file's lines are
 * nobody's patch. */
static bool find_edit(const struct comparison *comparison, const struct file_variants *file,
                      const struct source *sources[2])
{
    const struct source **const seen = mem_alloc(comparison->match_count * 2, sizeof(void *));
    bool found = false;

    for (size_t v = 0; v < file->variant_count && !found; v++) {
        const struct variant *const variant = &file->variants[v];
        for (size_t u = 0; u < variant->unit_count && !variant->file->kept && !found; u++) {
            const struct slot slot = comparison->slots[variant->units[u]];
            const struct source **const two =
                seen + 2 * (comparison->pairs.items[slot.pair].match - comparison->matches);
            two[slot.side] = variant->source;
            sources[0] = two[0];
            sources[1] = two[1];
            found = two[0] && two[1] && !dead_same_contents(two[0], two[1]);
        }
    }
    free(seen);
    return found;
}

char *untested_in_branches(struct untested *untested, struct comparison *comparison)
{
    struct strvec names = variants_names(&comparison->table);
    const struct source *sources[2];
    struct map edited = {0};
    bool made = true;

    for (size_t i = 0; i < names.count; i++)
        if (find_edit(comparison, map_get(&comparison->table.files, names.items[i]), sources))
            map_add(&edited, names.items[i]);
    compare_add_readers(comparison, &edited);
    for (size_t i = 0; i < edited.count && made; i++) {
        const struct file_variants *const file =
            map_get(&comparison->table.files, edited.entries[i].key);
        struct dead_ranges dead = dead_ranges(file);
        if (find_edit(comparison, file, sources))
            made = add_changed_lines(
                untested, &(struct versions){edited.entries[i].key,
                                             {&sources[0]->text, &sources[1]->text},
                                             &dead,
                                             {sources[0], sources[1]},
                                             comparison->by_tokens ? &sources[1]->dialect : NULL});
        dead_free(&dead);
    }
    map_free(&edited);
    strvec_free(&names);
    return made ? NULL : mem_strdup(no_diff);
}

/* Appends what git prints for some words, then for an operand that may be NULL. These commands only
 * read the repository. */
static bool ask_git(struct buf *answer, const char *folder, const char *words, const char *operand)
{
    struct strvec argv = {0};
    struct buf errors = {0};

    strvec_split(&argv, words, " ");
    if (operand)
        strvec_add(&argv, operand);
    const int status =
        proc_capture(&(struct proc){.argv = argv.items, .directory = folder}, answer, &errors);
    strvec_free(&argv);
    buf_free(&errors);
    return status == 0;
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

/* name is from the top of the checkout. */
static bool add_unread(struct untested *untested, const struct comparison *comparison,
                       const char *revision, const char *top, const char *name)
{
    static const struct dialect plain;
    char *const path = path_join(top, name), *const blob = mem_format("%s:%s", revision, name);
    struct buf before = {0}, after = {0};
    bool made = true;

    ask_git(&before, top, "git cat-file --filters", blob); /* it fails for a new file */
    if (buf_read_file(&after, path))
        made = add_changed_lines(
            untested,
            &(struct versions){.name = names_of(comparison->matches->sides[1].config, path),
                               .texts = {&before, &after},
                               .tokens = comparison->by_tokens ? &plain : NULL});
    buf_free(&before);
    buf_free(&after);
    free(path);
    free(blob);
    return made;
}

char *untested_since(struct untested *untested, const struct comparison *comparison,
                     const char *revision, const char *out)
{
    const char *const tree = comparison->matches->sides[1].config->tree;
    struct buf top = {0}, names = {0};
    struct map read = paths_read(comparison);
    const char *error = "git cannot list the files that changed";

    if (ask_git(&top, tree, "git rev-parse --show-toplevel", NULL) && top.length > 1) {
        top.data[top.length - 1] = '\0';
        if (ask_git(&names, top.data, "git diff-index --name-only -z", revision) &&
            ask_git(&names, top.data, "git ls-files --others --exclude-standard -z", NULL))
            error = NULL;
    }
    for (size_t at = 0; at < names.length && !error; at += strlen(names.data + at) + 1) {
        char *const path = path_join(top.data, names.data + at);
        if (is_code(path) && !map_find(&read, path) && !path_below(out, path) &&
            !add_unread(untested, comparison, revision, top.data, names.data + at))
            error = no_diff;
        free(path);
    }
    buf_free(&top);
    buf_free(&names);
    map_free(&read);
    return error ? mem_strdup(error) : NULL;
}
