/* After `make V=1`, the rule `cfg.h: cfg.in` does not run for `gmpp run -- V=2`, and the units
 * would get the old V. Neither a file's name nor its age tells whether it is such leavings or the
 * user's choice. So it is hidden, and what the build then does decides:
 *
 *     makes none                                  the user's
 *     makes the same, or one that a unit reads    the build's
 *     makes another, which steers the build       doubted: kept, as make would, and named
 *
 * All suspects are hidden at once. If any must be taken back, the rest have been made from the
 * wrong thing, so they are tried again. The attempt that takes none back is the run. */
#include "run/carried.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "inject/gather/gather.h"
#include "record/depfile.h"
#include "record/inputs.h"
#include "run/dry.h"
#include "run/makeflags.h"
#include "run/misfits.h"
#include "run/owners.h"
#include "run/sandbox/git.h"
#include "run/suspects.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A folder in which writes are real may lie below. Results do too, but are out of sight already. */
static void remove_discarded(const struct session *session, const char *path)
{
    struct strvec names = {0};
    struct stat status;

    if (!session_discards(session, path) || lstat(path, &status) != 0)
        return;
    if (S_ISDIR(status.st_mode))
        fs_list(path, &names);
    for (size_t i = 0; i < names.count; i++) {
        char *const below = path_join(path, names.items[i]);
        remove_discarded(session, below);
        free(below);
    }
    if (remove(path) != 0 && !S_ISDIR(status.st_mode))
        diag_fatal("cannot hide %s from the build:", ledger_users_path(session, path));
    strvec_free(&names);
}

static void remove_ignored(const struct trial *trial, const struct session *session,
                           const char *folder)
{
    struct git git = git_at(folder);
    struct strvec ignored = {0};

    git_add_paths(&git, "-c safe.directory=* ls-files -z -oi --exclude-standard --directory", NULL,
                  &ignored);
    const struct strvec staged = git_list(&git, "-c safe.directory=* ls-files -z --stage", NULL);
    if (git.why)
        diag_fatal("--clean leaves out what git ignores, so it needs a checkout (%s)", git.why);
    for (size_t i = 0; i < ignored.count; i++) {
        const char *const path = path_clean("/", ignored.items[i]);
        if (path_below(path, trial->folder))
            diag_fatal("git ignores %s, so --clean would leave nothing to build",
                       ledger_users_path(session, path));
        remove_discarded(session, path);
    }
    for (size_t i = 0; i < staged.count; i++) {
        const char *const module = path_join(folder, strchr(staged.items[i], '\t') + 1);
        if (text_after(staged.items[i], "160000 ") && fs_holds(module, ".git"))
            remove_ignored(trial, session, module);
    }
}

/* The rule for a folder runs only if all of that is gone. */
static void hide_folder(const struct ledger *ledger, const struct session *session,
                        const struct suspect *suspect)
{
    char *const folder = mem_strdup(suspect->file.path);

    for (int64_t level = 0; level < suspect->depth; level++)
        *strrchr(folder, '/') = '\0';
    bool may_go = fs_exists(folder);
    for (size_t i = 0; i < ledger->suspects.count && may_go; i++)
        may_go = ledger_hides(ledger_at(ledger, i)) ||
                 !path_below(folder, ledger_at(ledger, i)->file.path);
    if (may_go)
        remove_discarded(session, folder);
    free(folder);
}

/* With make's -o, the user has said whose a file is. */
static void spare_old_files(const struct trial *trial, struct session *session)
{
    struct strvec names = {0};

    makeflags_old_files(&trial->request->make_words, &names);
    for (size_t i = 0; i < names.count; i++) {
        const char *const path = path_locate(path_join(trial->folder, names.items[i]));
        struct suspect *const suspect = ledger_enter(trial->ledger, path);
        suspect->is_tried = true;
        suspect->file.found = gather_digest(session, path);
        session->hides_twins = false;
    }
}

void carried_hide(const struct trial *trial, struct session *session)
{
    ledger_load(trial->ledger, session);
    session->hides_twins = !session->in_place;
    spare_old_files(trial, session);
    if (trial->request->is_clean)
        remove_ignored(trial, session, session->roots[0]);
    for (size_t i = 0; i < trial->ledger->suspects.count; i++) {
        const struct suspect *const suspect = ledger_at(trial->ledger, i);
        session->hides_twins &= !suspect->is_twin || ledger_hides(suspect);
        if (!ledger_hides(suspect) || session->in_place ||
            !session_discards(session, suspect->file.path))
            continue;
        unlink(suspect->file.path);
        if (suspect->depth > 0)
            hide_folder(trial->ledger, session, suspect);
    }
}

/* A rule that runs every time has written over the file that was kept, so that settles the doubt.
 */
