#include "run/tracked.h"

#include "base/env.h"
#include "base/fs.h"
#include "base/path.h"
#include "run/sandbox/checkout.h"
#include "run/sandbox/git.h"

/* Listing names runs nothing of the repository's, so it matters not who owns it. */
static void add_tracked(const char *root, struct map *tracked)
{
    struct git git = git_at(root);
    struct strvec paths = {0};

    if (checkout_top(root))
        git_add_paths(&git, "-c safe.directory=* ls-files -z --recurse-submodules", NULL, &paths);
    for (size_t i = 0; i < paths.count; i++)
        map_add(tracked, paths.items[i]);
    strvec_free(&paths);
}

/* Such as kbuild's .config, or a depfile. */
static bool ignores_a_makefile(const struct history *history, const struct map *unignored)
{
    const struct map *const files = &history->rules.files;

    for (size_t i = 0; i < files->count; i++) {
        const char *const path = files->entries[i].key;
        if (((const struct rule *)files->entries[i].value)->is_makefile &&
            session_holds(history->session, path) && fs_exists(path) && !map_find(unignored, path))
            return true;
    }
    return false;
}

/* A tarball is untracked, but has the .gitignore files of its checkout. They are believed if they
 * cover all that the build has made, with some generated source among it. A dry run makes
 * nothing, so there a lesser sign serves until the build has run. */
static void add_unignored(const struct history *history, bool is_dry, struct map *unignored)
{
    const char *const empty = path_join(history->session->scratch, "ignores");
    struct git git = git_at(history->session->roots[0]);
    struct strvec paths = {0};
    bool has_generated = is_dry, covers_all = true;

    for (size_t i = 0; i < history->file_count; i++)
        has_generated |= history->files[i].kept && path_below(git.folder, history->files[i].path);
    if (!has_generated)
        return;
    git_run(&git, "init -q --bare --template=", empty);
    env_set(&git.env, "GIT_DIR", empty);
    git_add_paths(&git, "--work-tree=. ls-files -z -o --exclude-per-directory=.gitignore", NULL,
                  &paths);
    for (size_t i = 0; i < paths.count; i++)
        map_add(unignored, paths.items[i]);
    struct map filled = history_filled(history); /* a source may only have been touched */
    for (size_t i = 0; i < history->file_count; i++)
        covers_all &= !map_find(&filled, history->files[i].path) ||
                      !map_find(unignored, history->files[i].path);
    map_free(&filled);
    for (size_t i = 0; i < history->graph.count; i++)
        covers_all &= !map_find(unignored, history->graph.products[i]->path);
    if (!covers_all || (is_dry && !ignores_a_makefile(history, unignored)))
        map_free(unignored);
    strvec_free(&paths);
}

static bool has_any(const struct map *tracked, const struct map *paths)
{
    for (size_t i = 0; i < paths->count; i++)
        if (map_find(tracked, paths->entries[i].key))
            return true;
    return false;
}

void tracked_find(const struct history *history, const struct map *read, bool is_dry,
                  struct map *tracked, struct map *unignored)
{
    for (size_t i = 0; i < SESSION_MOST_ROOTS && *history->session->roots[i]; i++)
        add_tracked(history->session->roots[i], tracked);
    if (has_any(tracked, read) || has_any(tracked, &history->rules.files))
        return;
    map_free(tracked);
    add_unignored(history, is_dry, unignored);
}
