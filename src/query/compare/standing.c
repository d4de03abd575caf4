#include "query/compare/standing.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/resolver.h"
#include "base/text.h"
#include "query/project.h"
#include "record/fresh.h"
#include "record/inputs.h"
#include "record/newcomers.h"
#include "record/repository.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

/* Tells whether the patch has added a file, or all that is in a folder. */
static bool is_added(const struct revision *revision, const char *path)
{
    const enum revision_change *const change = map_get(&revision->changes, path);
    struct strvec names = {0};
    bool added = change ? *change == REVISION_ADDED : fs_list(path, &names);

    for (size_t i = 0; i < names.count && added; i++) {
        char *const inner = path_join(path, names.items[i]);
        added = is_added(revision, inner);
        free(inner);
    }
    strvec_free(&names);
    return added;
}

/* Notes a path that only one side has, and the folders above it that came or went with it. */
static void add_reshaped(struct base *base, const char *path, const char *folder, bool is_old)
{
    const char *const above = path_parent(path);

    map_enter(&base->elsewhere, path)->value = mem_format("%s%s", folder, path);
    map_enter(&base->reshaped, path)->value = is_old ? base : NULL;
    if (!map_find(&base->reshaped, above) && !text_is(above, base->revision.top) &&
        (is_old
             ? !fs_exists(above)
             : is_added(&base->revision, above) && !fs_exists(mem_format("%s%s", folder, above))))
        add_reshaped(base, above, folder, is_old);
}

const char *standing_unpack(struct base *base, const char *folder)
{
    const struct map *const changes = &base->revision.changes;
    const char *const why = revision_unpack(&base->revision, folder);

    base->is_plain = true;
    for (size_t i = 0; i < changes->count; i++) {
        const char *const path = changes->entries[i].key;
        const enum revision_change *const change = changes->entries[i].value;
        base->is_plain &= *change != REVISION_RESHAPED;
        if (*change == REVISION_EDITED)
            map_enter(&base->elsewhere, path)->value = mem_format("%s%s", folder, path);
        else
            add_reshaped(base, path, folder, *change != REVISION_ADDED);
    }
    return why;
}

/* Counts the inputs of the commands, and then those of the images. */
static const struct input *input_at(const struct config *config, size_t index)
{
    const size_t later = index - config->input_count;

    return index < config->input_count         ? &config->inputs[index]
           : later < config->image.input_count ? &config->image.inputs[later]
                                               : NULL;
}

/* What a build learns from git's own files, but for the names of the tracked ones, is a stamp. So
 * is a file's time. Both sides share those. */
static bool is_heeded(const struct config *config, const struct input *input,
                      const struct strvec *excluded)
{
    return input->kind == INPUT_TRACKED ||
           (input->kind != INPUT_CHECKOUT && input->kind != INPUT_REF &&
            input->kind != INPUT_TIME && input->kind != INPUT_WRITTEN &&
            !strstr(input->path, "/.git/") && !project_excludes(excluded, config, input->path));
}

static bool holds_now(const struct config *config, const struct input *input)
{
    char *const change = inputs_change(config, input);

    free(change);
    return change == NULL;
}

bool standing_now(const struct config *config, const struct strvec *excluded)
{
    bool stands = !config->image.asks_git;

    if (!config->image.is_known)
        return fresh_build_change(config) == NULL;
    for (size_t i = 0; stands && input_at(config, i); i++)
        stands = !is_heeded(config, input_at(config, i), excluded) ||
                 holds_now(config, input_at(config, i));
    return stands;
}

static bool is_listing(const struct input *input)
{
    return input->kind == INPUT_LISTING || input->kind == INPUT_SEARCHED;
}

static const char *follow(const char *path)
{
    static struct resolver resolver;

    return resolver_follow(&resolver, path);
}

/* What comes after a folder that has gone is taken as it is spelt. */
static const char *follow_cleanly(const char *path)
{
    static struct map known;
    struct map_entry *const entry = map_enter(&known, path);

    return entry->value ? entry->value : (entry->value = path_clean("/", follow(path)));
}

static bool matches_a_link_to(const char *glob, const char *path)
{
    struct strvec paths = {0};
    bool matches = false;

    inputs_list(glob, &paths);
    for (size_t i = 0; i < paths.count && !matches; i++)
        matches = text_is(follow(paths.items[i]), path);
    strvec_free(&paths);
    return matches;
}

/* Tells whether a glob would match a resolved path, which need not be there. A makefile may spell
 * it with dots, spare slashes and links. */
static bool would_match(const char *glob, const char *path)
{
    if (!strpbrk(glob, "*?[\\"))
        return text_is(follow_cleanly(glob), path);
    char *const folders = path_parent(glob), *const folder = path_parent(path);
    const bool matches =
        !*path_base(glob) || text_is(path_base(glob), ".")
            ? would_match(folders, path)
            : fnmatch(path_base(glob), path_base(path), 0) == 0 &&
                  (would_match(folders, folder) ||
                   (strpbrk(folders, "*?[") && matches_a_link_to(folders, folder)));

    free(folders);
    free(folder);
    return matches;
}

