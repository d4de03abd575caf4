#include "query/why/unread.h"

#include "base/choose.h"
#include "base/fs.h"
#include "base/map.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "lang/syntax/directive.h"
#include "query/trace/dialect.h"
#include "query/trace/versions.h"
#include "query/why/headers.h"
#include "record/names.h"

#include <fts.h>
#include <stdlib.h>

enum { MOST_INCLUDE_DEPTH = 200 }; /* as in GCC */

static void list_tree(const struct selection *selection, const char *base, struct strvec *paths)
{
    char *tops[] = {selection->configs[0]->tree, NULL};
    FTS *const walk = fts_open(tops, FTS_PHYSICAL | FTS_NOCHDIR | FTS_NOSTAT, NULL);

    for (FTSENT *entry; walk && (entry = fts_read(walk));) {
        if (entry->fts_info != FTS_D) {
            if (entry->fts_info != FTS_DP && text_is(entry->fts_name, base))
                strvec_add(paths, entry->fts_path);
        } else if (text_is(entry->fts_path, selection->out) || text_is(entry->fts_name, ".git")) {
            fts_set(walk, entry, FTS_SKIP);
        }
    }
    if (walk)
        fts_close(walk);
}

void unread_find(const struct selection *selection, const char *wanted, struct strvec *paths)
{
    char *const from_top = path_join(selection->configs[0]->tree, wanted);
    const char *const exact = fs_exists(wanted) ? wanted : fs_exists(from_top) ? from_top : NULL;
    struct strvec alike = {0};

    if (!exact) {
        list_tree(selection, path_base(wanted), &alike);
        strvec_sort_unique(&alike);
        choose_matches(&alike, wanted, paths);
    } else if (!fs_is_folder(exact)) {
        strvec_adopt(paths, path_locate(exact));
    }
    strvec_free(&alike);
    free(from_top);
}

struct hunt {
    const char *path;
    struct header_search search;
    struct dialect dialect;
    struct map seen;       /* the paths of the files that are read, or have been followed */
    struct map read_names; /* the base names of those that are read */
};

/* Returns the first #include of a header that leads to the file, or NULL. */
static const struct directive *find_include(struct hunt *hunt, const struct file *header,
                                            unsigned depth)
{
    const struct source *const source = versions_source(hunt->search.config, header, hunt->dialect);

    for (uint32_t i = 0; source && i < source->directive_count; i++) {
        const struct directive *const include = &source->directives[i];
        bool is_quoted;
        char *const name = include->kind == DIRECTIVE_INCLUDE
                               ? directive_header(source, include, &is_quoted)
                               : NULL;
        /* Most name a header that is read anyway, and need not be looked for. */
        const bool is_worthwhile = name && (text_is(path_base(name), path_base(hunt->path)) ||
                                            !map_find(&hunt->read_names, path_base(name)));
        free(name);
        const struct file *const next =
            is_worthwhile ? header_included(&hunt->search, header->path, source, include) : NULL;
        if (next && (text_is(next->path, hunt->path) ||
                     (depth < MOST_INCLUDE_DEPTH && map_add(&hunt->seen, next->path) &&
                      find_include(hunt, next, depth + 1))))
            return include;
    }
    return NULL;
}

static struct route search_unit(struct hunt *hunt, const struct unit *unit, bool *searched)
{
    const struct config *const config = unit->config;
    struct route route = {0};

    header_open_search(&hunt->search, unit);
    hunt->dialect = dialect_of(unit);
    for (size_t i = 0; i < unit->read_count && !route.file; i++) {
        const struct file *const file = &config->files[unit->reads[i]];
        const bool is_new = !searched[unit->reads[i]] && versions_is_own(config, file);
        const struct directive *const include = is_new ? find_include(hunt, file, 0) : NULL;
        searched[unit->reads[i]] = true;
        if (include)
            route = (struct route){.file = names_of(config, file->path), .line = include->line};
    }
    header_close_search(&hunt->search);
    return route;
}

struct route unread_route(const struct selection *selection, const struct group *group,
                          const char *path)
{
    const struct config *const config = group->config;
    bool *const searched = mem_alloc(config->file_count, sizeof *searched);
    struct hunt hunt = {.path = path};
    struct route route = {0};

    for (size_t u = 0; u < group->unit_count; u++) {
        const struct unit *const unit = selection->units[group->units[u]];
        for (size_t i = 0; i < unit->read_count; i++)
            if (map_add(&hunt.seen, config->files[unit->reads[i]].path))
                map_add(&hunt.read_names, path_base(config->files[unit->reads[i]].path));
    }
    for (size_t u = 0; u < group->unit_count && !route.file; u++) {
        route = search_unit(&hunt, selection->units[group->units[u]], searched);
        route.unit = group->units[u];
    }
    map_free(&hunt.seen);
    map_free(&hunt.read_names);
    free(searched);
    return route;
}
