#include "run/dry.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/text.h"
#include "inject/gather/gather.h"
#include "run/launch.h"
#include "run/misfits.h"
#include "run/suspects.h"

#include <string.h>
#include <unistd.h>

/* Tells whether the build is one make, so that it has a dry run. */
static bool is_lone_make(const struct trial *trial)
{
    const char *const command = trial->request->build;

    return !command ? text_is(trial->builder->name, "make")
                    : !strpbrk(command, "\n#&();<>`|") &&
                          (text_is(command, "make") || text_after(command, "make "));
}

/* Returns what the dry run did, and nothing earlier. */
static struct history run_dry(const struct trial *trial)
{
    struct session *const session = trial->history->session;
    struct history history = {.session = session};
    struct builder dry = *trial->builder;
    const char *const command = trial->request->build;
    struct stat journal;

    if (stat(session->journal, &journal) == 0)
        history.place = journal.st_size;
    dry.argv = (struct strvec){0};
    strvec_add(&dry.argv, trial->builder->argv.items[0]);
    strvec_add(&dry.argv, command ? "-c" : "-n");
    if (command)
        strvec_adopt(&dry.argv, mem_format("make -n -k%s", command + strlen("make")));
    else
        strvec_add_all(&dry.argv, trial->builder->argv.items + 1);
    session->pass = PASS_OUTPUTS_OLD;
    launch_aside(trial->request, &history, &dry, trial->folder);
    return history;
}

static char *aside_path(const struct session *session, size_t index)
{
    return mem_format("%s/aside-%zu", session->scratch, index);
}

/* Puts back the makefiles that have been taken back, and removes the rest. False if that is none.
 */
static bool hide_makefiles(const struct session *session, const struct map *makefiles)
{
    bool hides = false;

    for (size_t i = 0; i < makefiles->count; i++) {
        unlink(makefiles->entries[i].key);
        if (ledger_hides(makefiles->entries[i].value))
            hides = true;
        else
            fs_copy_file(aside_path(session, i), makefiles->entries[i].key);
    }
    return hides;
}

/* What a plain `make` writes is nobody's choice, so it must not stand in the way of a variable. */
static void find_defaults(const struct trial *trial, const struct map *makefiles)
{
    const struct session *const session = trial->history->session;
    const struct strvec *const argv = &trial->builder->argv;
    struct builder builder = *trial->builder;
    struct trial plain = *trial;

    builder.argv = (struct strvec){0};
    plain.builder = &builder;
    strvec_add(&builder.argv, argv->items[0]);
    for (size_t i = 1; i < argv->count; i++)
        if (*argv->items[i] == '-' || !strchr(argv->items[i], '='))
            strvec_add(&builder.argv, argv->items[i]);
    if (trial->request->build || builder.argv.count == argv->count ||
        !hide_makefiles(session, makefiles))
        return;
    run_dry(&plain);
    for (size_t i = 0; i < makefiles->count; i++) {
        struct suspect *const suspect = makefiles->entries[i].value;
        suspect->is_proven =
            digest_same(suspect->file.found, gather_digest(session, suspect->file.path));
    }
}

/* Leaves in last the dry run that took nothing back, if there was one. */
static const struct suspect *try_makefiles(const struct trial *trial, const struct rules *rules,
                                           struct history *last)
{
    const struct session *const session = trial->history->session;
    struct map makefiles = {0};
    bool has_units = false;

    for (size_t i = 0; i < trial->ledger->suspects.count && is_lone_make(trial); i++) {
        struct suspect *const suspect = ledger_at(trial->ledger, i);
        const char *const path = suspect->file.path;
        const struct rule *const rule = map_get(&rules->files, path);
        if (ledger_hides(suspect) && rule && rule->is_remade && inventory_is_old(session, path) &&
            session_discards(session, path) &&
            fs_copy_file(path, aside_path(session, makefiles.count)))
            map_enter(&makefiles, path)->value = suspect;
    }
    find_defaults(trial, &makefiles);
    for (bool again = true; again && hide_makefiles(session, &makefiles);) {
        const struct history history = run_dry(trial);
        struct map reached = {0};
        for (size_t i = 0; i < makefiles.count; i++)
            if (map_find(&history.rules.files, makefiles.entries[i].key))
                map_enter(&reached, makefiles.entries[i].key)->value = makefiles.entries[i].value;
        has_units |= history.candidates.count > 0;
        again = misfits_take_back(trial->ledger, &reached, &history, true) != NULL;
        if (!again)
            *last = history;
    }
    for (size_t i = 0; i < makefiles.count; i++) {
        const struct suspect *const suspect = makefiles.entries[i].value;
        if (ledger_hides(suspect) &&
            (has_units || !digest_same(suspect->file.made, suspect->file.found)))
            return suspect;
    }
    return NULL;
}

const struct suspect *dry_try_makefiles(const struct trial *trial, const struct rules *rules)
{
    return try_makefiles(trial, rules, &(struct history){0});
}

/* Hides those that a dry run had recipes for. Tells whether another would then go further. */
static bool hide_wanted(const struct ledger *ledger, const struct history *history)
{
    const struct session *const session = history->session;
    bool goes_further = false;

    for (size_t i = 0; i < ledger->suspects.count; i++) {
        const char *const path = ledger_at(ledger, i)->file.path;
        const struct rule *const rule = map_get(&history->rules.files, path);
        if (rule && rule->does_something && ledger_hides(ledger_at(ledger, i)) &&
            inventory_is_old(session, path) && session_discards(session, path) && unlink(path) == 0)
            goes_further |= rule->recurses;
    }
    return goes_further;
}

/* Without one file, make may go into rules that show more, as it does to build kconfig. */
bool dry_foresee(const struct trial *trial)
{
    const struct session *const session = trial->history->session;

    if (session->in_place || !is_lone_make(trial) || !suspects_are_likely(session, trial->folder))
        return false;
    struct history history = run_dry(trial), remaking = {0};
    suspects_add_foreseen(trial->ledger, &history);
    try_makefiles(trial, &history.rules, &remaking);
    if (remaking.session)
        suspects_add_foreseen(trial->ledger, &remaking);
    while (hide_wanted(trial->ledger, &history)) {
        history = run_dry(trial);
        suspects_add_foreseen(trial->ledger, &history);
    }
    ledger_save(trial->ledger, session);
    return true;
}
