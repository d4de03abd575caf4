#include "run/sandbox/extent.h"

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

static bool is_covered(const struct strvec *folders, size_t index)
{
    for (size_t i = 0; i < folders->count; i++)
        if (path_below(folders->items[i], folders->items[index]) &&
            (i < index || !text_is(folders->items[i], folders->items[index])))
            return true;
    return false;
}

static bool can_cover(const char *folder, const char *scratch)
{
    return !path_below(folder, scratch) && !overlay_obstacle(folder);
}

/* Folders that have a parent apart from the tree, such as a build folder's, share one root. */
static bool take_in(struct extent *extent, const char *folder, const char *tree,
                    const char *scratch)
{
    for (size_t i = 0; i < COUNT_OF(extent->folders); i++) {
        const char *common = *extent->folders[i] ? extent->folders[i] : folder;
        if (*extent->folders[i] && path_below(common, folder))
            return false;
        while (!path_below(common, folder))
            common = path_parent(common);
        if ((common == folder || !path_below(common, tree)) && can_cover(common, scratch)) {
            FILL_FIELD(extent->folders[i], common);
            return true;
        }
    }
    return false;
}

void extent_choose(struct session *session, const char *tree, const struct strvec *sources,
                   const char *scratch, const struct extent *extent)
{
    const char *root = tree, *const named = find_sources(tree);
    const char *const top = checkout_top(tree);
    struct strvec folders = {0};
    struct extent whole = *extent;
    size_t count = 1;

    if (top && !path_below(top, scratch))
        root = top;
    for (const char *above; !path_below(above = path_parent(root), scratch) && is_project(above);)
        root = above;
    if (access(tree, W_OK) != 0)
        FILL_FIELD(session->read_only, access(root, W_OK) != 0 ? root : tree);
    strvec_add(&folders, root);
    if (named && can_cover(named, scratch))
        strvec_add(&folders, named);
    for (size_t i = 0; i < sources->count;
         i++) /* if they are too many, they share one with the tree */
        if (!path_below(root, sources->items[i]) &&
            !take_in(&whole, sources->items[i], tree, scratch))
            take_in(&whole, sources->items[i], scratch, scratch);
    for (size_t i = 0; i < COUNT_OF(whole.folders) && *whole.folders[i]; i++)
        strvec_add(&folders, whole.folders[i]);
    for (size_t i = 0; i < folders.count; i++)
        if (!is_covered(&folders, i))
            fill_field(session->roots[path_below(folders.items[i], tree) ? 0 : count++], PATH_MAX,
                       folders.items[i]);
}

bool extent_widen(struct extent *extent, const struct history *history, const char *tree)
{
    const char *const scratch = history->session->scratch;
    bool was_stopped = false, has_grown = false;

    for (size_t i = 0; i < history->note_count; i++) {
        const struct note *const note = &history->notes[i];
        const char *const folder = note->kind == ENTRY_OUTSIDE ? path_parent(note->first) : NULL;
        if (folder && !path_below(folder, scratch)) {
            was_stopped = true;
            has_grown |= fs_is_folder(folder) && take_in(extent, folder, tree, scratch);
        }
    }
    extent->is_final = !has_grown;
    return was_stopped;
}
