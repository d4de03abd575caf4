/* The copy of /a/b is PREFIX/a/b. Beside it, and beside each folder above it, are links to what is
 * beside the original, so that a path with ".." in it still leads to the right place.
 * The build's HOME is under PREFIX too, so what it adds there is thrown away.
 *
 * A write through one of the links is refused. The next attempt then copies what that leads to.
 * It does the same for a folder that a variable names, and leads the variable there. */
#include "run/sandbox/copy.h"

#include "base/env.h"
#include "base/fs.h"
#include "base/map.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "inject/journal/fill.h"
#include "record/folder.h"
#include "run/sandbox/extent.h"
#include "run/sandbox/rights.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct copy {
    const struct session *session;
    const char *root, *prefix, *out;
    struct strvec tops; /* all that is copied: the root, and the extras */
    struct map *links;  /* from an inode that has several names to its first copy */
};

static bool is_copied(const struct copy *copy, const char *path)
{
    for (size_t i = 0; i < copy->tops.count; i++)
        if (path_below(copy->tops.items[i], path))
            return true;
    return false;
}

static bool copy_link(const struct copy *copy, const char *from, const char *to)
{
    char text[PATH_MAX] = "";

    if (readlink(from, text, sizeof text - 1) < 0)
        return false;
    char *const located = text[0] == '/' ? path_locate(text) : NULL;
    const bool is_inward = located && is_copied(copy, located);
    char *const target =
        mem_format("%s%s", is_inward ? copy->prefix : "", is_inward ? located : text);
    const bool made = symlink(target, to) == 0;
    free(located);
    free(target);
    return made;
}

/* Hard links stay linked. What the user cannot read is there, but empty. */
static bool copy_file(const struct copy *copy, const char *from, const char *to,
                      const struct stat *status)
{
    if (status->st_nlink > 1) {
        char *const inode =
            mem_format("%ju %ju", (uintmax_t)status->st_dev, (uintmax_t)status->st_ino);
        struct map_entry *const first = map_enter(copy->links, inode);
        free(inode);
        if (first->value)
            return link(first->value, to) == 0;
        first->value = mem_strdup(to);
    }
    return fs_copy_file(from, to) || (errno == EACCES && fs_write_file(to, "", 0));
}

static void copy_entry(const struct copy *copy, const char *from)
{
    char *const to = mem_format("%s%s", copy->prefix, from);
    struct strvec names = {0};
    struct stat status;
    bool fine = lstat(from, &status) == 0;

    if (session_allows(copy->session, from)) {
        if (symlink(from, to) != 0)
            diag_fatal("cannot make a private copy of %s:", from);
        free(to);
        return;
    }
    if (fine && S_ISLNK(status.st_mode))
        fine = copy_link(copy, from, to);
    else if (fine && S_ISREG(status.st_mode))
        fine = copy_file(copy, from, to, &status);
    else if (fine && S_ISDIR(status.st_mode))
        fine = fs_make_folders(to) && (fs_list(from, &names) || errno == EACCES);
    /* What cannot be read here, the build could not read either. */
    if (!fine && errno != EACCES && fs_exists(from))
        diag_fatal("cannot make a private copy of %s:", from);
    /* A run that is made aside finds the record that it repeats here too. */
    const bool is_output = text_is(from, copy->out) || strvec_has(&names, ".gmpp");
    for (size_t i = 0; i < names.count; i++) {
        char *const child = path_join(from, names.items[i]);
        if (!is_output || !folder_holds_results(child))
            copy_entry(copy, child);
        free(child);
    }
    if (fine && !S_ISLNK(status.st_mode))
        chmod(to, rights_for_copy(from, &status));
    if (fine)
        utimensat(AT_FDCWD, to, (struct timespec[]){status.st_atim, status.st_mtim},
                  AT_SYMLINK_NOFOLLOW);
    strvec_free(&names);
    free(to);
}

static void link_siblings(const struct copy *copy, const char *path)
{
    const char *const folder = path_parent(path);
    struct strvec names = {0};

    fs_list(folder, &names);
    for (size_t i = 0; i < names.count; i++) {
        char *const sibling = path_join(folder, names.items[i]);
        char *const link = mem_format("%s%s", copy->prefix, sibling);
        char *const resolved = path_resolve(sibling);
        char *const twin = mem_format("%s%s", copy->prefix, resolved);
        struct stat status;
        const bool is_inward = lstat(twin, &status) == 0 && !S_ISLNK(status.st_mode) &&
                               text_is(twin, path_locate(twin));
        if (symlink(is_inward ? twin : sibling, link) != 0 && errno != EEXIST)
            diag_fatal("cannot make a private copy of %s:", copy->root);
        free(sibling);
        free(resolved);
        free(twin);
        free(link);
    }
    strvec_free(&names);
    if (!text_is(folder, "/"))
        link_siblings(copy, folder);
}

