#include "store/selection.h"

#include "base/choose.h"
#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "store/folder.h"
#include "store/manifest.h"

#include <stdlib.h>
#include <string.h>

static void find_configs(const char *out, struct strvec *names)
{
    struct strvec entries = {0};

    fs_list(out, &entries);
    for (int first = 1; first >= 0; first--) {
        for (size_t i = 0; i < entries.count; i++) {
            char *const folder = path_join(out, entries.items[i]);
            if (text_is(entries.items[i], "default") == first && manifest_exists(folder))
                strvec_add(names, entries.items[i]);
            free(folder);
        }
    }
    strvec_free(&entries);
}

static bool is_selected(const struct unit *unit, const struct strvec *targets)
{
    for (size_t i = 0; i < targets->count; i++)
        if (strvec_has(&unit->targets, targets->items[i]))
            return true;
    return targets->count == 0;
}

static void narrow(struct selection *selection, const struct strvec *targets)
{
    struct strvec known = {0};
    size_t kept = 0;

    for (size_t i = 0; i < selection->config_count && targets->count > 0; i++)
        config_targets(selection->configs[i], &known);
    for (size_t i = 0; i < targets->count; i++)
        strvec_add(&selection->targets, choose_one("target", &known, targets->items[i]));
    strvec_sort_unique(&selection->targets);
    strvec_free(&known);

    for (size_t i = 0; i < selection->config_count; i++) {
        struct config *const config = selection->configs[i];
        const size_t before = selection->unit_count;
        for (size_t u = 0; u < config->unit_count; u++)
            if (is_selected(&config->units[u], &selection->targets))
                *MEM_APPEND(selection->units, selection->unit_count) = &config->units[u];
        if (selection->unit_count > before)
            selection->configs[kept++] = config;
    }
    selection->config_count = kept;
}

static void warn_of_problems(const struct config *config)
{
    if (config->problems.count == 0)
        return;
    const char *const first = config->problems.items[0];
    int length = (int)strcspn(first, "\n");
    length -= length > 0 && first[length - 1] == ':';
    diag_warn("configuration '%s' is incomplete: %.*s%s", config->name, length, first,
              config->problems.count > 1 ? "; its manifest.json has more" : "");
}

/* Results that were copied or moved along with their tree still name the first one's files. */
static void warn_of_other_tree(const struct config *config, const char *out)
{
    const char *const beside = path_parent(out);
    const char *const source = config->unit_count > 0 ? config->units[0].source : "/";

    if (source[0] != '/' && !text_is(beside, config->tree) && fs_exists(path_join(beside, source)))
        diag_warn("configuration '%s' is of the tree at %s, not of the one at %s", config->name,
                  config->tree, beside);
}

static bool has_changed_input(const struct config *config)
{
    for (size_t i = 0; i < config->input_count; i++) {
        if (config_file_is_stale(config, &config->inputs[i])) {
            diag_warn("configuration '%s' may be stale: %s has changed since; run gmpp again",
                      config->name, config_short_path(config, config->inputs[i].path));
            return true;
        }
    }
    return false;
}

void selection_open(struct selection *selection, const char *out, const struct strvec *configs,
                    const struct strvec *targets)
{
    struct strvec names = {0};

    *selection = (struct selection){.out = path_resolve(out)};
    find_configs(selection->out, &names);
    if (names.count == 0)
        diag_fatal("no results in %s; run `gmpp run` first, or name their folder with -o", out);
    for (size_t i = 0; i < configs->count; i++)
        choose_one("configuration", &names, configs->items[i]);
    for (size_t i = 0; i < names.count; i++) {
        const char *const name = names.items[i];
        const bool set_aside = text_ends(name, FOLDER_INCOMPLETE);
        if (configs->count > 0 ? !strvec_has(configs, name) : set_aside)
            continue;
        struct config *const config = manifest_read(path_join(selection->out, name));
        *MEM_APPEND(selection->configs, selection->config_count) = config;
        warn_of_problems(config);
        warn_of_other_tree(config, selection->out);
        selection->is_outdated |= has_changed_input(config);
        if (strvec_has(&names, mem_format("%s" FOLDER_INCOMPLETE, name)))
            diag_warn("the last run of '%s' was incomplete; these results are from the one before",
                      name);
    }
    strvec_free(&names);
    narrow(selection, targets);
}
