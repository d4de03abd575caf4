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
#include "record/publish.h"
#include "record/roster.h"
#include "record/selection.h"
#include "run/owners.h"
#include "run/summary.h"

#include <stdlib.h>
#include <string.h>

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

/* Returns why the build itself must run, or NULL. */
static const char *reason_to_build(const struct selection *selection, const struct config *config)
{
    if (!config->folder)
        return "it had no record";
    if (config->request.count == 0)
        return "an earlier gmpp wrote it";
    if (config->problems.count > 0)
        return "the last run was incomplete";
    if (selection_board_failed(selection, config))
        return "the last run failed";
    const char *const change = fresh_build_change(config);
    if (change)
        return mem_format("%s changed", names_of(config, change));
    return inputs_reason_to_repeat(config);
}

/* Somebody may have edited or deleted a .i since the manifest was written. A cache gives new times
 * to them all. */
static bool has_text(const struct unit *unit, const struct stat *manifest)
{
    char *const path = config_output_path(unit);
    struct digest digest;
    struct stat text;
    const bool has = config_is_record_only(unit->config) ||
                     (stat(path, &text) == 0 &&
                      (fs_nanoseconds(text.st_mtim) <= fs_nanoseconds(manifest->st_mtim) ||
                       (digest_file(path, &digest) && digest_same(digest, unit->text))));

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

static struct outcome mend(const struct config *config)
{
    char *const error = publish_mend(config);

    return (struct outcome){.status = error ? STATUS_FAILED : STATUS_FINE, .messages = error};
}

/* Tells whether that took more than mending. */
static bool update_one(struct config *config, const char *reason, const struct repeat *how,
                       refresh_replay *replay, struct summary *summary)
{
    const size_t changed = reason ? 0 : count_changed(config);
    const char *const units = mem_format("%zu unit%s", changed, text_plural(changed));

    if (config->folder)
        load_release(config);
    if (!fs_is_folder(config->tree)) /* which repeat_run says */
        summary_report(summary, config->name, repeat_run(config, how), NULL);
    else if (!reason && changed == 0)
        summary_report(summary, config->name, mend(config), "up to date");
    else if (!reason && refresh_config(how->out, config->name, how->jobs, replay))
        summary_report(summary, config->name, (struct outcome){0},
                       mem_format("%s preprocessed again", units));
    else
        summary_report(
            summary, config->name, repeat_run(config, how),
            mem_format("run again, since %s", reason ? reason : mem_format("%s changed", units)));
    return reason || changed > 0;
}

/* Only all the boards of a sweep together can show that they were given one board's file. */
static bool has_contest(const char *out, struct config *const *configs, size_t count)
{
    struct roster roster = {0};
    bool has = false;

    for (size_t i = 0; i < count; i++) {
        struct strvec names = {0};
        size_t board = roster.count;
        for (roster_add(&roster, configs[i]); board < roster.count; board++)
            strvec_add(&names, roster.listed[board]->name);
        has |= owners_object(out, &names, owners_compare(out, &names).contested);
        strvec_free(&names);
    }
    return has;
}

int update_run(const struct strvec *names, const struct repeat *how, refresh_replay *replay)
{
    const struct choice choice = {.out = how->out,
                                  .configs = *names,
                                  .takes_failed = true,
                                  .takes_missing = true,
                                  .ignores_build = true};
    struct selection selection;
    struct summary summary = {0};
    struct config **configs = NULL;
    size_t count = 0, built = 0;
    const char *const fault = selection_load(&selection, &choice);

    if (fault || selection.list_fault)
        diag_fatal("%s", fault ? fault : selection.list_fault);
    for (size_t i = 0; i < selection.config_count; i++)
        *MEM_APPEND(configs, count) = latest_run(selection.out, selection.configs[i]);
    for (size_t i = 0; i < selection.missing_count; i++)
        *MEM_APPEND(configs, count) = selection.missing[i];
    for (size_t i = 0; i < count; i++)
        summary_expect(&summary, configs[i]->name);
    for (size_t i = 0; i < count; i++) {
        summary_begin(&summary, configs[i]->name);
        if (update_one(configs[i], reason_to_build(&selection, configs[i]), how, replay, &summary))
            configs[built++] = configs[i];
    }
    for (size_t i = 0; i < selection.retired.count; i++)
        diag_warn("board '%s' is no longer in the sweep's list, so it is left as it was",
                  selection.retired.items[i]);
    const int status = summary_finish(&summary);
    const bool is_contested = has_contest(selection.out, configs, built);
    free(configs);
    return is_contested ? STATUS_FAILED : status;
}
