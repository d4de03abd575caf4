#include "run/misfits.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "inject/gather/gather.h"
#include "inject/wire/look.h"
#include "record/depfile.h"
#include "run/judge/dataflow.h"
#include "run/judge/inventory.h"

#include <stdlib.h>

/* What a build did with some files hidden. */
struct evidence {
    struct ledger *ledger;
    const struct history *history;
    struct map writers;    /* from a path to the note of its last writing */
    struct map broken;     /* the numbers of the recipe lines that failed */
    struct map read;       /* by units */
    struct dataflow *flow; /* traced when it is first needed */
};

static struct evidence evidence_of(struct ledger *ledger, const struct history *history,
                                   bool failed)
{
    struct evidence evidence = {ledger, history, .read = inventory_read_paths(history),
                                .flow = mem_alloc(1, sizeof(struct dataflow))};

    for (size_t i = 0; i < history->note_count; i++) {
        struct note *const note = &history->notes[i];
        if (history_written(note))
            map_enter(&evidence.writers, history_written(note))->value = note;
        else if (note->kind == ENTRY_BROKE && failed)
            map_add(&evidence.broken, history_key(note->line).text);
    }
    return evidence;
}

/* `indent <x.h >new; cmp new x.h || mv new x.h` makes nothing of nothing. */
static bool is_emptied(const struct history *history, const struct note *writing, const char *path)
{
    struct stat status;
    const bool is_empty = stat(path, &status) == 0 && status.st_size == 0;
    bool was_wanted = false;

    for (const struct note *note = history->notes; is_empty && note < writing; note++)
        was_wanted |= note->line == writing->line && note->kind == ENTRY_LOOKED &&
                      *note->first == LOOK_OPENED &&
                      text_is(path_base(note->second), path_base(path));
    return was_wanted;
}

/* `gen >$@` leaves a file even if there is no gen. make removes an intermediate one again. */
static bool was_made(const struct evidence *evidence, const char *path)
{
    const struct note *const writing = map_get(&evidence->writers, path);
    struct stat status;

    if (writing)
        return !map_find(&evidence->broken, history_key(writing->line).text) &&
               !is_emptied(evidence->history, writing, path);
    return map_find(&evidence->history->graph.at, path) ||
           (lstat(path, &status) == 0 && session_wrote(evidence->history->session, &status));
}

/* Tells whether the recipe that made a file also wrote over one of the user's makefiles, as
 * `config.h: ; ./configure` does. The two then belong together. */
static bool came_with_setting(const struct evidence *evidence, const struct suspect *suspect)
{
    const struct ledger *const ledger = evidence->ledger;
    const struct note *const writing = map_get(&evidence->writers, suspect->file.path);

    for (size_t i = 0; writing && i < ledger->suspects.count; i++) {
        const struct suspect *const other = ledger_at(ledger, i);
        const char *const path = other->file.path;
        const struct note *const also = map_get(&evidence->writers, path);
        if (other->is_makefile && !ledger_hides(other) && also && also->line == writing->line &&
            !strvec_has(&suspect->sources, path) &&
            !digest_same(other->file.found, gather_digest(evidence->history->session, path)))
            return true;
    }
    return false;
}

/* Tells whether a rule that runs every time made the file from what git says, and asked git before
 * it looked for an old one. */
static bool is_version(const struct evidence *evidence, const char *path)
{
    const struct history *const history = evidence->history;
    const struct note *const writing = map_get(&evidence->writers, path);
    const struct rule *const rule = map_get(&history->rules.files, path);

    for (const struct note *note = history->notes; writing && note < writing; note++) {
        if (note->line != writing->line || note->kind != ENTRY_LOOKED)
            continue;
        if (*note->first == LOOK_REF || text_is(path_base(note->second), path_base(path)))
            return *note->first == LOOK_REF && rule && rules_is_forced(rule);
    }
    return false;
}

static enum carried_owner owner_of(const struct evidence *evidence, struct suspect *suspect)
{
    const char *const path = suspect->file.path;

    suspect->file.made = (struct digest){0};
    if (!was_made(evidence, path))
        return CARRIED_USERS;
    suspect->file.made = gather_digest(evidence->history->session, path);
    if (map_find(&evidence->history->graph.at, path)) {
        suspect->has_mattered = true;
        return CARRIED_BUILDS;
    }
    /* automake's configure leaves a dummy in each depfile's place. */
    if (!fs_exists(path) || suspect->is_proven || depfile_judge(path) == DEPFILE_YES ||
        digest_same(suspect->file.made, suspect->file.found) || is_version(evidence, path))
        return CARRIED_BUILDS;
    /* No variable can have changed the copy of a fixed file, so somebody has edited it. */
    if (suspect->is_template || came_with_setting(evidence, suspect))
        return CARRIED_DOUBTED;
    if (map_find(&evidence->read, path))
        return CARRIED_BUILDS;
    if (suspect->is_makefile || suspect->may_be_cache)
        return CARRIED_DOUBTED;
    if (evidence->flow->reaches.count == 0)
        *evidence->flow = dataflow_trace(evidence->history, SINKS_COMMANDS);
    return dataflow_from_file(evidence->flow, path, 0) ? CARRIED_DOUBTED : CARRIED_BUILDS;
}

static bool has_source_among(const struct suspect *suspect, const struct map *others)
{
    for (size_t i = 0; i < suspect->sources.count; i++)
        if (map_find(others, suspect->sources.items[i]) &&
            !text_is(suspect->sources.items[i], suspect->file.path))
            return true;
    return false;
}