/* A user who came in through a symbolic link has its name in PWD, and so would the real build. So
 * the first link on that way gets a twin that leads into the copy. */
static void follow_working_folder(const struct copy *copy)
{
    const char *const shown = getenv("PWD");
    const char *way = NULL;

    if (!shown || *shown != '/')
        return;
    for (const char *at = path_clean("/", shown); !text_is(path_resolve(at), at);
         at = path_parent(at))
        way = at;
    const char *const twin = way ? mem_format("%s%s", copy->prefix, way) : NULL;
    if (twin && fs_make_parents(twin) &&
        symlink(mem_format("%s%s", copy->prefix, path_resolve(way)), twin) == 0)
        link_siblings(copy, way);
    setenv("PWD", mem_format("%s%s", copy->prefix, shown), 1);
}

void copy_sandbox(struct session *session, const char *out, const struct copy_extras *extras)
{
    struct copy copy = {.session = session,
                        .root = mem_strdup(session->roots[0]),
                        .prefix = path_join(session->scratch, "sandbox"),
                        .out = out,
                        .links = &(struct map){0}};
    const char *const home = extent_home();
    struct strvec ends = {0}; /* of the ways along which there are links */

    for (size_t i = 0; i < COUNT_OF(extras->paths) && *extras->paths[i]; i++)
        strvec_add(&ends, extras->paths[i]);
    strvec_sort_unique(&ends);
    strvec_add(&copy.tops, copy.root);
    for (size_t i = 0; i < ends.count; i++)
        if (!is_copied(&copy, ends.items[i]))
            strvec_add(&copy.tops, ends.items[i]);
    strvec_free(&ends);
    for (size_t i = 0; i < copy.tops.count; i++) {
        fs_make_parents(mem_format("%s%s", copy.prefix, copy.tops.items[i]));
        copy_entry(&copy, copy.tops.items[i]);
        strvec_add(&ends, copy.tops.items[i]);
    }
    if (home && !is_copied(&copy, home)) {
        const char *const cache = path_join(home, ".cache");
        const bool is_plain = fs_is_folder(cache) && text_is(path_resolve(cache), cache);
        strvec_adopt(&ends, path_join(is_plain && !is_copied(&copy, cache) ? cache : home, "any"));
        fs_make_parents(mem_format("%s%s", copy.prefix, ends.items[ends.count - 1]));
    }
    follow_working_folder(&copy);
    for (size_t i = 0; i < ends.count; i++)
        link_siblings(&copy, ends.items[i]);
    memset(session->roots, 0, sizeof session->roots);
    FILL_FIELD(session->prefix, copy.prefix);
    for (size_t i = 0; i < copy.tops.count; i++)
        FILL_FIELD(session->roots[i], mem_format("%s%s", copy.prefix, copy.tops.items[i]));
    rights_unlock(session);
}

void copy_redirect(const struct session *session, struct strvec *env)
{
    for (size_t i = 0; *session->roots[1] && i < env->count; i++) {
        const char *const setting = env->items[i], *const value = strchr(setting, '=');
        if (!value || value[1] != '/')
            continue;
        const char *const twin = mem_format("%s%s", session->prefix, path_resolve(value + 1));
        if (session_holds(session, twin) && !path_below(session->roots[0], twin))
            env->items[i] = mem_format("%.*s=%s", (int)(value - setting), setting, twin);
    }
    /* git knows an unchanged file by its inode and ctime too, which no copy can keep. */
    const char *const settings = env_get(env->items, "GIT_CONFIG_PARAMETERS");
    env_set(env, "GIT_CONFIG_PARAMETERS",
            mem_format("'core.checkStat=minimal' 'core.trustctime=false' %s",
                       settings ? settings : ""));
    /* Go is a static program, so its refused write would go unseen. */
    env_set(env, "GOCACHE", path_join(session->temporary, "go-build"));
    if (getenv("XDG_CACHE_HOME"))
        env_set(env, "XDG_CACHE_HOME", path_join(session->temporary, "cache"));
    if (extent_home())
        env_set(env, "HOME", mem_format("%s%s", session->prefix, getenv("HOME")));
}
