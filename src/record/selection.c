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
#include "record/roster.h"
#include "record/sweep.h"

#include <fnmatch.h>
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

const struct strvec *selection_targets(const struct selection *selection,
                                       const struct config *config)
{
    const struct strvec *const own = map_get(&selection->own_targets, config->name);
    return own ? own : &selection->targets;
}

static bool is_called(const char *name, const char *wanted)
{
    return text_is(name, wanted) || fnmatch(wanted, name, 0) == 0;
}

/* Returns the TARGET of CONFIG:TARGET and sets *config, to free; or returns wanted, and sets "*".
 */
static const char *split_target(const struct selection *selection, const char *wanted,
                                char **config)
{
    const char *const colon = strrchr(wanted, ':');
    char *const typed = mem_strndup(wanted, colon ? (size_t)(colon - wanted) : 0);

    *config = sweep_name(typed);
    free(typed);
    for (size_t i = 0; colon && i < selection->config_count; i++)
        if (is_called(selection->configs[i]->name, *config))
            return colon + 1;
    free(*config);
    *config = mem_strdup("*");
    return wanted;
}

/* Each configuration looks for the name among its own targets, and need not have it. */
static char *choose_target(struct selection *selection, const char *wanted)
{
    struct strvec all = {0};
    char *configs, *error = NULL;
    const char *const target = split_target(selection, wanted, &configs);
    bool is_found = false;

    for (size_t i = 0; i < selection->config_count && !error; i++) {
        const struct config *const config = selection->configs[i];
        struct strvec known = {0}, tails = {0};
        if (!is_called(config->name, configs))
            continue;
        config_targets(config, &known);
        strvec_add_all(&all, known.items);
        error =
            choose_some("target", &known, target, map_get(&selection->own_targets, config->name));
        is_found |= !error;
        choose_matches(&known, target, &tails);
        if (tails.count == 0) {
            free(error);
            error = NULL;
        }
        strvec_free(&known);
        strvec_free(&tails);
    }
    strvec_sort_unique(&all);
    if (!error && !is_found)
        error = choose_some("target", &all, target, &selection->targets);
    strvec_free(&all);
    free(configs);
    return error;
}

static char *choose_targets(struct selection *selection, const struct strvec *wanted)
{
    char *error = NULL;

    for (size_t i = 0; i < selection->config_count; i++)
        map_enter(&selection->own_targets, selection->configs[i]->name)->value =
            mem_alloc(1, sizeof(struct strvec));
    for (size_t i = 0; i < wanted->count && !error; i++)
        error = choose_target(selection, wanted->items[i]);
    for (size_t i = 0; i < selection->own_targets.count; i++) {
        struct strvec *const own = selection->own_targets.entries[i].value;
        strvec_sort_unique(own);
        strvec_add_all(&selection->targets, own->items);
    }
    strvec_sort_unique(&selection->targets);
    return error;
}

static bool is_selected(const struct unit *unit, const struct map *targets)
{
    for (size_t i = 0; i < unit->targets.count; i++)
        if (map_find(targets, unit->targets.items[i]))
            return true;
    return false;
}

/* A configuration whose units all failed stays, so that it is not taken for complete. */
static void choose_units(struct selection *selection, bool takes_failed)
{
    size_t kept = 0;

    for (size_t i = 0; i < selection->config_count; i++) {
        struct config *const config = selection->configs[i];
        const struct strvec *const names = selection_targets(selection, config);
        struct map targets = {0};
        bool is_wanted = false;
        for (size_t t = 0; t < names->count; t++)
            map_add(&targets, names->items[t]);
        for (size_t u = 0; u < config->unit_count + config->failed_count; u++) {
            const struct unit *const unit = &config->units[u];
            if (selection->targets.count > 0 && !is_selected(unit, &targets))
                continue;
            is_wanted = true;
            if (takes_failed || !unit->failure)
                *MEM_APPEND(selection->units, selection->unit_count) = unit;
        }
        if (is_wanted)
            selection->configs[kept++] = config;
        else
            load_release(config);
        map_free(&targets);
    }
    selection->config_count = kept;
}

/* Returns "configuration 'a'" or "configurations 'a', 'b', 'c' and 9 more", to free. */
static char *some(const char *noun, const struct strvec *names)
{
    enum { MOST_NAMED = 5 };
    struct buf text = {0};

    buf_format(&text, "%s%s", noun, text_plural(names->count));
    for (size_t i = 0; i < names->count && i < MOST_NAMED; i++)
        buf_format(&text, "%s '%s'", i > 0 ? "," : "", names->items[i]);
    if (names->count > MOST_NAMED)
        buf_format(&text, " and %zu more", names->count - MOST_NAMED);
    return buf_take(&text);
}