/* If a setting's prerequisite were made again, make would write over the setting. */
static void keep_sources(const struct evidence *evidence, const struct suspect *suspect)
{
    for (size_t i = 0; i < suspect->sources.count; i++) {
        struct suspect *const source = ledger_enter(evidence->ledger, suspect->sources.items[i]);
        if (ledger_hides(source) && !map_find(&evidence->read, source->file.path)) {
            source->file.owner = CARRIED_USERS;
            source->has_mattered = false;
        }
    }
}

/* A file that came out wrong, and whose it is if that was no other's doing. */
struct misfit {
    struct suspect *suspect;
    enum carried_owner owner;
    enum { CHANCE_NONE, CHANCE_SPOILT, CHANCE_FAIR } chance; /* that the build had to make it */
    bool lacked_another; /* the line that wrote it looked for one that nothing made */
};

/* Returns the misfit that a note tells of being looked for, or NULL. */
static struct misfit *misfit_sought(const struct note *note, const struct map *misfits)
{
    if (note->kind != ENTRY_LOOKED)
        return NULL;
    char *const spelt = history_looked_at(note);
    char *const path = path_clean("/", spelt);
    struct misfit *const misfit = map_get(misfits, path);
    free(spelt);
    free(path);
    return misfit;
}

/* The build had its chance to make a file if it looked for it, or make came to its rule. But if
 * that line failed, it may have done so for want of another: one that it went on to miss, or one
 * without which a unit failed. */
static void find_chances(const struct evidence *evidence, const struct map *misfits)
{
    const struct history *const history = evidence->history;
    const bool has_failed_unit =
        history_find(history, ENTRY_FAILED) || history_find(history, ENTRY_STUCK);
    struct map lasts = {0};   /* from a line that failed to the last misfit that it looked for */
    struct map lacking = {0}; /* the lines that looked for one that nothing wrote */

    for (size_t i = 0; i < history->note_count; i++) {
        const struct note *const note = &history->notes[i];
        struct misfit *const misfit = misfit_sought(note, misfits);
        if (misfit && !map_find(&evidence->writers, misfit->suspect->file.path))
            map_add(&lacking, history_key(note->line).text);
        if (!misfit || misfit->chance == CHANCE_FAIR)
            continue;
        const bool broke = map_find(&evidence->broken, history_key(note->line).text);
        misfit->chance = broke ? CHANCE_SPOILT : CHANCE_FAIR;
        if (broke)
            map_enter(&lasts, history_key(note->line).text)->value = misfit;
    }
    for (size_t i = 0; i < lasts.count && !has_failed_unit; i++)
        ((struct misfit *)lasts.entries[i].value)->chance = CHANCE_FAIR;
    for (size_t i = 0; i < misfits->count; i++) {
        struct misfit *const misfit = misfits->entries[i].value;
        const struct rule *const rule = map_get(&history->rules.files, misfits->entries[i].key);
        const struct note *const writing = map_get(&evidence->writers, misfits->entries[i].key);
        misfit->lacked_another = writing && map_find(&lacking, history_key(writing->line).text);
        if (misfit->owner != CARRIED_DOUBTED && writing)
            misfit->chance = CHANCE_SPOILT;
        else if (misfit->owner == CARRIED_DOUBTED || (rule && rule->has_recipe))
            misfit->chance = CHANCE_FAIR;
    }
    map_free(&lasts);
    map_free(&lacking);
}

/* One file's absence can spoil many, so only the likeliest causes are taken back. Those are made
 * from no other misfit, and are makefiles if any is, or else had the best chance. Of several
 * makefiles, the newest may have been written by a recipe that the others hold. */
static int suspicion(const struct misfit *misfit, const struct map *misfits, int64_t newest)
{
    const struct suspect *const suspect = misfit->suspect;

    return misfit->lacked_another || has_source_among(suspect, misfits) ? 0
           : !suspect->is_makefile                                      ? 1 + (int)misfit->chance
           : suspect->mtime == newest                                   ? 4
                                                                        : 5;
}

const struct suspect *misfits_take_back(struct ledger *ledger, const struct map *files,
                                        const struct history *history, bool failed)
{
    const struct evidence evidence = evidence_of(ledger, history, failed);
    const struct suspect *taken = NULL;
    struct map misfits = {0};
    int64_t newest = 0;
    int highest = 0;

    for (size_t i = 0; i < files->count; i++) {
        struct suspect *const suspect = files->entries[i].value;
        const enum carried_owner owner =
            ledger_hides(suspect) ? owner_of(&evidence, suspect) : CARRIED_BUILDS;
        if (owner == CARRIED_BUILDS)
            continue;
        struct misfit *const misfit = mem_alloc(1, sizeof *misfit);
        *misfit = (struct misfit){.suspect = suspect, .owner = owner};
        map_enter(&misfits, suspect->file.path)->value = misfit;
        if (suspect->is_makefile && suspect->mtime > newest)
            newest = suspect->mtime;
    }
    if (misfits.count > 1)
        find_chances(&evidence, &misfits);
    for (size_t i = 0; i < misfits.count; i++) {
        const struct misfit *const misfit = misfits.entries[i].value;
        const int level = suspicion(misfit, &misfits, newest);
        highest = level > highest ? level : highest;
    }
    for (size_t i = 0; i < misfits.count; i++) {
        const struct misfit *const misfit = misfits.entries[i].value;
        if (suspicion(misfit, &misfits, newest) < highest)
            continue;
        misfit->suspect->file.owner = misfit->owner;
        if (misfit->owner == CARRIED_DOUBTED || misfit->suspect->is_makefile)
            keep_sources(&evidence, misfit->suspect);
        taken = misfit->suspect;
    }
    map_free_all(&misfits);
    return taken;
}
