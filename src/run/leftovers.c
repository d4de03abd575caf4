/* After `make V=1`, the rule `cfg.h: cfg.in` does not run for `gmpp run -- V=2`, since cfg.h is up
 * to date, and the units would get the old V. So such files are removed from the sandbox, and make
 * is run once more. If one comes out different, the build starts again without them. One that the
 * build does not make is a vendor's, and the next attempt leaves it.
 *
 * Other generated files hide work too: the preprocessing of a linker script, or the host tool that
 * writes a makefile such as auto.conf. They may hold the user's choices, so they are only made to
 * look old.
 *
 * Some files that make has a recipe for are no build's: a parser that is shipped beside its
 * grammar, or a header that configure wrote. So what is in git is left alone. Outside git, a file
 * is removed only if it is newer than the Makefile and did not arrive among the sources; any other
 * is only named. */
#include "run/leftovers.h"

#include "base/digest.h"
#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/proc.h"
#include "base/text.h"
#include "inject/wire/look.h"
#include "lang/cc/language.h"
#include "run/judge/assemble.h"
#include "run/launch.h"
#include "run/rules.h"
#include "run/sandbox/git.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A tree counts as built if there is an old output for one unit in so many. `make defconfig`
 * leaves fewer. */
enum { BUILT_SHARE = 10 };

/* Files that were written within this time of each other were unpacked or copied together. */
static const int64_t together_nanoseconds = 2000000000;

/* An item of the list is one of these, the digest of the old contents, and the user's path. */
enum fate {
    FATE_CLEAR_TEXT = 'T',
    FATE_CLEAR_OBJECT = 'O',
    FATE_AGED = 'A',
    FATE_AGED_UNREAD = 'a', /* so it matters not how it comes out */
    FATE_STAYS_TEXT = 't',
    FATE_STAYS_UNNAMED = 'o' /* the audit names an object, and nothing reads the others */
};

static struct strvec load(const struct leftovers *leftovers)
{
    struct strvec items = {0};
    struct buf bytes = {0};

    lseek(leftovers->list, 0, SEEK_SET);
    buf_read_fd(&bytes, leftovers->list);
    strvec_split_nul(&items, bytes.data, bytes.length);
    buf_free(&bytes);
    return items;
}

/* The list never gets shorter, so it is written over. */
static void save(const struct leftovers *leftovers, const struct strvec *items)
{
    lseek(leftovers->list, 0, SEEK_SET);
    for (size_t i = 0; i < items->count; i++)
        fs_write_all(leftovers->list, items->items[i], strlen(items->items[i]) + 1);
}

static bool is_aged(const char *item)
{
    return *item == FATE_AGED || *item == FATE_AGED_UNREAD;
}

static bool is_cleared(const char *item)
{
    return *item == FATE_CLEAR_TEXT || *item == FATE_CLEAR_OBJECT || is_aged(item);
}

static char *path_of(const struct session *session, const char *item)
{
    return mem_format("%s%s", session->prefix, item + DIGEST_TEXT_BYTES);
}

static void add(struct strvec *items, const struct session *session, enum fate fate,
                const char *path)
{
    struct digest digest = {0};
    char digits[DIGEST_TEXT_BYTES];

    digest_file(path, &digest);
    digest_format(digest, digits);
    strvec_adopt(items, mem_format("%c%s%s", fate, digits, path + strlen(session->prefix)));
}

struct leftovers leftovers_open(void)
{
    return (struct leftovers){proc_open_sink()};
}

void leftovers_clear(const struct leftovers *leftovers, const struct session *session)
{
    const struct strvec items = load(leftovers);
    const struct timespec long_ago[] = {{.tv_sec = 1}, {.tv_sec = 1}};

    for (size_t i = 0; i < items.count; i++) {
        const char *const path = path_of(session, items.items[i]);
        if (is_aged(items.items[i]))
            utimensat(AT_FDCWD, path, long_ago, 0);
        else if (is_cleared(items.items[i]))
            unlink(path);
    }
}

static int64_t time_of(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? fs_nanoseconds(status.st_mtim) : 0;
}

static bool is_built(const struct history *history)
{
    struct map outputs = {0};

    for (size_t i = 0; i < history->note_count; i++)
        if (history->notes[i].kind == ENTRY_OUTPUT)
            map_add(&outputs, history->notes[i].first);
    const bool built = outputs.count * BUILT_SHARE > history->candidates.count;
    map_free(&outputs);
    return built;
}

