#include "run/sandbox/extent.h"

#include "base/diag.h"
#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "inject/journal/fill.h"
#include "run/sandbox/checkout.h"
#include "run/sandbox/overlay.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *const project_files[] = {"Makefile",  "makefile",    "GNUmakefile",
                                            "configure", "Makefile.in", "CMakeLists.txt"};
static const char *const source_variables[] = {
    "\nabs_top_srcdir = ", "\nCMAKE_SOURCE_DIR = ", "\ninclude "};

static bool is_project(const char *folder)
{
    for (size_t i = 0; i < COUNT_OF(project_files); i++)
        if (fs_exists(path_join(folder, project_files[i])))
            return true;
    return false;
}

/* Returns where the sources of a build folder are, as automake, CMake and kbuild write it. */
static char *find_sources(const char *tree)
{
    struct buf makefile = {0};
    char *found = NULL;

    if (!buf_read_file(&makefile, path_join(tree, "Makefile")))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(source_variables) && !found; i++) {
        const char *const line = strstr(makefile.data, source_variables[i]);
        const char *const value = line ? line + strlen(source_variables[i]) : "";
        found = *value == '/' ? realpath(mem_strndup(value, strcspn(value, "\r\n")), NULL) : NULL;
        if (found && !fs_is_folder(found))
            found = text_is(path_base(found), "Makefile") ? path_parent(found) : NULL;
    }
    buf_free(&makefile);
    return found;
}

/* Adds a path to one of the session's lists, unless it is there or the list is full. */
static bool append(char (*list)[PATH_MAX], const char *path)
{
    for (size_t i = 0; i < SESSION_MOST_ROOTS; i++) {
        if (!*list[i])
            fill_field(list[i], PATH_MAX, path);
        if (text_is(list[i], path))
            return true;
    }
    return false;
}

static bool can_cover(const char *folder, const char *scratch)
{
    return !path_below(folder, scratch) && !overlay_obstacle(folder);
}

void extent_choose(struct session *session, const char *tree, const struct strvec *sources,
                   const char *scratch)
{
    const char *root = tree, *const named = find_sources(tree);
    const char *const top = checkout_top(tree);
    struct strvec folders = {0};

    FILL_FIELD(session->scratch, scratch);
    if (top && !path_below(top, scratch))
        root = top;
    for (const char *above; !path_below(above = path_parent(root), scratch) && is_project(above);)
        root = above;
    if (access(tree, W_OK) != 0)
        FILL_FIELD(session->read_only, access(root, W_OK) != 0 ? root : tree);
    strvec_add_all(&folders, sources->items);
    if (named)
        strvec_add(&folders, named);
    strvec_sort_unique(&folders);
    for (size_t i = 0; i < folders.count; i++)
        if (path_below(folders.items[i], root) && can_cover(folders.items[i], scratch))
            root = folders.items[i];
    append(session->roots, root);
    for (size_t i = 0; i < folders.count; i++)
        if (!session_holds(session, folders.items[i]) && can_cover(folders.items[i], scratch))
            append(session->roots, folders.items[i]);
}

void extent_allow(struct session *session, const char *path)
{
    if ((!fs_exists(path) && !fs_make_folders(path)) || access(path, W_OK) != 0)
        diag_fatal("the build cannot be allowed to write to %s:", path);
    if (!append(session->allowed, path_resolve(path)))
        diag_fatal("--allow-write is given too often; name a folder above some of them");
}

char *extent_home(void)
{
    const char *const named = getenv("HOME");
    char *const home = named && *named == '/' ? realpath(named, NULL) : NULL;

    return home && !text_is(home, "/") ? home : NULL;
}

bool extent_is_broad(const struct session *session, const char *folder)
{
    const char *const home = extent_home(), *const original = session_original(session);
    const char *const rest = session_shared_temporary(folder);

    return (rest && !*rest) || (home && path_below(folder, home)) ||
           path_below(folder, session->scratch) ||
           path_below(folder, original ? original : session->roots[0]);
}

/* Returns the highest folder whose layer would serve for this one too. A layer can change only what
 * is below folders of the user's own. */
static const char *widest(const char *folder, const char *home)
{
    for (const char *above; !(home && text_is(folder, home)) && !overlay_obstacle(folder) &&
                            !overlay_holds_mount(above = path_parent(folder));)
        folder = above;
    return folder;
}

static void add_layer(struct session *session, const char *folder)
{
    if (folder && fs_is_folder(folder) && !session_holds(session, folder) &&
        !session_allows(session, folder) && !overlay_holds_mount(folder))
        append(session->layers, folder);
}

void extent_add_layers(struct session *session)
{
    static const char *const temporaries[] = {SESSION_TEMPORARIES};
    const char *const home = extent_home();
    const char *const repository = checkout_repository(session->roots[0]);

    for (size_t i = 0; i < COUNT_OF(temporaries); i++)
        add_layer(session, path_resolve(temporaries[i]));
    if (*session->prefix) /* the copy has its own way with the others */
        return;
    add_layer(session, home);
    add_layer(session, widest(session->roots[0], home));
    if (repository)
        add_layer(session, widest(repository, home));
    /* The cache may be on another disk, or the home folder hold one. */
    const char *const named = getenv("XDG_CACHE_HOME");
    const char *const cache = named && *named == '/' ? path_resolve(named)
                              : home                 ? path_resolve(path_join(home, ".cache"))
                                                     : NULL;
    if (cache && !session_discards(session, cache))
        add_layer(session, cache);
}

void extent_add_build_folders(const struct history *history)
{
    struct session *const session = history->session;

    for (size_t i = 0; i < history->candidates.count; i++) {
        const struct candidate *const candidate = history->candidates.entries[i].value;
        const char *folder = candidate->captured.unit.object;
        if (!folder || session_holds(session, folder) || !session_discards(session, folder))
            continue;
        while (!extent_is_broad(session, path_parent(folder)) &&
               !path_below(path_parent(folder), session->roots[0]))
            folder = path_parent(folder);
        if (fs_is_folder(folder))
            append(session->roots, folder);
    }
}
