#include "run/sandbox/refusals.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "inject/journal/fill.h"
#include "inject/wire/look.h"
#include "run/sandbox/confine.h"
#include "run/sandbox/extent.h"
#include "run/sandbox/overlay.h"
#include "run/sandbox/shortfall.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool is_original(const struct session *session, const char *path)
{
    return session_original(session) && path_below(session_original(session), path);
}

/* Returns what the first link on a way out of the copy leads to; NULL if the way is not from it. */
static char *follow_out(const struct session *session, const char *way)
{
    if (!path_below(session->prefix, way))
        return NULL;
    for (const char *end = way + strlen(session->prefix); *end;) {
        end += 1 + strcspn(end + 1, "/");
        char *const reached = path_resolve(mem_strndup(way, (size_t)(end - way)));
        if (!path_below(session->prefix, reached))
            return reached;
    }
    return NULL;
}

/* Returns the link's target by which a write left the copy; NULL if it went by an absolute path. A
 * program that has changed its folder is out already, so the link that it took is a guess. So it is
 * beside the tree for an absolute path, which may come from $(CURDIR) or realpath. */
static char *find_link(const struct session *session, const struct note *refusal, bool has_broken)
{
    char *link =
        follow_out(session, path_join(refusal->third ? refusal->third : "/", refusal->second));

    if (link ||
        !(refusal->third ||
          (has_broken && path_below(path_parent(session_original(session)), refusal->first))))
        return link;
    link = follow_out(session, mem_format("%s%s", session->prefix, refusal->first));
    return link && !text_is(path_parent(link), "/") ? link : NULL;
}

/* Returns the innermost folder that a variable names and that a write was meant for, or NULL. */
static char *find_variable(const char *path)
{
    char *found = NULL;

    for (char **setting = environ; *setting; setting++) {
        const char *const value = strchr(*setting, '=');
        char *const folder = value && value[1] == '/' ? path_resolve(value + 1) : NULL;
        if (folder && (path_below(folder, path) || path_below(path, folder)) &&
            (!found || path_below(found, folder)))
            found = folder;
    }
    return found;
}

/* Adds a path to one of the extras' lists. False if that covers it already, or is full. */
static bool add_extra(char (*list)[PATH_MAX], const char *path)
{
    for (size_t i = 0; i < SESSION_MOST_ROOTS - 1; i++) {
        if (!*list[i]) {
            FILL_FIELD(list[i], path);
            return true;
        }
        if (path_below(list[i], path))
            break;
    }
    return false;
}

static bool take_in(const struct session *session, const char *path, struct copy_extras *extras)
{
    return path && !is_original(session, path) && !extent_is_broad(session, path) &&
           add_extra(extras->paths, path);
}

/* /run has the sockets of servers, and none would answer through a layer. */
static bool lay_over(const struct session *session, const char *path, struct copy_extras *extras)
{
    const char *const folder = path_parent(path);

    return !*session->prefix && !path_below("/run", folder) && !overlay_holds_mount(folder) &&
           add_extra(extras->layers, folder);
}

static bool is_broken_line(const struct history *history, int64_t line)
{
    for (size_t i = 0; i < history->note_count; i++)
        if (history->notes[i].kind == ENTRY_BROKE && history->notes[i].line == line)
            return true;
    return false;
}

/* Tells whether a unit, or a later program, looked where the note at that index was to write. */
static bool is_missed(const struct history *history, size_t index)
{
    const struct note *const refusal = &history->notes[index];

    for (size_t i = 0; i < history->tables.lookup_count; i++)
        if (history->tables.lookups[i].resolved &&
            text_is(history->tables.lookups[i].resolved, refusal->first))
            return true;
    for (size_t i = index + 1; i < history->note_count; i++) {
        const struct note *const look = &history->notes[i];
        if (look->kind == ENTRY_LOOKED && *look->first == LOOK_OPENED &&
            text_is(path_base(look->second), path_base(refusal->first)) &&
            text_is(path_resolve(look->second), refusal->first))
            return true;
    }
    return false;
}

/* Tells whether a path is outside the copy, and the build has changed the copy's file. */
static bool is_stale_original(const struct session *session, const char *path)
{
    struct stat status;

    if (!path || !*session->prefix || session_allows(session, path) ||
        path_below(session->scratch, path))
        return false;
    char *const twin = mem_format("%s%s", session->prefix, path);
    const bool is_stale =
        stat(twin, &status) == 0
            ? S_ISREG(status.st_mode) && session_wrote(session, &status) &&
                  path_below(session->prefix, path_resolve(twin))
            : is_original(session, path) && fs_exists(path) && !fs_is_folder(path);
    free(twin);
    return is_stale;
}

/* A file outside the copy that the build reached in the place of the copy's own. */
struct stray {
    const char *path;
    const char *way; /* absolute, and otherwise as it was spelt */
};

