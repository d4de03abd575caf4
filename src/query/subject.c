#include "query/subject.h"

#include "base/choose.h"
#include "base/fs.h"
#include "base/map.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "trace/record.h"

#include <stdlib.h>

struct known_files {
    struct map by_path; /* from an absolute path to the short one */
    struct strvec own, paths;
};

static void gather(struct known_files *known, const struct selection *selection)
{
    for (size_t c = 0; c < selection->config_count; c++) {
        const struct config *const config = selection->configs[c];
        bool *const read = mem_alloc(config->file_count, sizeof *read);
        for (size_t u = 0; u < selection->unit_count; u++)
            for (size_t i = 0;
                 selection->units[u]->config == config && i < selection->units[u]->read_count; i++)
                read[selection->units[u]->reads[i]] = true;
        for (size_t i = 0; i < config->file_count; i++) {
            const struct file *const file = &config->files[i];
            const char *const name = config_short_path(config, file->path);
            if (!read[i])
                continue;
            map_enter(&known->by_path, file->path)->value = file->path + (name - file->path);
            strvec_add(&known->paths, file->path);
            if (record_is_own(config, file))
                strvec_add(&known->own, name);
        }
        free(read);
    }
    strvec_sort_unique(&known->own);
    strvec_sort_unique(&known->paths);
}

static size_t count_matches(const struct strvec *names, const char *wanted)
{
    struct strvec matches = {0};

    choose_matches(names, wanted, &matches);
    const size_t count = matches.count;
    strvec_free(&matches);
    return count;
}

static char *choose_name(const struct selection *selection, const char *wanted)
{
    struct known_files known = {0};
    char *const located = path_locate(fs_is_folder(wanted) ? "/" : wanted);

    gather(&known, selection);
    const char *name = map_get(&known.by_path, located);
    if (!name && count_matches(&known.own, wanted) == 0 && count_matches(&known.paths, wanted) > 0)
        name = map_get(&known.by_path, choose_one("file", &known.paths, wanted));
    if (!name && count_matches(&known.own, wanted) == 0 && fs_exists(wanted) &&
        !fs_is_folder(wanted))
        diag_fatal("%s is there, but no selected unit read it", wanted);
    char *const result = mem_strdup(name ? name : choose_one("file", &known.own, wanted));
    map_free(&known.by_path);
    strvec_free(&known.own);
    strvec_free(&known.paths);
    free(located);
    return result;
}

struct subject subject_find(const struct selection *selection, const char *wanted)
{
    struct subject subject = {.name = choose_name(selection, wanted),
                              .units = mem_alloc(selection->unit_count, sizeof(struct unit *)),
                              .indices = mem_alloc(selection->unit_count, sizeof(size_t))};

    for (size_t u = 0; u < selection->unit_count; u++) {
        const struct unit *const unit = selection->units[u];
        for (size_t i = 0; i < unit->read_count; i++) {
            const struct file *const file = &unit->config->files[unit->reads[i]];
            if (!text_ends(file->path, subject.name) ||
                !text_is(config_short_path(unit->config, file->path), subject.name))
                continue;
            if (!record_is_own(unit->config, file))
                subject.system_file = file->path;
            subject.units[subject.unit_count] = unit;
            subject.indices[subject.unit_count++] = u;
            break;
        }
    }
    return subject;
}