static void drop_doubts(const struct trial *trial)
{
    for (size_t i = 0; i < trial->ledger->suspects.count; i++) {
        struct suspect *const suspect = ledger_at(trial->ledger, i);
        if (suspect->file.owner != CARRIED_DOUBTED)
            continue;
        const struct digest now = gather_digest(trial->history->session, suspect->file.path);
        if (digest_same(now, suspect->file.found))
            continue;
        suspect->is_proven = digest_same(now, suspect->file.made);
        if (suspect->is_proven || !suspect->may_be_cache) /* which keeps a part of what it had */
            suspect->file.owner = suspect->is_proven ? CARRIED_BUILDS : CARRIED_USERS;
    }
}

bool carried_was_missed(const struct trial *trial)
{
    const struct tables *const tables = &trial->history->tables;

    for (size_t i = 0; i < tables->lookup_count; i++) {
        const struct lookup *const lookup = &tables->lookups[i];
        const struct suspect *const suspect = map_get(&trial->ledger->suspects, lookup->resolved);
        if (lookup->kind == LOOKUP_ABSENT && suspect && ledger_hides(suspect) &&
            !fs_exists(lookup->resolved))
            return true;
    }
    return false;
}

/* Each was the same as a file that the build had written, which is now in its place if any is. */
static void enter_twins(const struct trial *trial)
{
    const struct history *const history = trial->history;

    for (size_t i = 0; i < history->note_count; i++) {
        if (history->notes[i].kind != ENTRY_HID)
            continue;
        struct suspect *const suspect = ledger_enter(trial->ledger, history->notes[i].first);
        suspect->is_twin = suspect->is_tried = suspect->is_listed = suspect->is_proven = true;
        suspect->file.owner = CARRIED_BUILDS;
        suspect->file.found = gather_digest(history->session, suspect->file.path);
    }
}

char *carried_judge(const struct trial *trial, int status)
{
    enter_twins(trial);
    if (trial->ledger->suspects.count == 0)
        return NULL;
    const struct suspect *const taken =
        misfits_take_back(trial->ledger, &trial->ledger->suspects, trial->history, status != 0);

    if (!taken)
        drop_doubts(trial);
    ledger_save(trial->ledger, trial->history->session);
    return taken ? mem_format(taken->file.owner == CARRIED_USERS ? "the build does not make %s"
                                                                 : "%s may hold your settings",
                              path_base(taken->file.path))
                 : NULL;
}

/* Nothing can be hidden in the user's own tree. */
static void leave_in_place(const struct search *search)
{
    for (size_t i = 0; i < search->ledger->suspects.count; i++) {
        struct suspect *const suspect = ledger_at(search->ledger, i);
        const struct rule *const rule = map_get(&search->rules->files, suspect->file.path);
        if (!ledger_hides(suspect))
            continue;
        suspect->file.owner = CARRIED_USERS;
        suspect->has_mattered =
            map_find(&search->read, suspect->file.path) && !rules_is_forced(rule);
    }
}

char *carried_search(const struct trial *trial, const struct inventory *inventory)
{
    const struct session *const session = trial->history->session;
    struct search search = suspects_begin(trial->ledger, trial->history, false);
    struct map tried = {0};

    for (size_t i = 0; i < trial->ledger->suspects.count; i++)
        if (ledger_at(trial->ledger, i)->is_tried)
            map_add(&tried, ledger_at(trial->ledger, i)->file.path);
    suspects_add_all(&search, inventory, trial->request);
    if (session->in_place)
        leave_in_place(&search);
    const struct suspect *found = dry_try_makefiles(trial, search.rules);
    for (size_t i = 0; i < trial->ledger->suspects.count && !found; i++) {
        const struct suspect *const suspect = ledger_at(trial->ledger, i);
        if (ledger_hides(suspect) && !map_find(&tried, suspect->file.path) &&
            !digest_is_known(suspect->file.made))
            found = suspect;
    }
    ledger_save(trial->ledger, session);
    return found ? mem_format("an earlier build may have left %s", path_base(found->file.path))
                 : NULL;
}

/* One run may take a cache as the real build would. In a sweep, it would give every board the
 * settings of one. Only outside the sandbox can it be seen what the file held before the build. */
static const char *try_caches(const struct trial *trial, struct owners *owners)
{
    const struct session *const session = trial->history->session;
    const char *found = NULL;

    for (size_t i = 0; i < trial->ledger->suspects.count; i++) {
        struct suspect *const suspect = ledger_at(trial->ledger, i);
        const char *const path = ledger_users_path(session, suspect->file.path);
        if (!suspect->may_be_cache || suspect->is_tried || suspect->is_makefile ||
            !digest_file(path, &suspect->file.found))
            continue;
        suspect->is_tried = true;
        suspect->is_proven = owners_know_builds(owners, trial->request->config, path, suspect);
        suspect->file.owner = CARRIED_BUILDS;
        found = path;
    }
    ledger_save(trial->ledger, session);
    return found;
}