static size_t find_strays(const struct history *history, struct stray **strays)
{
    const struct session *const session = history->session;
    size_t count = 0;

    for (size_t i = 0; i < history->note_count && *session->prefix; i++) {
        const struct note *const note = &history->notes[i];
        const char *const way = note->kind == ENTRY_LOOKED ? note->second : NULL;
        const char *const path = way && strstr(way, "/../") ? path_resolve(way) : way;
        if (note->kind == ENTRY_REFUSED && is_original(session, note->first))
            *MEM_APPEND(*strays, count) = (struct stray){
                note->first, path_join(note->third ? note->third : "/", note->second)};
        else if (is_stale_original(session, path))
            *MEM_APPEND(*strays, count) = (struct stray){path, way};
    }
    for (size_t i = 0; i < history->tables.lookup_count; i++) {
        const struct lookup *const lookup = &history->tables.lookups[i];
        if (is_stale_original(session, lookup->resolved))
            *MEM_APPEND(*strays, count) = (struct stray){lookup->resolved, lookup->place};
    }
    return count;
}

/* From a linked folder, ".." leads to the originals. From a copy of that folder it does not. */
static const char *take_in_ways_back(const struct history *history, struct copy_extras *extras)
{
    const struct session *const session = history->session;
    struct stray *strays = NULL;
    const char *cause = NULL;

    for (size_t i = find_strays(history, &strays); i-- > 0;) {
        const char *const way = strays[i].way;
        if (way && strstr(way, "/../") &&
            take_in(session,
                    follow_out(session,
                               mem_format("%s%s",
                                          path_below(session->prefix, way) ? "" : session->prefix,
                                          way)),
                    extras))
            cause = strays[i].path;
    }
    free(strays);
    return cause;
}

const char *refusals_remedy(const struct history *history, bool build_failed,
                            struct copy_extras *extras)
{
    const struct session *const session = history->session;
    const char *cause = take_in_ways_back(history, extras);

    for (size_t i = 0; i < history->note_count; i++) {
        const struct note *const note = &history->notes[i];
        if (note->kind != ENTRY_REFUSED)
            continue;
        if (lay_over(session, note->first, extras)) {
            cause = cause ? cause : note->first;
            continue;
        }
        const char *const name = session_shared_temporary(note->first);
        const bool has_broken =
            *session->prefix && build_failed && is_broken_line(history, note->line);
        const char *const link = *session->prefix ? find_link(session, note, has_broken) : NULL;
        const bool opens = name && !strchr(name, '/') && !session->opens_temporary;
        /* A cache may be large, and most programs can do without theirs. */
        const bool is_idle = link && strstr(link, "/.cache/") && !build_failed;
        extras->opens_temporary |= opens;
        const char *const wanted = link && fs_exists(link) && !is_idle ? link
                                   : has_broken                        ? find_variable(note->first)
                                                                       : NULL;
        if ((opens || take_in(session, wanted, extras)) && !cause)
            cause = note->first;
    }
    return cause;
}

char *refusals_find_original(const struct history *history)
{
    struct stray *strays = NULL;
    const char *const path = find_strays(history, &strays) > 0 ? strays[0].path : NULL;

    free(strays);
    return path ? mem_format("the build reaches the tree by its absolute path (%s), so a private "
                             "copy cannot serve; use --in-place, which builds in the tree itself",
                             path)
                : NULL;
}

static char *describe(const struct note *refusal)
{
    const char *const path = refusal->first, *const folder = path_parent(path);

    return mem_format("a write to %s; to let the build really write there, add --allow-write %s",
                      path, text_quoted(text_is(folder, "/") ? path : folder));
}

void refusals_report(const struct history *history, bool build_failed, struct config *config)
{
    const struct session *const session = history->session;
    const struct note *harmful = NULL, *last = NULL;
    struct map seen = {0};

    if (session->in_place)
        return;
    for (size_t i = 0; i < history->note_count && !harmful; i++) {
        const struct note *const note = &history->notes[i];
        if (note->kind != ENTRY_REFUSED)
            continue;
        /* git does without the lock on its index, unless it fails. */
        if (!text_is(path_base(note->first), "index.lock"))
            last = note;
        if ((build_failed && is_broken_line(history, note->line)) ||
            (map_add(&seen, note->first) && is_missed(history, i)))
            harmful = note;
    }
    if (harmful)
        strvec_adopt(&config->problems, mem_format("the sandbox refused %s", describe(harmful)));
    else if (last)
        strvec_adopt(&config->caveats, mem_format("The sandbox refused %s", describe(last)));
    else if (build_failed && shortfall_log_has(session, session->has_namespace ? EROFS : EACCES))
        strvec_add(&config->caveats, "If the build failed to write outside the tree, the sandbox "
                                     "refused that; --allow-write DIR lets it.");
    if (session->opens_temporary)
        strvec_add(&config->caveats, "The build names /tmp, which can have no layer here. Its "
                                     "writes there are undone, unless a static program made them.");
    if (!confine_is_possible(session))
        strvec_add(&config->caveats, "This kernel gave the sandbox neither Landlock nor read-only "
                                     "mounts, so a static program could write outside it.");
    map_free(&seen);
}