static bool would_match_above(const char *glob, const char *path)
{
    char *const above = path_parent(path);
    const bool matches =
        would_match(glob, path) || (!text_is(above, "/") && would_match_above(glob, above));

    free(above);
    return matches;
}

/* Tells whether the checkout was not that of its commit, at the time of the run, in a way that an
 * input could show. */
static bool shows_edits(const struct config *config, const struct input *input, const char *place)
{
    bool shows = false;

    for (size_t i = 0; i < config->edits.count && !shows; i++) {
        const char *const path = config->edits.items[i] + DIGEST_TEXT_BYTES - 1;
        shows = is_listing(input) ? would_match_above(input->path, path)
                                  : path_below(place, path) != NULL;
    }
    return shows;
}

/* Tells whether a listing has a name on one side only. Where make only searches, that counts
 * if it could take another's place, and the run did not meet it or made a unit of it. */
static bool lists_otherwise(const struct config *config, const struct base *base,
                            const struct input *input)
{
    char *const folder = path_parent(input->path);
    const char *const top = strpbrk(folder, "*?[\\") ? "" : follow_cleanly(folder);

    free(folder);
    for (size_t i = 0; i < base->reshaped.count; i++) {
        const struct map_entry *const name = &base->reshaped.entries[i];
        if (text_after(name->key, top) && would_match(input->path, name->key) &&
            (input->kind == INPUT_LISTING || newcomers_could_replace(config, name->key)) &&
            (input->kind == INPUT_LISTING || name->value ||
             newcomers_could_follow(config, name->key) || !holds_now(config, input)))
            return true;
    }
    return false;
}

/* Tells whether the two sides differ in the list of tracked files that an input goes by. */
static bool tracks_otherwise(const struct config *config, const struct base *base,
                             const struct input *input)
{
    struct map tracked = {0};

    if (input->kind != INPUT_SKIPPED)
        return input->kind == INPUT_TRACKED && base->reshaped.count > 0;
    for (size_t i = 0; i < base->reshaped.count; i++) {
        const struct map_entry *const name = &base->reshaped.entries[i];
        if (name->value || map_find(repository_files(base->revision.top), name->key))
            map_add(&tracked, name->key);
    }
    const bool differ = digest_is_known(newcomers_skipped(config, input, &tracked));
    map_free(&tracked);
    return differ;
}

static bool is_at_commit(const struct config *config, const struct base *base)
{
    return config->commit && text_is(config->commit, base->revision.commit);
}

static bool is_empty(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 && status.st_size == 0;
}

static bool holds_at(const struct config *config, const struct base *base,
                     const struct input *input)
{
    const char *const place =
        map_find(&base->elsewhere, input->path) ? input->path : follow(input->path);
    const char *const old = map_get(&base->elsewhere, place);
    const bool is_reshaped = is_listing(input) ? lists_otherwise(config, base, input)
                                               : map_find(&base->reshaped, place) != NULL;
    struct digest digest;

    if (tracks_otherwise(config, base, input))
        return is_at_commit(config, base) && config->edits.count == 0;
    if (!is_reshaped &&
        (!old || (input->kind == INPUT_PRESENT && is_empty(old) == is_empty(place))))
        return holds_now(config, input);
    if (is_at_commit(config, base) && !shows_edits(config, input, place))
        return true;
    return old && input->kind == INPUT_FILE && digest_file(old, &digest) &&
           digest_same(digest, input->digest);
}

static bool is_of_commit(const struct config *config, const struct base *base)
{
    bool is = is_at_commit(config, base);

    for (size_t i = 0; i < config->lookup_count && is; i++)
        is = config->lookups[i].kind != LOOKUP_READ ||
             !shows_edits(config, &(struct input){.kind = INPUT_FILE}, config->lookups[i].resolved);
    return is;
}

/* Returns a copy of a record, to which the base's files are the tree. */
static const struct config *seen_at(const struct config *config, const struct base *base)
{
    struct config *const copy = mem_alloc(1, sizeof *copy);
    const size_t count = config->unit_count + config->failed_count;

    *copy = *config;
    copy->as_recorded = false;
    copy->elsewhere = &base->elsewhere;
    copy->known = mem_alloc(config->lookup_count, 1);
    copy->units = mem_alloc(count, sizeof *copy->units);
    for (size_t i = 0; i < count; i++) {
        copy->units[i] = config->units[i];
        copy->units[i].config = copy;
    }
    return copy;
}

bool standing_at(const struct config *config, const struct base *base,
                 const struct strvec *excluded, struct side *side)
{
    /* Where a link has changed, or git gives files, only that very commit's record will do. */
    const bool must_be_exact = !base->is_plain || config->image.asks_git;
    bool stands = config->image.is_known && config->problems.count == 0 &&
                  (!must_be_exact || is_of_commit(config, base));

    for (size_t i = 0; stands && input_at(config, i); i++)
        stands = !is_heeded(config, input_at(config, i), excluded) ||
                 holds_at(config, base, input_at(config, i));
    if (stands)
        sides_replace(side, must_be_exact ? config : seen_at(config, base), must_be_exact);
    return stands;
}
