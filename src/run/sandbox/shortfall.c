/* An overlay copies a file to its upper layer when the build first changes it. That falls short of
 * a real folder in these ways:
 *
 * - Without root it cannot copy what has another owner or group, and says EOVERFLOW.
 * - Without root it cannot rename a folder that was there before, and says EXDEV.
 * - What is mounted in it, as over earlier results, cannot be removed, and says EBUSY.
 * - The copy is no longer linked to the file's other names, which silently keep the old bytes.
 *
 * A copy of the tree has faults of its own, so it is used only if one of these has really come up.
 */
#include "run/sandbox/shortfall.h"

#include "base/buf.h"
#include "base/fs.h"
#include "base/map.h"
#include "base/mem.h"
#include "base/path.h"
#include "inject/wire/rawfile.h"
#include "run/sandbox/overlay.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

static bool log_has(const struct session *session, const char *words)
{
    struct buf log = {0};
    const bool found = buf_read_file(&log, path_join(session->stage, "make.log")) &&
                       log.length > 0 && memmem(log.data, log.length, words, strlen(words));

    buf_free(&log);
    return found;
}

/* Programs report errors in English or in the user's language. */
bool shortfall_log_has(const struct session *session, int error)
{
    const locale_t users = newlocale(LC_ALL_MASK, "", (locale_t)0);
    const bool found =
        log_has(session, strerror(error)) || (users && log_has(session, strerror_l(error, users)));

    if (users)
        freelocale(users);
    return found;
}

/* One overlay, seen from outside. */
struct layers {
    const char *lower, *upper;
    struct map rewritten; /* by inode, the lower files with several names that the build changed */
    const char *stale;    /* another name of one of them, which the build did not change */
};

static void each_file(const char *top, void (*visit)(struct layers *, const char *name),
                      struct layers *layers)
{
    FTS *const walk =
        fts_open((char *const[]){(char *)top, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);

    for (const FTSENT *entry; walk && (entry = fts_read(walk));)
        if (entry->fts_info == FTS_F)
            visit(layers, path_below(top, entry->fts_path));
    if (walk)
        fts_close(walk);
}

/* Returns the inode of a lower file that has several names, as text to free; otherwise NULL. */
static char *shared_inode(const char *path)
{
    struct stat status;

    if (lstat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_nlink < 2)
        return NULL;
    return mem_format("%ju", (uintmax_t)status.st_ino);
}

/* A compiler removes its output before it writes it, so a placeholder parts no link wrongly. */
static void note_rewritten(struct layers *layers, const char *name)
{
    char *const lower = path_join(layers->lower, name), *const upper =
                                                            path_join(layers->upper, name);
    char *const inode = shared_inode(lower);

    if (inode && !rawfile_placeholder(AT_FDCWD, upper, NULL) && !fs_same_contents(lower, upper))
        map_add(&layers->rewritten, inode);
    free(inode);
    free(lower);
    free(upper);
}

static void note_stale(struct layers *layers, const char *name)
{
    char *const lower = path_join(layers->lower, name), *const upper =
                                                            path_join(layers->upper, name);
    char *const inode = shared_inode(lower);

    if (inode && map_find(&layers->rewritten, inode) && !fs_exists(upper))
        layers->stale = mem_strdup(name);
    free(inode);
    free(lower);
    free(upper);
}

const char *shortfall_find(const struct session *session, bool build_failed)
{
    if (shortfall_log_has(session, EOVERFLOW))
        return "the build changes files of another user or group";
    if (build_failed && shortfall_log_has(session, EXDEV))
        return "the build renames a folder of the tree";
    if (build_failed && shortfall_log_has(session, EBUSY))
        return "the build removes a folder with a mount in it, such as the output folder";
    if (build_failed && log_has(session, "hardlink different from source"))
        return "git clones a repository by hard links";
    for (size_t i = 0; overlay_lower(i); i++) {
        struct layers layers = {.lower = overlay_lower(i),
                                .upper = overlay_upper(session->scratch, i)};
        each_file(layers.upper, note_rewritten, &layers);
        if (layers.rewritten.count > 0)
            each_file(layers.lower, note_stale, &layers);
        if (layers.stale)
            return mem_format("the build rewrites a file to which %s is a hard link", layers.stale);
    }
    return NULL;
}