static int64_t makefile_time(const char *folder)
{
    static const char *const names[] = {"GNUmakefile", "makefile", "Makefile"};
    int64_t time = 0;

    for (size_t i = 0; i < COUNT_OF(names) && time == 0; i++)
        time = time_of(path_join(folder, names[i]));
    return time;
}

/* Returns false if the folder is not in git. */
static bool list_tracked(const char *root, struct map *tracked)
{
    struct git git = git_at(root);
    struct strvec paths = {0};

    git_add_paths(&git, "ls-files -z --recurse-submodules", NULL, &paths);
    for (size_t i = 0; i < paths.count; i++)
        map_add(tracked, paths.items[i]);
    return paths.count > 0;
}

/* Asks make, in a way that runs no recipe but those that run make. */
static void find_targets(const struct leftovers_attempt *attempt, const struct map *files,
                         struct strvec *targets, struct map *forced)
{
    struct session *const session = attempt->history->session;
    struct builder asker = *attempt->builder;
    const char *const database = path_join(session->scratch, "rules");

    asker.argv = (struct strvec){0};
    strvec_add_all(&asker.argv, attempt->builder->argv.items);
    strvec_split(&asker.argv, "-p -n -j1", " ");
    session->pass = PASS_LEFTOVERS;
    launch_aside(attempt->request, session, &asker, attempt->folder, database);
    FILE *const in = fopen(database, "re");
    if (in) {
        rules_find_targets(in, files, targets, forced);
        fclose(in);
    }
    strvec_sort_unique(targets);
}

/* Tells whether a source that has no recipe was written with a file, or just after it. */
static bool came_with_sources(const char *path, const struct map *files,
                              const struct strvec *targets)
{
    const int64_t time = time_of(path);

    for (size_t i = 0; i < files->count; i++) {
        const char *const other = files->entries[i].key;
        const int64_t later = language_is_source(other) ? time_of(other) - time : -1;
        if (later >= 0 && later < together_nanoseconds && !strvec_has(targets, other))
            return true;
    }
    return false;
}

/* Adds the files that the build looked at in that way, and that were written after the Makefile. */
static void add_looked(const struct history *history, enum look look, int64_t configured,
                       struct map *files)
{
    for (size_t i = 0; i < history->note_count; i++) {
        const struct note *const note = &history->notes[i];
        if (note->kind == ENTRY_LOOKED && *note->first == (char)look &&
            time_of(note->second) > configured)
            map_add(files, path_locate(note->second));
    }
}

static void choose_generated(const struct leftovers_attempt *attempt, struct strvec *items)
{
    const struct history *const history = attempt->history;
    const struct session *const session = history->session;
    const int64_t configured = makefile_time(attempt->folder);
    struct map tracked = {0}, files = {0}, read = inventory_read_paths(history);
    struct map used = inventory_read_paths(history), opened = {0}, forced = {0};
    struct strvec targets = {0};
    const bool in_git = list_tracked(session->roots[0], &tracked);

    add_looked(history, LOOK_OPENED, configured, &opened);
    add_looked(history, LOOK_OPENED, configured, &used);
    add_looked(history, LOOK_DATED, configured, &used);
    for (size_t i = 0; i < used.count; i++) {
        const char *const path = used.entries[i].key;
        if (session_holds(session, path) && !map_find(&tracked, path) &&
            inventory_is_old(session, path))
            map_add(&files, path);
    }
    if (files.count > 0)
        find_targets(attempt, &files, &targets, &forced);
    for (size_t i = 0; i < targets.count; i++) {
        const char *const path = targets.items[i];
        const bool may_go =
            !session->in_place &&
            (in_git || (time_of(path) > configured && !came_with_sources(path, &files, &targets)));
        if (!map_find(&read, path) && may_go)
            add(items, session, map_find(&opened, path) ? FATE_AGED : FATE_AGED_UNREAD, path);
        else if (map_find(&read, path) && !map_find(&forced, path))
            add(items, session, may_go ? FATE_CLEAR_TEXT : FATE_STAYS_TEXT, path);
    }
}