char *carried_consult(const struct trial *trial)
{
    const struct session *const session = trial->history->session;
    const struct request *const request = trial->request;
    struct owners owners = {.out = request->lender ? request->lender : trial->out};

    if (request->board.count == 0 || session->in_place)
        return NULL;
    const char *found = try_caches(trial, &owners);
    if (found)
        return mem_format("an earlier build may have left %s", path_base(found));
    for (size_t i = 0; i < trial->ledger->suspects.count; i++) {
        struct suspect *const suspect = ledger_at(trial->ledger, i);
        const char *const path = ledger_users_path(session, suspect->file.path);
        if (suspect->file.owner != CARRIED_DOUBTED || suspect->is_proven ||
            !owners_know_builds(&owners, request->config, path, suspect))
            continue;
        suspect->is_proven = true;
        found = path;
    }
    if (!found)
        return NULL;
    /* What was kept for such a file's sake must be tried again too. */
    for (size_t i = 0; i < trial->ledger->suspects.count; i++)
        if (ledger_at(trial->ledger, i)->is_tried)
            ledger_at(trial->ledger, i)->file.owner = CARRIED_BUILDS;
    ledger_save(trial->ledger, session);
    return mem_format("a build for one of the boards left %s", path_base(found));
}

static void add_names(struct strvec *lines, const char *before, struct strvec *names,
                      const char *after)
{
    strvec_sort_unique(names);
    if (names->count > 0)
        strvec_adopt(lines, mem_format("%s%s%s", before, strvec_join(names, ", "), after));
}

/* Adds the files that the build wrote and units read, if the user's are different. Such a file need
 * not have been hidden itself: the recipe for another may write it too. */
static void add_rewritten(const struct trial *trial, const struct config *config,
                          struct strvec *names)
{
    const struct history *const history = trial->history;
    struct map alike = {0};
    struct strvec unlike = {0};
    struct digest digest;

    for (size_t i = 0; i < history->file_count && !history->session->in_place; i++) {
        const char *const path = ledger_users_path(history->session, history->files[i].path);
        if (!history->files[i].kept || !digest_file(path, &digest))
            continue;
        if (digest_same(digest, history->files[i].digest))
            map_add(&alike, path);
        else
            strvec_add(&unlike, path);
    }
    for (size_t i = 0; i < unlike.count; i++)
        if (!map_find(&alike, unlike.items[i]))
            strvec_add(names, config_short_path(config, unlike.items[i]));
    map_free(&alike);
    strvec_free(&unlike);
}

void carried_record(const struct trial *trial, struct config *config)
{
    const struct session *const session = trial->history->session;
    struct strvec remade = {0}, doubted = {0}, caches = {0}, stale = {0};
    struct stat status;

    config->knows_carried = true;
    for (size_t i = 0; i < trial->ledger->suspects.count; i++) {
        const struct suspect *const suspect = ledger_at(trial->ledger, i);
        struct carried_file file = suspect->file;
        file.path = mem_strdup(ledger_users_path(session, file.path));
        if (!suspect->is_listed || lstat(file.path, &status) != 0)
            continue;
        const char *const name = config_short_path(config, file.path);
        *MEM_APPEND(config->carried, config->carried_count) = file;
        if (file.owner == CARRIED_DOUBTED)
            strvec_add(&doubted, name);
        else if (suspect->may_be_cache && !suspect->is_tried && inputs_is_option_cache(name))
            strvec_add(&caches, name);
        else if (file.owner == CARRIED_USERS && suspect->has_mattered &&
                 !map_find(&trial->history->graph.at, suspect->file.path) &&
                 !(session->in_place && owners_made_it(trial->request, trial->out, config, &file)))
            strvec_add(&stale, name);
        else if (ledger_hides(suspect) && !digest_same(file.found, file.made) &&
                 suspect->is_makefile && depfile_judge(file.path) == DEPFILE_NO)
            strvec_add(&remade, name);
    }
    add_rewritten(trial, config, &remade);
    add_names(&config->caveats,
              "Made again as in a clean tree, and unlike what the tree has: ", &remade, "");
    add_names(&config->caveats,
              "Kept as your settings, though a clean build would make others: ", &doubted, "");
    add_names(&config->caveats, "Kept as your settings, as the real build would: ", &caches, "");
    add_names(&config->problems, "make took ", &stale,
              session->in_place
                  ? " as up to date, though an earlier build may have had other variables. Have it "
                    "clean first, or leave --in-place out"
                  : " as built, so units are missing. Use --clean, or have the build clean first");
}
