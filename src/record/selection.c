#include "record/selection.h"

#include "base/choose.h"
#include "base/fs.h"
#include "base/map.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "record/folder.h"
#include "record/fresh.h"
#include "record/load.h"

#include <stdlib.h>
#include <string.h>

/* A folder whose only run gave nothing counts too, lest another project's results answer for it. */
static bool holds_results(const char *out)
{
    char *const private = path_join(out, ".gmpp");
    struct strvec names = {0};

    load_names(out, &names);
    const bool holds = names.count > 0 || fs_exists(private);
    free(private);
    strvec_free(&names);
    return holds;
}

const char *selection_find_folder(const char *name)
{
    char *const here = path_resolve(".");
    char *way = mem_strdup(name);

    for (const char *slash = here; !holds_results(way); slash++) {
        char *const above = (slash = strchr(slash, '/')) ? path_join("..", way) : NULL;
        free(way);
        if (!(way = above))
            break;
    }
    free(here);
    return way ? way : name;
}

static bool is_selected(const struct unit *unit, const struct map *targets)
{
    for (size_t i = 0; i < unit->targets.count; i++)
        if (map_find(targets, unit->targets.items[i]))
            return true;
    return targets->count == 0;
}

static char *choose_targets(struct selection *selection, const struct strvec *wanted)
{
    struct strvec known = {0};
    char *error = NULL;

    for (size_t i = 0; i < selection->config_count && wanted->count > 0; i++)
        config_targets(selection->configs[i], &known);
    for (size_t i = 0; i < wanted->count && !error; i++)
        error = choose_some("target", &known, wanted->items[i], &selection->targets);
    strvec_sort_unique(&selection->targets);
    strvec_free(&known);
    return error;
}

/* A configuration whose units all failed stays, so that it is not taken for complete. */
static void choose_units(struct selection *selection, bool takes_failed)
{
    struct map targets = {0};
    size_t kept = 0;

    for (size_t i = 0; i < selection->targets.count; i++)
        map_add(&targets, selection->targets.items[i]);
    for (size_t i = 0; i < selection->config_count; i++) {
        struct config *const config = selection->configs[i];
        bool is_wanted = false;
        for (size_t u = 0; u < config->unit_count + config->failed_count; u++) {
            const struct unit *const unit = &config->units[u];
            if (!is_selected(unit, &targets))
                continue;
            is_wanted = true;
            if (takes_failed || !unit->failure)
                *MEM_APPEND(selection->units, selection->unit_count) = unit;
        }
        if (is_wanted)
            selection->configs[kept++] = config;
        else
            load_release(config);
    }
    selection->config_count = kept;
    map_free(&targets);
}

static void warn_of_problems(struct selection *selection, const struct config *config)
{
    if (config->problems.count == 0)
        return;
    const char *const first = config->problems.items[0];
    int length = (int)strcspn(first, "\n");
    length -= length > 0 && first[length - 1] == ':';
    strvec_adopt(&selection->warnings,
                 mem_format("configuration '%s' is incomplete: %.*s%s", config->name, length, first,
                            config->problems.count > 1 ? "; its manifest.json has more" : ""));
}

/* Results that were copied or moved along with their tree still name the first one's files. Format
 * 1 cannot tell that from a run that was made there with -C. */
static char *refuse_other_tree(struct selection *selection, const struct config *config)
{
    char *const other = config_other_tree(config, selection->out);

    if (!other || (config->other_tree && text_is(other, config->other_tree)))
        return NULL;
    char *const message =
        mem_format("configuration '%s' is of the tree at %s, not of the one at %s; run "
                   "gmpp again here; until then, queries need --as-recorded",
                   config->name, config->tree, other);
    if (config->format > 1)
        return message;
    selection->is_outdated = true;
    strvec_adopt(&selection->warnings, message);
    return NULL;
}

static char *compare_with_tree(struct selection *selection, struct config *config,
                               const struct choice *choice)
{
    char *const error = refuse_other_tree(selection, config);

    if (error)
        return error;
    if (!fs_is_folder(config->tree)) {
        config->as_recorded = true;
        strvec_adopt(&selection->warnings,
                     mem_format("the tree at %s is gone, so '%s' answers as it was recorded",
                                config->tree, config->name));
        return NULL;
    }
    char *const changed = choice->ignores_build ? NULL : fresh_build_change(config);
    if (changed) {
        selection->is_outdated = true;
        strvec_adopt(&selection->warnings,
                     mem_format("configuration '%s' may be stale: %s has changed since; run %s",
                                config->name, config_short_path(config, changed),
                                config->request.count > 0 ? "`gmpp update`" : "gmpp again"));
    }
    free(changed);
    return NULL;
}

static char *add_config(struct selection *selection, const struct choice *choice,
                        const struct strvec *names, const char *name)
{
    struct config *const config = mem_alloc(1, sizeof *config);
    char *const error = load_config(selection->out, name, config);

    *MEM_APPEND(selection->configs, selection->config_count) = config;
    if (error)
        return error;
    config->as_recorded = choice->as_recorded;
    config->what_if = choice->what_if;
    warn_of_problems(selection, config);
    char *const aside = mem_format("%s" FOLDER_INCOMPLETE, name);
    if (strvec_has(names, aside))
        strvec_adopt(&selection->warnings,
                     mem_format("the last run of '%s' was incomplete; these results are from the "
                                "one before",
                                name));
    free(aside);
    return choice->as_recorded ? NULL : compare_with_tree(selection, config, choice);
}

/* Results that were set aside are taken only when they are named so. */
static char *choose_configs(const struct strvec *names, const struct strvec *wanted,
                            struct strvec *chosen)
{
    struct strvec usual = {0};
    char *error = NULL;

    for (size_t i = 0; i < names->count; i++)
        if (!text_ends(names->items[i], FOLDER_INCOMPLETE))
            strvec_add(&usual, names->items[i]);
    if (wanted->count == 0)
        strvec_add_all(chosen, usual.items);
    for (size_t i = 0; i < wanted->count && !error; i++)
        error = choose_some("configuration",
                            text_ends(wanted->items[i], FOLDER_INCOMPLETE) ? names : &usual,
                            wanted->items[i], chosen);
    strvec_free(&usual);
    return error;
}

char *selection_load(struct selection *selection, const struct choice *choice)
{
    struct strvec names = {0}, chosen = {0};

    *selection = (struct selection){.out = path_resolve(choice->out),
                                    .what_if = choice->what_if,
                                    .as_recorded = choice->as_recorded};
    load_names(selection->out, &names);
    if (names.count == 0)
        return mem_format("no results in %s; run `gmpp run` first, or name their folder with -o",
                          choice->out);
    char *error = choose_configs(&names, &choice->configs, &chosen);
    for (size_t i = 0; i < names.count && !error; i++)
        if (strvec_has(&chosen, names.items[i]))
            error = add_config(selection, choice, &names, names.items[i]);
    if (!error)
        error = choose_targets(selection, &choice->targets);
    if (!error)
        choose_units(selection, choice->takes_failed);
    strvec_free(&chosen);
    strvec_free(&names);
    return error;
}
