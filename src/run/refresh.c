/* The new record is put together as a run's is, from each unit's lookups. Those of an unchanged
 * unit are recalled from the old record. Whatever is in doubt is left to the build: a unit that now
 * fails, another compiler, or a new #include that might lead to something that the build makes. */
#include "run/refresh.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/tether.h"
#include "base/text.h"
#include "inject/gather/gather.h"
#include "inject/gather/review.h"
#include "inject/journal/captured.h"
#include "lang/cc/compiler.h"
#include "record/fresh.h"
#include "record/inputs.h"
#include "record/load.h"
#include "record/publish.h"
#include "record/store.h"
#include "run/judge/tables.h"
#include "run/sandbox/revision.h"
#include "run/worker.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct refresh {
    struct folder folder;
    const struct jobs *jobs;
    refresh_replay *replay;
    struct config old;
    struct stamp *stamps; /* of the file at each old lookup's place, before anything was compared */
    size_t *changed;      /* indices of units */
    size_t changed_count;
};

static char *staged(const struct refresh *refresh, size_t index, const char *suffix)
{
    return mem_format("%s/raw/%zu%s", folder_stage(&refresh->folder), index, suffix);
}

/* Returns an old unit's lookups as a run would make them now. */
static struct lookups recall(const struct refresh *refresh, const struct unit *unit)
{
    struct lookups lookups = gather_recorded(unit);
    size_t count;
    const struct lookup **const recorded = config_lookups(unit, &count);

    for (size_t i = 0; i < count; i++) {
        struct lookup *const lookup = &lookups.items[i];
        const struct stamp *const stamp = &refresh->stamps[recorded[i] - refresh->old.lookups];
        if (lookup->version && !lookup->version->kept) {
            lookup_set_read(lookup, stamp->size, stamp->mtime);
            lookup->digest = (struct digest){0};
        }
    }
    free(recorded);
    return lookups;
}

static bool may_be_made(const struct config *config, const struct unit *unit,
                        const struct lookup *lookup)
{
    char *const path = path_join(unit->directory, lookup->name);
    char *const resolved = path_resolve(path);
    const bool may =
        inputs_was_written(config, resolved) || fs_exists(path) != (lookup->kind != LOOKUP_ABSENT);

    free(resolved);
    free(path);
    return may;
}

/* Gives the lookups what the old ones knew of the build's files; false if that is not enough. */
static bool carry_over(const struct unit *unit, const struct lookups *old, struct lookups *now)
{
    size_t count;
    const struct lookup **const recorded = config_lookups(unit, &count);
    struct map names = {0};
    bool has_made_link = false, fine = true;

    for (size_t i = 0; i < count; i++) {
        map_enter(&names, recorded[i]->name)->value = &old->items[i];
        has_made_link |= recorded[i]->is_made && recorded[i]->place;
    }
    for (size_t i = 0; i < now->count && fine; i++) {
        struct lookup *const lookup = &now->items[i];
        const struct lookup *const was = map_get(&names, lookup->name);
        if (!was) {
            fine = !has_made_link && !may_be_made(unit->config, unit, lookup);
        } else if (recorded[was - old->items]->is_made) {
            fine = was->kind == lookup->kind;
            *lookup = *was;
        } else if (was->kind != lookup->kind ||
                   !fresh_lookup(unit->config, recorded[was - old->items])) {
            /* The way to a file may have led through a folder that `make clean` has removed. */
            fine = !may_be_made(unit->config, unit, lookup);
        }
    }
    map_free(&names);
    free(recorded);
    return fine;
}

static bool have_same_names(const struct lookups *a, const struct lookups *b)
{
    bool same = a->count == b->count;

    for (size_t i = 0; same && i < a->count; i++)
        same = a->items[i].kind == b->items[i].kind && text_is(a->items[i].name, b->items[i].name);
    return same;
}

/* Under -P and the like, the text does not say which files were entered. */
static bool has_markers(const struct unit *unit)
{
    struct strvec plain = {0};

    compiler_add_plain(&unit->preprocess, &plain);
    const bool has = plain.count == unit->preprocess.count;
    strvec_free(&plain);
    return has;
}

/* No depfile was written now, but the old one still holds if the same files were read. */
static bool keep_effects(const struct refresh *refresh, struct unit *unit,
                         const struct buf *messages, bool reads_same)
{
    struct buf old = {0};

    if (digest_is_known(unit->effects) && store_get(refresh->old.store, unit->effects, &old))
        return false;
    const char *const depfile = old.data ? old.data + strlen(old.data) + 1 : "";
    if (*depfile && !reads_same)
        unit->command = (struct digest){0};
    return gather_effects(unit, folder_stage(&refresh->folder),
                          messages->data ? messages->data : "", depfile);
}

/* Leaves the text in the stage, and beside it the unit and its lookups as an entry's fields. */
static bool redo_unit(size_t piece, void *context)
{
    const struct refresh *const refresh = context;
    const size_t index = refresh->changed[piece];
    const struct unit *const unit = &refresh->old.units[index];
    const char *const text_path = staged(refresh, index, "");
    const struct lookups old = recall(refresh, unit);
    const time_t start = time(NULL);
    struct captured captured = {.id = (int64_t)index, .unit = *unit};
    struct entry entry = {0};
    struct rerun rerun;

    if (refresh->replay(unit, 0, &rerun) || rerun.status != 0 || !rerun.seen.watched ||
        !fs_write_file(text_path, rerun.text.data, rerun.text.length))
        return false;
    if (unit->profile && text_ends(unit->source, ".c") &&
        !review_stand_in(NULL, "c", true, text_path, &rerun.messages))
        return false;
    struct lookups now;
    gather_text(&captured.unit, &(struct new_text){text_path, NULL, &rerun.seen, start}, NULL,
                &now);
    if (captured.unit.may_take_files) /* which only a run follows */
        return false;
    const bool reads_same = have_same_names(&old, &now);
    if (!has_markers(unit)) {
        if (!reads_same)
            return false;
        now.reads = old.reads;
        now.read_count = old.read_count;
        for (size_t i = 0; i < now.count; i++)
            if (now.items[i].kind == LOOKUP_READ)
                now.items[i].version->system = old.items[i].version->system;
    }
    if (!carry_over(unit, &old, &now) ||
        !keep_effects(refresh, &captured.unit, &rerun.messages, reads_same))
        return false;
    gather_locate(&now, unit->directory, NULL);
    captured_put(&captured, &entry);
    entry_put_lookups(&entry, &now);
    const bool fine =
        fs_write_file(staged(refresh, index, ".unit"), entry.bytes.data, entry.bytes.length);
    buf_free(&entry.bytes);
    watch_free_rerun(&rerun);
    return fine;
}

