#include "query/project.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "lang/cc/language.h"
#include "record/repository.h"
#include "run/sandbox/git.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static char *lowest_folder(const struct config *config)
{
    char *folder = mem_strdup(config->tree);

    for (size_t i = 0; i < config->unit_count && config->top; i++) {
        char *const source = path_clean(config->tree, config->units[i].source);
        while (path_below(config->top, source) && !path_below(folder, source)) {
            char *const parent = path_parent(folder);
            free(folder);
            folder = parent;
        }
        free(source);
    }
    return folder;
}

void project_add_visible(const char *folder, const char *out, struct strvec *paths)
{
    struct strvec names = {0};

    fs_list(folder, &names);
    for (size_t i = 0; i < names.count; i++) {
        char *const path = path_join(folder, names.items[i]);
        struct stat status;
        const bool counts =
            names.items[i][0] != '.' && !text_is(path, out) && lstat(path, &status) == 0;
        if (counts && S_ISDIR(status.st_mode))
            project_add_visible(path, out, paths);
        else if (counts)
            strvec_add(paths, path);
        free(path);
    }
    strvec_free(&names);
}

static void add_untracked(struct git *git, struct strvec *paths)
{
    struct strvec all = {0};

    git_add_paths(git, "ls-files -z --others --exclude-standard", NULL, &all);
    for (size_t i = 0; i < all.count; i++)
        if (project_is_code(all.items[i]))
            strvec_add(paths, all.items[i]);
    strvec_free(&all);
}

struct strvec project_files(const struct selection *selection, bool with_untracked)
{
    struct strvec folders = {0}, paths = {0};
    bool may_ask = true;

    for (size_t i = 0; i < selection->config_count; i++) {
        strvec_adopt(&folders, lowest_folder(selection->configs[i]));
        may_ask = may_ask && repository_is_trusted(selection->configs[i], folders.items[i]);
    }
    strvec_sort_unique(&folders);
    for (size_t i = 0; i < folders.count; i++) {
        const size_t before = paths.count;
        struct git git = git_at(folders.items[i]);
        if (may_ask)
            git_add_paths(&git, "ls-files -z --recurse-submodules", NULL, &paths);
        if (paths.count == before)
            project_add_visible(folders.items[i], selection->out, &paths);
        else if (with_untracked)
            add_untracked(&git, &paths);
    }
    strvec_free(&folders);
    strvec_sort_unique(&paths);
    return paths;
}

bool project_is_code(const char *path)
{
    const struct language *const language = language_of_file(path);

    return language ? language->preprocessed || language->kind == LANGUAGE_HEADER
                    : text_among(path_suffix(path), ".inc .inl .def .lds .dts .dtsi");
}

static bool fits(const char *glob, const char *name)
{
    if (!name)
        return false;
    if (strchr(glob, '/'))
        return fnmatch(text_after(glob, "./") ? glob + 2 : glob, name, FNM_LEADING_DIR) == 0;
    for (; name; name = strchr(name, '/') ? strchr(name, '/') + 1 : NULL)
        if (fnmatch(glob, name, FNM_LEADING_DIR | FNM_PATHNAME) == 0)
            return true;
    return false;
}

bool project_excludes(const struct strvec *globs, const struct config *config, const char *path)
{
    const char *const from_top = config->top ? path_below(config->top, path) : NULL;
    bool is_out = false;

    for (size_t i = 0; i < globs->count && !is_out; i++) {
        const char *const typed = globs->items[i];
        char *const glob = mem_strndup(typed, strlen(typed) - text_ends(typed, "/"));
        const char *const from_tree = path_below(config->tree, path);
        is_out = glob[0] == '/' ? fits(glob, path)
                                : fits(glob, from_tree) ||
                                      ((!from_tree || strchr(glob, '/')) && fits(glob, from_top));
        free(glob);
    }
    return is_out;
}
