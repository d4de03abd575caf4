#include "query/why/headers.h"

#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "lang/syntax/directive.h"
#include "query/trace/versions.h"

#include <stdlib.h>
#include <sys/stat.h>

const struct file *header_at(const struct config *config, const char *path)
{
    const struct file *const recorded = versions_find(config, path);
    struct stat status;

    if (recorded && (recorded->kept || config->as_recorded))
        return recorded;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) ? versions_now(config, path) : NULL;
}

static void add_folders(struct strvec *folders, const struct unit *unit, const char *option)
{
    char *const *const words = unit->preprocess.items;

    for (size_t i = 1; i + 1 < unit->preprocess.count; i++) {
        const char *const joined = text_after(words[i], option);
        if (joined)
            strvec_adopt(folders, path_join(unit->directory, *joined ? joined : words[++i]));
    }
}

void header_open_search(struct header_search *search, const struct unit *unit)
{
    *search = (struct header_search){.config = unit->config};
    add_folders(&search->quoted, unit, "-iquote");
    add_folders(&search->folders, unit, "-I");
    add_folders(&search->folders, unit, "-isystem");
    add_folders(&search->folders, unit, "-idirafter");
}

static const struct file *look_in(const struct config *config, const char *folder, const char *name)
{
    char *const joined = path_join(folder, name);
    char *const path = path_locate(joined);
    const struct file *const header = header_at(config, path);

    free(path);
    free(joined);
    return header;
}

const struct file *header_included(const struct header_search *search, const char *path,
                                   const struct source *source, const struct directive *include)
{
    bool is_quoted;
    char *const name = directive_header(source, include, &is_quoted);
    char *const beside = path_parent(path);
    const struct file *header = name && is_quoted ? look_in(search->config, beside, name) : NULL;

    for (size_t i = 0; name && !header && is_quoted && i < search->quoted.count; i++)
        header = look_in(search->config, search->quoted.items[i], name);
    for (size_t i = 0; name && !header && i < search->folders.count; i++)
        header = look_in(search->config, search->folders.items[i], name);
    free(beside);
    free(name);
    return header;
}

void header_close_search(struct header_search *search)
{
    strvec_free(&search->quoted);
    strvec_free(&search->folders);
}
