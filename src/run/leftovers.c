/* After `make V=1`, the rule `cfg.h: cfg.in` does not run for `gmpp run -- V=2`, since cfg.h is up
 * to date, and the units would get the old V. So the build is run again in a fresh sandbox from
 * which such files are removed. One that the build does not then make is a vendor's, and the
 * attempt after that leaves it.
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
#include "cc/language.h"
#include "judge/assemble.h"
#include "run/launch.h"
#include "run/rules.h"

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
    FATE_STAYS_TEXT = 't',
    FATE_STAYS_OBJECT = 'o'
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

static bool is_cleared(const char *item)
{
    return *item == FATE_CLEAR_TEXT || *item == FATE_CLEAR_OBJECT;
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

    for (size_t i = 0; i < items.count; i++)
        if (is_cleared(items.items[i]))
            unlink(path_of(session, items.items[i]));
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
    struct strvec argv = {0}, names = {0};
    struct buf listing = {0}, ignored = {0};

    strvec_split(&argv, "git ls-files -z", " ");
    if (proc_capture(&(struct proc){.argv = argv.items, .directory = root}, &listing, &ignored) ==
        0)
        strvec_split_nul(&names, listing.data, listing.length);
    for (size_t i = 0; i < names.count; i++)
        map_add(tracked, path_join(root, names.items[i]));
    return names.count > 0;
}

/* Asks make, in a way that runs no recipe but those that run make. */
static void find_targets(const struct leftovers_attempt *attempt, const struct map *files,
                         struct strvec *targets)
{
    struct session *const session = attempt->history->session;
    struct builder asker = *attempt->builder;
    const char *const database = path_join(session->scratch, "rules");

    asker.argv = (struct strvec){0};
    strvec_add_all(&asker.argv, attempt->builder->argv.items);
    strvec_split(&asker.argv, "-p -n -j1", " ");
    launch_aside(attempt->request, session, &asker, attempt->folder, database);
    FILE *const in = fopen(database, "re");
    if (in) {
        rules_find_targets(in, files, targets);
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

static void choose_generated(const struct leftovers_attempt *attempt, struct strvec *items)
{
    const struct history *const history = attempt->history;
    const struct session *const session = history->session;
    const int64_t configured = makefile_time(attempt->folder);
    struct map tracked = {0}, files = {0};
    struct strvec targets = {0};
    const bool in_git = list_tracked(session->roots[0], &tracked);

    for (size_t i = 0; i < history->file_count; i++) {
        const char *const path = history->files[i].path;
        if (session_holds(session, path) && !map_find(&tracked, path) &&
            inventory_is_old(session, path))
            map_add(&files, path);
    }
    if (files.count > 0)
        find_targets(attempt, &files, &targets);
    for (size_t i = 0; i < targets.count; i++) {
        const bool is_sure = in_git || (time_of(targets.items[i]) > configured &&
                                        !came_with_sources(targets.items[i], &files, &targets));
        add(items, session, is_sure && !session->in_place ? FATE_CLEAR_TEXT : FATE_STAYS_TEXT,
            targets.items[i]);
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
    *item = *item == FATE_CLEAR_TEXT ? FATE_STAYS_TEXT : FATE_STAYS_OBJECT;
}

/* Gives up on the removed files that were not made again or, if the build failed for another
 * cause, on them all. Returns one of them, or NULL. */
static const char *give_up(const struct leftovers_attempt *attempt, const struct strvec *items)
{
    const char *found = NULL;

    for (int all = 0; all <= (attempt->status != 0) && !found; all++)
        for (size_t i = 0; i < items->count; i++)
            if (is_cleared(items->items[i]) &&
                (all || !fs_exists(path_of(attempt->history->session, items->items[i])))) {
                leave(items->items[i]);
                found = items->items[i];
            }
    return found;
}

char *leftovers_review(const struct leftovers *leftovers, const struct leftovers_attempt *attempt)
{
    struct strvec items = load(leftovers);
    const char *chosen = NULL;

    if (items.count > 0) {
        const char *const needed = give_up(attempt, &items);
        save(leftovers, &items);
        return needed ? mem_format("the build cannot do without the old %s", path_base(needed))
                      : NULL;
    }
    if (attempt->status != 0)
        return NULL;
    if (text_is(attempt->builder->name, "make") && is_built(attempt->history))
        choose_generated(attempt, &items);
    if (!attempt->history->session->in_place)
        choose_objects(attempt, &items);
    save(leftovers, &items);
    for (size_t i = 0; i < items.count && !chosen; i++)
        chosen = is_cleared(items.items[i]) ? items.items[i] : NULL;
    return chosen ? mem_format("an earlier build left %s, so it is made again", path_base(chosen))
                  : NULL;
}

static bool has_changed(const struct session *session, const char *item)
{
    struct digest before, now;

    return digest_parse(item + 1, &before) && digest_file(path_of(session, item), &now) &&
           !digest_same(before, now);
}

void leftovers_name(const struct leftovers *leftovers, const struct session *session,
                    struct config *config)
{
    const struct strvec items = load(leftovers);
    struct strvec names = {0}, remade = {0};

    for (size_t i = 0; i < items.count; i++) {
        const char *const item = items.items[i];
        if (*item == FATE_STAYS_TEXT || (*item == FATE_CLEAR_TEXT && has_changed(session, item)))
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