static void warn(struct selection *selection, struct strvec *kind, char *message)
{
    strvec_add(kind, message);
    strvec_adopt(&selection->warnings, message);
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
static char *refuse_other_tree(struct selection *selection, const struct config *config,
                               const char *out)
{
    char *const other = config_other_tree(config, out);

    if (!other || (config->other_tree && text_is(other, config->other_tree)))
        return NULL;
    char *const message =
        mem_format("configuration '%s' is of the tree at %s, not of the one at %s; run "
                   "gmpp again here; until then, queries need --as-recorded",
                   config->name, config->tree, other);
    if (config->request.count > 0)
        return message;
    warn(selection, &selection->stale, message);
    return NULL;
}

static char *compare_with_tree(struct selection *selection, struct config *config,
                               const char *typed_out)
{
    char *const link = path_locate(typed_out);
    char *error = refuse_other_tree(selection, config, selection->out);

    if (!error && !text_is(link, selection->out))
        error = refuse_other_tree(selection, config, link);
    free(link);
    if (error)
        return error;
    if (!fs_is_folder(config->tree)) {
        config->as_recorded = true;
        strvec_adopt(&selection->warnings,
                     mem_format("the tree at %s is gone, so '%s' answers as it was recorded",
                                config->tree, config->name));
    }
    return NULL;
}

/* One message serves all the configurations that one change has outdated. */
static void find_stale(struct selection *selection)
{
    struct map causes = {0};
    struct strvec old = {0};

    for (size_t i = 0; i < selection->config_count; i++) {
        const struct config *const config = selection->configs[i];
        char *const changed = config->as_recorded ? NULL : fresh_build_change(config);
        if (!changed && !config->as_recorded && !config->image.is_known)
            strvec_add(&old, config->name);
        if (!changed)
            continue;
        char *const cause =
            mem_format("%s has changed since; run %s", config_short_path(config, changed),
                       config->request.count > 0 ? "`gmpp update`" : "gmpp again");
        struct map_entry *const entry = map_enter(&causes, cause);
        if (!entry->value)
            entry->value = mem_alloc(1, sizeof(struct strvec));
        strvec_add(entry->value, config->name);
        free(cause);
        free(changed);
    }
    for (size_t i = 0; i < causes.count; i++) {
        char *const names = some("configuration", causes.entries[i].value);
        warn(selection, &selection->stale,
             mem_format("%s may be stale: %s", names, causes.entries[i].key));
        strvec_free(causes.entries[i].value);
        free(names);
    }
    if (old.count > 0) {
        char *const names = some("configuration", &old);
        strvec_adopt(&selection->warnings,
                     mem_format("%s: an earlier gmpp noted fewer of the build's inputs, so a "
                                "change may go unnoticed until you run it again",
                                names));
        free(names);
    }
    strvec_free(&old);
    map_free_all(&causes);
}

static bool has_beside(const struct selection *selection, const char *name, const char *suffix)
{
    char *const path = mem_format("%s/%s%s", selection->out, name, suffix);
    const bool has = fs_exists(path);

    free(path);
    return has;
}

bool selection_run_failed(const struct selection *selection, const struct config *config)
{
    return has_beside(selection, config->name, FOLDER_FAILED_LOG) ||
           has_beside(selection, config->name, FOLDER_INCOMPLETE);
}

bool selection_board_failed(const struct selection *selection, const struct config *config)
{
    struct strvec settings = {0};

    roster_settings(config, &settings);
    const bool is_board = settings.count > 0;
    strvec_free(&settings);
    return is_board && selection_run_failed(selection, config);
}

bool selection_is_complete(const struct selection *selection)
{
    for (size_t i = 0; i < selection->config_count; i++)
        if (selection->configs[i]->problems.count > 0)
            return false;
    return selection->gaps.count == 0;
}

/* Tells whether the user's --config and CONFIG:TARGET leave a board in. */
static bool is_asked_for(const struct selection *selection, const struct choice *choice,
                         const char *name)
{
    bool by_name = choice->configs.count == 0, by_target = choice->targets.count == 0;

    for (size_t i = 0; i < choice->configs.count; i++)
        by_name |= is_called(name, choice->configs.items[i]);
    for (size_t i = 0; i < choice->targets.count; i++) {
        char *configs;
        split_target(selection, choice->targets.items[i], &configs);
        by_target |= is_called(name, configs);
        free(configs);
    }
    return by_name && by_target;
}

static void warn_of_boards(struct selection *selection, struct strvec *kind,
                           const struct strvec *names, const char *what)
{
    char *const boards = some("board", names);

    if (names->count > 0)
        warn(selection, kind, mem_format("%s: %s", boards, what));
    free(boards);
}

/* A board that has left its list counts only if it is asked for by its very name. As recorded, a
 * list is not consulted for what has come and gone, but a failure stays one. */
static void call_roll(struct selection *selection, const struct choice *choice,
                      const struct strvec *recorded)
{
    struct strvec failed = {0}, unrun = {0}, told = {0};
    struct roster roster = {0};
    bool as_recorded = false;
    size_t kept = 0;

    for (size_t i = 0; i < selection->config_count; i++) {
        struct config *const config = selection->configs[i];
        as_recorded |= config->as_recorded;
        if (!roster_add(&roster, config) && !config->as_recorded &&
            !strvec_has(&choice->configs, config->name)) {
            strvec_add(&selection->retired, config->name);
            load_release(config);
            continue;
        }
        selection->configs[kept++] = config;
    }
    selection->config_count = kept;
    for (size_t i = 0; i < kept; i++)
        if (selection_board_failed(selection, selection->configs[i]) &&
            is_asked_for(selection, choice, selection->configs[i]->name))
            strvec_add(&failed, selection->configs[i]->name);
    for (size_t i = 0; i < roster.count; i++) {
        const char *const name = roster.listed[i]->name;
        const bool has_failed = has_beside(selection, name, FOLDER_FAILED_LOG);
        if (strvec_has(recorded, name) || !is_asked_for(selection, choice, name) ||
            (as_recorded && !has_failed))
            continue;
        *MEM_APPEND(selection->missing, selection->missing_count) = roster.listed[i];
        strvec_add(has_failed ? &failed : &unrun, name);
    }
    warn_of_boards(selection, &selection->gaps, &failed,
                   "the last run failed; `gmpp update` tries again");
    warn_of_boards(selection, &selection->gaps, &unrun,
                   "in the sweep's list, but with no results; run `gmpp update`");
    warn_of_boards(selection, &told, &selection->retired,
                   "no longer in the sweep's list, so left out; the results stay");
    if (!as_recorded && (selection->list_fault = roster.fault))
        warn(selection, &selection->gaps,
             mem_format("a sweep's boards are not known: %s", roster.fault));
    strvec_free(&failed);
    strvec_free(&unrun);
    strvec_free(&told);
}

/* The record is whole, but as little to be relied on as one that is not. */
static void take_objection(struct selection *selection, struct config *config)
{
    char *const path = folder_objection(selection->out, config->name);
    struct buf text = {0};

    if (!config->as_recorded && buf_read_file(&text, path) && text.length > 0) {
        strvec_add(&config->problems, text.data);
        if (!strvec_has(&selection->stale, text.data))
            warn(selection, &selection->stale, mem_strdup(text.data));
    }
    buf_free(&text);
    free(path);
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
    take_objection(selection, config);
    char *const aside = mem_format("%s" FOLDER_INCOMPLETE, name);
    if (strvec_has(names, aside))
        strvec_adopt(&selection->warnings,
                     mem_format("the last run of '%s' was incomplete; these results are from the "
                                "one before",
                                name));
    free(aside);
    return choice->as_recorded ? NULL : compare_with_tree(selection, config, choice->out);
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

char *selection_load(struct selection *selection, const struct choice *asked)
{
    struct strvec names = {0}, chosen = {0};
    struct choice choice = *asked;

    *selection = (struct selection){.out = path_resolve(choice.out),
                                    .what_if = choice.what_if,
                                    .as_recorded = choice.as_recorded};
    load_names(selection->out, &names);
    if (names.count == 0)
        return mem_format("no results in %s; run `gmpp run` first, or name their folder with -o",
                          choice.out);
    choice.configs = (struct strvec){0};
    for (size_t i = 0; i < asked->configs.count; i++)
        strvec_adopt(&choice.configs, sweep_name(asked->configs.items[i]));
    char *error = choose_configs(&names, &choice.configs, &chosen);
    for (size_t i = 0; i < names.count && !error; i++)
        if (strvec_has(&chosen, names.items[i]))
            error = add_config(selection, &choice, &names, names.items[i]);
    if (!error)
        call_roll(selection, &choice, &names);
    if (!error && selection->config_count == 0 && selection->retired.count > 0 &&
        !choice.takes_missing)
        error = mem_strdup("no board with results is still in the sweep's list; run `gmpp update`");
    if (!error)
        error = choose_targets(selection, &choice.targets);
    if (!error)
        choose_units(selection, choice.takes_failed);
    if (!error && !choice.ignores_build)
        find_stale(selection);
    strvec_free(&choice.configs);
    strvec_free(&chosen);
    strvec_free(&names);
    return error;
}
