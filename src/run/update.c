/* Each configuration takes the cheapest of three ways that gives what a fresh run would:
 *
 *     nothing has changed                     leave it
 *     only what compilers read has            preprocess those units again, with no build
 *     something that the build read has       repeat the run, which reuses the unchanged units
 */
#include "run/update.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "record/folder.h"
#include "record/fresh.h"
#include "record/inputs.h"
#include "record/load.h"
#include "record/names.h"
#include "record/selection.h"
#include "run/refresh.h"
#include "run/summary.h"
#include "run/sweep.h"

#include <stdlib.h>
#include <string.h>

struct update {
    struct config **configs;
    size_t count;
    struct map names, sweeps; /* of those */
};

static void add(struct update *update, struct config *config)
{
    if (map_add(&update->names, config->name))
        *MEM_APPEND(update->configs, update->count) = config;
}

/* Returns the record of a later run that was set aside as incomplete, or else config. */
static struct config *latest_run(const char *out, struct config *config)
{
    const char *const name = mem_format("%s" FOLDER_INCOMPLETE, config->name);
    struct config *const aside = mem_alloc(1, sizeof *aside);

    if (!fs_exists(path_join(out, name)) || load_config(out, name, aside))
        return config;
    load_release(config);
    aside->name = config->name;
    return aside;
}

/* Appends the boards of config's sweep that have no record: they failed, or are new in its list.
 * Returns what is wrong with the list, or NULL. */
static char *add_missing_boards(struct update *update, const struct config *config)
{
    struct request request = {0};
    struct strvec shared = {0};
    struct sweep sweep;
    char *const *word = config->request.items;

    for (; word && *word && !text_is(*word, "--"); word++) {
        if (text_after(*word, "--each="))
            strvec_add(&request.each, text_after(*word, "--each="));
        if (text_after(*word, "--prefix="))
            request.config = text_after(*word, "--prefix=");
        if (!text_after(*word, "--board="))
            strvec_add(&shared, *word);
    }
    if (request.each.count == 0 || !map_add(&update->sweeps, strvec_join(&shared, "\n")))
        return NULL;
    char *const fault = sweep_expand(
        &sweep, &request.each, path_join(config->tree, *config->request.items), request.config);
    for (size_t i = 0; !fault && i < sweep.count; i++) {
        const struct strvec *const settings = &sweep.boards[i].settings;
        struct config *const board = mem_alloc(1, sizeof *board);
        *board = (struct config){
            .name = sweep.boards[i].name, .tree = config->tree, .environment = config->environment};
        strvec_add_all(&board->request, shared.items);
        for (size_t s = 0; s < settings->count; s++)
            strvec_adopt(&board->request, mem_format("--board=%s", settings->items[s]));
        strvec_add_all(&board->request, word);
        add(update, board);
    }
    return fault;
}

/* Returns why the build itself must run, or NULL. */
static const char *reason_to_build(const struct config *config)
{
    if (!config->folder)
        return "it had no record";
    if (config->request.count == 0)
        return "an earlier gmpp wrote it";
    if (config->problems.count > 0)
        return "the last run was incomplete";
    const char *const change = fresh_build_change(config);
    if (change)
        return mem_format("%s changed", names_of(config, change));
    for (size_t i = 0; i < config->input_count; i++)
        if (config->inputs[i].kind == INPUT_CHECKOUT)
            return "the build asks git what has been edited";
    return NULL;
}

/* Somebody may have edited or deleted a .i since the manifest was written. */
static bool has_text(const struct unit *unit, const struct stat *manifest)
{
    char *const path = config_output_path(unit);
    struct stat text;
    const bool has =
        stat(path, &text) == 0 && fs_nanoseconds(text.st_mtim) <= fs_nanoseconds(manifest->st_mtim);

    free(path);
    return has;
}

static size_t count_changed(const struct config *config)
{
    struct stat manifest = {0};
    size_t count = 0;

    stat(path_join(config->folder, "manifest.json"), &manifest);
    for (size_t i = 0; i < config->unit_count; i++) {
        const struct unit *const unit = &config->units[i];
        count += fresh_unit_change(unit) || !fresh_clock(unit) || !has_text(unit, &manifest);
    }
    return count;
}

static void update_one(struct config *config, const struct repeat *how, struct summary *summary)
{
    const char *const reason = reason_to_build(config);
    const size_t changed = reason ? 0 : count_changed(config);
    const char *const units = mem_format("%zu unit%s", changed, text_plural(changed));

    if (config->folder)
        load_release(config);
    if (!fs_is_folder(config->tree)) /* which repeat_run says */
        summary_report(summary, config->name, repeat_run(config, how), NULL);
    else if (!reason && changed == 0)
        summary_report(summary, config->name, (struct outcome){0}, "up to date");
    else if (!reason && refresh_config(how->out, config->name, how->jobs))
        summary_report(summary, config->name, (struct outcome){0},
                       mem_format("%s preprocessed again", units));
    else
        summary_report(
            summary, config->name, repeat_run(config, how),
            mem_format("run again, since %s", reason ? reason : mem_format("%s changed", units)));
}

int update_run(const struct strvec *names, const struct repeat *how)
{
    const struct choice choice = {
        .out = how->out, .configs = *names, .takes_failed = true, .ignores_build = true};
    struct selection selection;
    struct update update = {0};
    struct summary summary = {0};
    const char *fault = selection_load(&selection, &choice);

    for (size_t i = 0; !fault && i < selection.config_count; i++)
        add(&update, latest_run(selection.out, selection.configs[i]));
    for (size_t i = 0; !fault && names->count == 0 && i < selection.config_count; i++)
        fault = add_missing_boards(&update, update.configs[i]);
    if (fault)
        diag_fatal("%s", fault);
    for (size_t i = 0; i < update.count; i++)
        summary_expect(&summary, update.configs[i]->name);
    for (size_t i = 0; i < update.count; i++) {
        summary_begin(&summary, update.configs[i]->name);
        update_one(update.configs[i], how, &summary);
    }
    return summary_finish(&summary);
}
