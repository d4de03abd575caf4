/* Nothing here can fail a run: a shim that gets no answer runs the compiler. */
#include "run/lender.h"

#include "base/fs.h"
#include "base/map.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/proc.h"
#include "base/tether.h"
#include "base/text.h"
#include "inject/shim/reuse.h"
#include "record/fresh.h"
#include "record/load.h"
#include "record/save.h"
#include "record/settle.h"
#include "record/store.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

struct lendable {
    const struct unit *unit;
    struct lendable *next; /* with the same command */
};

struct lender {
    struct strvec outs, names; /* in step: the configurations, the likeliest first */
    size_t loaded;             /* each is loaded when those before it have no answer */
    struct map commands;       /* from a key's digits to its first struct lendable */
};

static void add_folder(struct lender *lender, const char *out, const char *own)
{
    struct strvec names = {0};

    load_names(out, &names);
    for (int first = 1; first >= 0; first--) {
        for (size_t i = 0; i < names.count; i++) {
            if (text_is(names.items[i], own) == first) {
                strvec_add(&lender->outs, out);
                strvec_add(&lender->names, names.items[i]);
            }
        }
    }
    strvec_free(&names);
}

/* The folder is not held, since this run is to replace it. Digests show a text that is not the
 * unit's. */
static void load_next(struct lender *lender)
{
    const size_t next = lender->loaded++;
    const struct config *const config =
        load_glance(lender->outs.items[next], lender->names.items[next]);

    /* make reads what is lent, and a tool may be built from it. */
    for (size_t i = 0; i < config->unit_count && !config->is_foreign; i++) {
        if (!digest_is_known(config->units[i].command))
            continue;
        struct map_entry *const entry =
            map_enter(&lender->commands, digest_name(config->units[i].command).text);
        struct lendable *const lendable = mem_alloc(1, sizeof *lendable);
        *lendable = (struct lendable){&config->units[i], entry->value};
        entry->value = lendable;
    }
}

/* facts maps a name to a lookup, whose kind and digest are what the shim has under it. */
static bool fits(const struct unit *unit, const struct map *facts)
{
    size_t count;
    bool agrees = true;

    /* The build gives its files new times, which __TIMESTAMP__ would show. */
    if ((unit->clock & UNIT_TIMESTAMP) || !fresh_clock(unit) || fresh_unit_change(unit))
        return false;
    const struct lookup **const recorded = config_lookups(unit, &count);
    for (size_t i = 0; i < count && facts->count > 0 && agrees; i++) {
        const struct lookup *const fact = map_get(facts, recorded[i]->name);
        agrees = !fact || (fact->kind == recorded[i]->kind &&
                           digest_same(fact->digest, recorded[i]->digest));
    }
    free(recorded);
    return agrees;
}

static bool make_offer(const struct unit *unit, struct entry *offer)
{
    struct lookups lookups = gather_recorded(unit);
    struct buf effects = {0};
    char *error = NULL;

    entry_put_number(offer, unit->clock);
    entry_put_number(offer, unit->time);
    entry_put_digest(offer, unit->text);
    entry_put_lookups(offer, &lookups);
    if (digest_is_known(unit->effects))
        error = store_get(unit->config->store, unit->effects, &effects);
    entry_put_number(offer, (int64_t)effects.length);
    if (effects.length > 0)
        buf_add(&offer->bytes, effects.data, effects.length);
    if (!error)
        error = config_read_output(unit, &offer->bytes);
    const bool is_made = !error;
    if (!is_made)
        buf_free(&offer->bytes);
    free(error);
    buf_free(&effects);
    lookup_free_all(&lookups);
    return is_made;
}

static void find_offer(struct lender *lender, const char *command, const struct map *facts,
                       struct entry *offer)
{
    for (const struct lendable *tried = NULL;; load_next(lender)) {
        const struct lendable *const first = map_get(&lender->commands, command);
        for (const struct lendable *lendable = first; lendable != tried; lendable = lendable->next)
            if (fits(lendable->unit, facts) && make_offer(lendable->unit, offer))
                return;
        if (lender->loaded == lender->names.count)
            return;
        tried = first;
    }
}

static void answer(struct lender *lender, int shim)
{
    struct entry question = {0}, offer = {0};
    struct map facts = {0};

    buf_read_fd(&question.bytes, shim);
    const char *const command = entry_take(&question);
    for (const char *name; *(name = entry_take(&question));) {
        struct lookup *const fact = map_enter(&facts, name)->value = mem_alloc(1, sizeof *fact);
        fact->kind = (enum lookup_kind)entry_take_number(&question);
        fact->digest = entry_take_digest(&question);
    }
    find_offer(lender, command, &facts, &offer);
    fs_write_all(shim, offer.bytes.data, offer.bytes.length);
    map_free_all(&facts);
    buf_free(&question.bytes);
    buf_free(&offer.bytes);
}

static _Noreturn void serve(struct lender *lender, int listener, pid_t parent)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGPIPE, SIG_IGN);
    for (int shim; getppid() == parent && (shim = accept(listener, NULL, NULL)) >= 0; close(shim))
        answer(lender, shim);
    _exit(STATUS_FINE);
}

pid_t lender_start(const struct folder *folder, const char *scratch)
{
    const pid_t parent = getpid();
    struct lender lender = {0};
    pid_t pid = 0;

    add_folder(&lender, folder_attempts(folder), folder->config);
    add_folder(&lender, folder->out, folder->config);
    if (folder->reuse_from)
        add_folder(&lender, folder->reuse_from, folder->config);
    const int listener = lender.names.count > 0 ? reuse_socket(scratch, true) : -1;
    if (listener >= 0) {
        if ((pid = fork()) == 0)
            serve(&lender, listener, parent);
        close(listener);
    }
    strvec_free(&lender.outs);
    strvec_free(&lender.names);
    return pid > 0 ? pid : 0;
}

static char *attempt_place(const struct folder *folder, unsigned attempt)
{
    return mem_format("%s/%u", folder_attempts(folder), attempt);
}

/* A child does it, since a configuration can be settled only once. */
bool lender_keep(const struct config *config, const struct folder *folder, unsigned attempt)
{
    const char *const out = folder_attempts(folder);
    struct config kept = *config;

    kept.folder = attempt_place(folder, attempt);
    kept.name = mem_strdup(path_base(kept.folder));
    kept.store = store_of(out);
    mkdir(out, S_IRWXU);
    if (!fs_make_folders(path_join(out, ".gmpp")) || rename(folder_stage(folder), kept.folder) != 0)
        return false;
    const pid_t pid = tether_fork(SIGKILL);
    if (pid == 0) {
        settle_config(&kept);
        _exit(save_config(&kept) ? STATUS_FAILED : STATUS_FINE);
    }
    if (pid > 0)
        proc_wait(pid);
    return true;
}

void lender_take_back(const struct folder *folder, unsigned attempt)
{
    if (rename(attempt_place(folder, attempt), folder_stage(folder)) != 0)
        diag_fatal("cannot write to the output folder %s:", folder->shown);
}

void lender_stop(pid_t lender)
{
    if (lender > 0 && kill(lender, SIGKILL) == 0)
        proc_wait(lender);
}