static void choose_objects(const struct leftovers_attempt *attempt, struct strvec *items)
{
    const struct history *const history = attempt->history;
    const struct session *const session = history->session;
    struct map read = inventory_read_paths(history);

    for (size_t i = 0; i < history->graph.prebuilt.count; i++) {
        const char *const path = history->graph.prebuilt.entries[i].key;
        if (session_holds(session, path) && inventory_is_old(session, path) &&
            inventory_unread_source(attempt->inventory, session, &read, path))
            add(items, session, FATE_CLEAR_OBJECT, path);
    }
    map_free(&read);
}

static void leave(char *item)
{
    *item = *item == FATE_CLEAR_TEXT || *item == FATE_AGED ? FATE_STAYS_TEXT : FATE_STAYS_UNNAMED;
}

/* Gives up on the removed files that were not made again or, if the build failed for another
 * cause, on them all. Returns why it must then start again, or NULL. */
static char *give_up(const struct leftovers *leftovers, const struct session *session,
                     const struct strvec *items, int status)
{
    const char *found = NULL;

    for (int all = 0; all <= (status != 0) && !found; all++)
        for (size_t i = 0; i < items->count; i++)
            if (is_cleared(items->items[i]) &&
                (all || !fs_exists(path_of(session, items->items[i])))) {
                leave(items->items[i]);
                found = items->items[i];
            }
    save(leftovers, items);
    return found ? mem_format("the build cannot do without the old %s", path_base(found)) : NULL;
}

/* Tells whether a text that the build reads came out different. */
static bool has_changed(const struct session *session, const char *item)
{
    struct digest before, now;

    return (*item == FATE_CLEAR_TEXT || *item == FATE_AGED) && digest_parse(item + 1, &before) &&
           digest_file(path_of(session, item), &now) && !digest_same(before, now);
}

static char *left_by_earlier_build(const char *item)
{
    return mem_format("an earlier build left %s, so it is made again", path_base(item));
}

/* Most generated files come out as they were, which is learnt for less than a new start. */
static char *try_without(const struct leftovers *leftovers, const struct leftovers_attempt *attempt,
                         const struct strvec *items)
{
    struct session *const session = attempt->history->session;

    leftovers_clear(leftovers, session);
    const int status = launch_build(attempt->request, session, attempt->builder, attempt->folder);
    history_update(attempt->history);
    char *reason = give_up(leftovers, session, items, status);
    for (size_t i = 0; i < items->count && !reason; i++)
        if (has_changed(session, items->items[i]))
            reason = left_by_earlier_build(items->items[i]);
    return reason;
}

char *leftovers_review(const struct leftovers *leftovers, const struct leftovers_attempt *attempt)
{
    const struct session *const session = attempt->history->session;
    struct strvec items = load(leftovers);
    bool clears = false;

    if (items.count > 0 || attempt->status != 0)
        return give_up(leftovers, session, &items, attempt->status);
    if (text_is(attempt->builder->name, "make") && is_built(attempt->history))
        choose_generated(attempt, &items);
    if (!session->in_place)
        choose_objects(attempt, &items);
    save(leftovers, &items);
    for (size_t i = 0; i < items.count; i++) {
        /* What linked an old object has to be linked again, to get its units. */
        if (*items.items[i] == FATE_CLEAR_OBJECT)
            return left_by_earlier_build(items.items[i]);
        clears |= is_cleared(items.items[i]);
    }
    return clears ? try_without(leftovers, attempt, &items) : NULL;
}

void leftovers_name(const struct leftovers *leftovers, const struct session *session,
                    struct config *config)
{
    const struct strvec items = load(leftovers);
    struct strvec names = {0}, remade = {0};

    for (size_t i = 0; i < items.count; i++) {
        const char *const item = items.items[i];
        if (*item == FATE_STAYS_TEXT || has_changed(session, item))
            strvec_adopt(is_cleared(item) ? &remade : &names,
                         assemble_name(session, config, path_of(session, item)));
    }
    if (remade.count > 0)
        strvec_adopt(&config->caveats,
                     mem_format("Made again as in a clean tree, and unlike what an earlier build "
                                "left: %s",
                                strvec_join(&remade, ", ")));
    if (names.count > 0)
        strvec_adopt(&config->caveats,
                     mem_format("Perhaps left over from an earlier build with other variables, and "
                                "read as it is: %s. To be sure: gmpp run -j1 -- clean all",
                                strvec_join(&names, ", ")));
}