static bool bring(const struct refresh *refresh, const char *name, const char *to)
{
    char *const from = path_join(refresh->old.folder, name);
    const bool brought = link(from, to) == 0 || fs_copy_file(from, to);

    free(from);
    return brought;
}

/* A text that somebody has edited or deleted is made again too. */
static bool stands(const struct refresh *refresh, size_t index)
{
    const struct unit *const unit = &refresh->old.units[index];
    struct digest text;

    if (fresh_unit_change(unit) || !fresh_clock(unit))
        return false;
    return config_is_record_only(&refresh->old) ||
           (digest_file(config_output_path(unit), &text) && digest_same(text, unit->text) &&
            bring(refresh, unit->output, staged(refresh, index, "")));
}

static bool find_changes(struct refresh *refresh)
{
    const struct config *const old = &refresh->old;
    struct stat status;

    refresh->stamps = mem_alloc(old->lookup_count, sizeof *refresh->stamps);
    for (size_t i = 0; i < old->lookup_count; i++) {
        const struct lookup *const lookup = &old->lookups[i];
        if (lookup->kind == LOOKUP_READ && lookup->place && stat(lookup->place, &status) == 0)
            refresh->stamps[i] = stamp_of(&status);
    }
    for (size_t i = 0; i < old->lookup_count; i++)
        if (old->lookups[i].kind == LOOKUP_PROGRAM && !fresh_lookup(old, &old->lookups[i]))
            return false;
    for (size_t i = 0; i < old->unit_count; i++) {
        if (!old->units[i].watched)
            return false;
        if (!stands(refresh, i))
            *MEM_APPEND(refresh->changed, refresh->changed_count) = i;
    }
    return true;
}

static bool bring_kept(const struct config *old, const char *stage)
{
    bool fine = true;

    for (size_t i = 0; i < old->file_count && fine; i++) {
        if (!old->files[i].kept)
            continue;
        const char *const path = path_join(stage, config_kept_name(&old->files[i]));
        struct buf text = {0};
        fine = !config_read_file(old, &old->files[i], &text) && fs_make_parents(path) &&
               fs_write_file(path, text.data, text.length);
        buf_free(&text);
    }
    return fine;
}

static void add_unit(const struct refresh *refresh, size_t index, struct tables *tables,
                     struct unit *unit)
{
    const struct unit *const old = &refresh->old.units[index];
    struct entry entry = {0};
    struct lookups lookups;

    if (buf_read_file(&entry.bytes, staged(refresh, index, ".unit"))) {
        *unit = captured_take(&entry).unit;
        unit->targets = old->targets;
        lookups = entry_take_lookups(&entry);
    } else {
        *unit = *old;
        unit->output = mem_format("raw/%zu", index);
        lookups = recall(refresh, old);
    }
    tables_add(tables, &lookups, unit);
    lookup_free_all(&lookups);
    buf_free(&entry.bytes);
}

static int work(const char *scratch, void *context)
{
    struct refresh *const refresh = context;
    struct config *const old = &refresh->old;
    const char *const stage = folder_stage(&refresh->folder);
    struct tables tables = {0};
    struct timespec now;

    (void)scratch;
    clock_gettime(CLOCK_REALTIME_COARSE, &now);
    if (load_config(refresh->folder.out, refresh->folder.config, old) || old->problems.count > 0 ||
        fresh_build_change(old) || !find_changes(refresh) || !bring_kept(old, stage) ||
        !jobs_each(refresh->jobs, refresh->changed_count, redo_unit, refresh))
        return STATUS_FAILED;
    bring(refresh, "make.log", path_join(stage, "make.log"));
    load_release(old);

    struct config config = *old;
    config.started = fs_nanoseconds(now);
    config.files = NULL;
    config.lookups = NULL;
    config.file_count = config.lookup_count = 0;
    config.units = mem_alloc(config.unit_count, sizeof *config.units);
    for (size_t i = 0; i < config.unit_count; i++)
        add_unit(refresh, i, &tables, &config.units[i]);
    tables_hand_over(&tables, &config);
    revision_note(&config, NULL);
    return publish_config(&config, &refresh->folder) ? STATUS_FAILED : STATUS_FINE;
}

/* A configuration is claimed until exit, so this takes a process of its own. */
bool refresh_config(const char *out, const char *name, const struct jobs *jobs,
                    refresh_replay *replay)
{
    const pid_t pid = tether_fork(SIGTERM);

    if (pid == 0) {
        struct refresh refresh = {.jobs = jobs, .replay = replay};
        exit(folder_claim(&refresh.folder, out, name)
                 ? STATUS_FAILED
                 : worker_run(&refresh.folder, work, &refresh));
    }
    tether_outlast(pid);
    return pid > 0 && proc_wait(pid) == STATUS_FINE;
}
