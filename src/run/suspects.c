/* To hide each file in turn would cost a build a file. So a file is tried only if the build gave a
 * sign that it could make it:
 *
 *     board.h: ; ./gen >$@                      make has a recipe for it
 *     gen: ; mkdir $@ && ./gen >$@/board.h      or for a folder that holds it
 *     test -f board.h || ./gen >board.h         it was asked after, or compared, and a unit read it
 *     cp -n $(B).h board.h;  ln -s $(B) inc     or it was in the way
 *     grep -q X board.h || ./gen >board.h       or, in git, a recipe went by what it holds
 *     test -f stamp || ./gen                    a script asked after a stamp, or a folder
 *     cc main.o deps/libdep.a                   it was linked, and no unit read its source
 *
 * In the last case something kept the build away, so the files that it asked after are tried too,
 * and its included makefiles. Objects that make has recipes for need no trial: the hook shows them
 * as out of date. */
#include "run/suspects.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "inject/gather/gather.h"
#include "inject/wire/look.h"
#include "lang/cc/language.h"
#include "record/depfile.h"
#include "record/inputs.h"
#include "run/sandbox/git.h"
#include "run/tracked.h"

#include <stdlib.h>
#include <string.h>

bool suspects_are_likely(const struct session *session, const char *folder)
{
    const struct inventory inventory = inventory_take(session);
    struct git git = git_at(session->roots[0]);

    return inventory.objects.count > 0 || fs_holds(folder, "config.status") ||
           (fs_holds(git.folder, ".git") &&
            git_list(&git, "-c safe.directory=* ls-files -z --others", "*.h").count > 0);
}

/* A link by which a unit came to a file counts as read too. */
static void add_links(struct search *search)
{
    const struct tables *const tables = &search->history->tables;

    for (size_t i = 0; i < tables->lookup_count; i++)
        if (tables->lookups[i].kind == LOOKUP_READ &&
            !text_is(tables->lookups[i].place, tables->lookups[i].resolved) &&
            session_holds(search->session, tables->lookups[i].place))
            resolver_follow(search->resolver, tables->lookups[i].place);
    for (size_t i = 0; i < search->resolver->links.count; i++)
        map_add(&search->read, search->resolver->links.entries[i].key);
}

struct search suspects_begin(struct ledger *ledger, const struct history *history, bool is_dry)
{
    const struct session *const session = history->session;
    struct search search = {
        .ledger = ledger,
        .history = history,
        .session = session,
        .rules = &history->rules,
        .resolver = mem_alloc(1, sizeof(struct resolver)),
        .read = inventory_read_paths(history),
    };

    tracked_find(history, &search.read, is_dry, &search.tracked, &search.unignored);
    add_links(&search);
    return search;
}

static bool is_untracked(const struct search *search, const char *path)
{
    const struct session *const session = search->session;
    /* Beside the tree, as under O=../build, what no unit reads may be a toolchain that was fetched.
     */
    const bool is_beside = session_discards(session, path) && map_find(&search->read, path) &&
                           map_find(&search->rules->files, path);

    return (session_holds(session, path) || is_beside) && !path_below(session->temporary, path) &&
           !map_find(&search->tracked, path) && !strstr(path, "/.git/") &&
           !inputs_is_tools_note(path);
}

static bool is_old(const struct session *session, const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && !S_ISDIR(status.st_mode) &&
           !session_wrote(session, &status);
}

static bool is_carried(const struct search *search, const char *path)
{
    return is_old(search->session, path) && is_untracked(search, path) &&
           depfile_judge(path) != DEPFILE_YES;
}

static struct suspect *enter(const struct search *search, const char *path)
{
    struct suspect *const suspect = ledger_enter(search->ledger, path);
    const struct rule *const rule = map_get(&search->rules->files, path);
    struct stat status;

    suspect->is_template |= rule && rule->is_template;
    suspect->is_makefile |= rule && rule->is_makefile;
    if (!digest_is_known(suspect->file.found) && stat(path, &status) == 0) {
        suspect->file.found = gather_digest(search->session, path);
        suspect->mtime = fs_nanoseconds(status.st_mtim);
    }
    return suspect;
}

static void try_file(const struct search *search, const char *path)
{
    const struct suspect *const known = map_get(&search->ledger->suspects, path);

    if (!is_old(search->session, path) || (known && known->is_tried))
        return;
    struct suspect *const suspect = enter(search, path);
    suspect->is_tried = suspect->is_listed = true;
    suspect->file.owner = CARRIED_BUILDS;
}

static void note_sources(const struct search *search)
{
    const struct ledger *const ledger = search->ledger;

    for (size_t i = 0; i < ledger->suspects.count; i++) {
        struct suspect *const suspect = ledger_at(ledger, i);
        struct map sources = {0};
        if (suspect->is_tried)
            rules_add_sources(search->rules, suspect->file.path, &sources);
        for (size_t s = 0; s < sources.count; s++)
            if (map_find(&ledger->suspects, sources.entries[s].key))
                strvec_add(&suspect->sources, sources.entries[s].key);
        strvec_sort_unique(&suspect->sources);
        map_free(&sources);
    }
}

/* No make can start without its first makefile. Unless another make writes that, it is the user's,
 * with what it is made from: config.status, say. */
static bool is_starting_point(const struct rule *rule)
{
    return rule->is_first && (rule->is_remade || !rule->does_something);
}

/* Under .SECONDARY, make would not miss a hidden source while its old object is there. */
static void try_objects(const struct search *search, const struct map *outputs)
{
    for (size_t i = 0; i < outputs->count; i++) {
        const char *const path = outputs->entries[i].key;
        const struct rule *const rule = map_get(&search->rules->files, path);
        bool goes = rule && rule->does_something && rule->prerequisites.count > 0;
        for (size_t p = 0; goes && p < rule->prerequisites.count; p++) {
            char *const source = resolver_locate(search->resolver, rule->prerequisites.items[p]);
            const struct suspect *const suspect = map_get(&search->ledger->suspects, source);
            goes = suspect && ledger_hides(suspect) && !digest_is_known(suspect->file.made) &&
                   language_of_file(source);
            free(source);
        }
        if (goes && is_untracked(search, path))
            try_file(search, path);
    }
}

/* Tries the files that make has recipes for. */
static void add_wanted(const struct search *search)
{
    const struct map *const files = &search->rules->files;
    struct map settings = {0}, outputs = {0};

    for (size_t i = 0; i < search->history->note_count; i++)
        if (search->history->notes[i].kind == ENTRY_OUTPUT)
            map_add(&outputs, search->history->notes[i].first);
    for (size_t i = 0; i < files->count; i++)
        if (is_starting_point(files->entries[i].value) &&
            is_old(search->session, files->entries[i].key))
            rules_add_sources(search->rules, files->entries[i].key, &settings);
    for (size_t i = 0; i < files->count; i++) {
        const char *const path = files->entries[i].key;
        const struct rule *const rule = files->entries[i].value;
        if (!(rule->does_something || rule->is_makefile) || map_find(&outputs, path) ||
            !is_carried(search, path))
            continue;
        if (rule->is_makefile)
            enter(search, path);
        if (rule->does_something && !is_starting_point(rule) && !map_find(&settings, path) &&
            !map_find(&search->unignored, path))
            try_file(search, path);
    }
    if (!search->session->in_place)
        try_objects(search, &outputs);
    note_sources(search);
    map_free(&settings);
    map_free(&outputs);
}

/* Returns the located path of the one file that a note is about, to free; or NULL. */
static char *path_looked_at(const struct search *search, const struct note *note)
{
    if (note->kind == ENTRY_ASKED)
        return mem_strdup(note->first);
    if (note->kind != ENTRY_LOOKED)
        return NULL;
    char *const spelt = history_looked_at(note);
    char *const located = resolver_locate(search->resolver, spelt);
    char *const path = path_clean("/", located);
    free(located);
    free(spelt);
    return path;
}

/* A dry run really remakes makefiles. A header that such a recipe opens may be one that it would
 * write, as kconfig's is. */
void suspects_add_foreseen(struct ledger *ledger, const struct history *history)
{
    const struct search search = suspects_begin(ledger, history, true);

    add_wanted(&search);
    for (size_t i = 0; i < history->note_count && search.tracked.count > 0; i++) {
        const struct note *const note = &history->notes[i];
        const bool is_recipes =
            note->kind == ENTRY_LOOKED && *note->first == LOOK_OPENED && !note->first[1];
        char *const path = is_recipes ? path_looked_at(&search, note) : NULL;
        const struct language *const language = path ? language_of_file(path) : NULL;
        if (language && language->kind == LANGUAGE_HEADER && is_carried(&search, path))
            try_file(&search, path);
        free(path);
    }
}

/* Each unit's scanner of dependencies opens the same headers. */
static bool is_repeated(const struct note *note, struct map *seen)
{
    if (note->kind != ENTRY_LOOKED || note->third)
        return false;
    char *const key = mem_format("%s %s", note->first, note->second);
    const bool is_new = map_add(seen, key);
    free(key);
    return !is_new;
}

static void add_wildcard_words(struct map *words, struct buf *text)
{
    struct strvec lines = {0}, own = {0};

    buf_remove_all(text, "\\\n");
    strvec_split(&lines, text->data, "\n");
    for (size_t i = 0; i < lines.count; i++)
        if (strchr(lines.items[i], '=') || strstr(lines.items[i], "wildcard"))
            strvec_split(&own, lines.items[i], " \t\r/(){},:;=");
    for (size_t i = 0; i < own.count; i++)
        map_add(words, own.items[i]);
    strvec_free(&lines);
    strvec_free(&own);
}

/* Returns the words that makefiles give to a $(wildcard) or to a variable. kbuild's hidden .cmd
 * files list every header in one. */
static struct map makefile_words(const struct rules *rules)
{
    struct map words = {0};

    for (size_t i = 0; i < rules->files.count; i++) {
        const char *const path = rules->files.entries[i].key;
        struct buf text = {0};
        if (((const struct rule *)rules->files.entries[i].value)->is_makefile &&
            *path_base(path) != '.' && buf_read_file(&text, path) && text.length > 0)
            add_wildcard_words(&words, &text);
        buf_free(&text);
    }
    return words;
}

/* `ifeq ($(wildcard gen/?.h),)` asks after all that it matches, if git tracks none of them. */
static void add_sole_matches(const struct search *search, const struct note *note,
                             struct map *asked)
{
    char *const pattern = inputs_glob(note->second, note->third);
    struct strvec paths = {0};
    bool are_carried = true;

    inputs_list(pattern, &paths);
    for (size_t i = 0; i < paths.count && are_carried; i++)
        are_carried = is_carried(search, paths.items[i]);
    for (size_t i = 0; i < paths.count && are_carried; i++)
        map_add(asked, paths.items[i]);
    strvec_free(&paths);
    free(pattern);
}

/* kbuild's fixdep opens every header too, but decides nothing. */
static bool is_heeded(struct search *search, const struct note *note)
{
    if (search->flow.reaches.count == 0)
        search->flow = dataflow_trace(search->history, SINKS_COMMANDS);
    return dataflow_heeds(&search->flow, note);
}

/* Weighs a recipe's reading of an untracked file. Outside git, that is any script or template. A
 * build that was configured beforehand reads many of its own, so those count only under $(shell).
 */
static void weigh_reading(struct search *search, const struct note *note, const char *path,
                          struct map *asked)
{
    if ((search->tracked.count == 0 && !inputs_is_option_cache(path)) || language_is_source(path) ||
        !is_heeded(search, note))
        return;
    if (map_find(&search->read, path)) {
        map_add(asked, path);
    } else if (search->request->build || note->first[1] == LOOK_DECIDES) {
        struct suspect *const suspect = ledger_enter(search->ledger, path);
        suspect->may_be_cache = suspect->is_listed = true;
    }
}

/* Adds the untracked files that the build went by to used. Those of which it asked whether they are
 * there, or are the same as another, also go into asked. */
static void gather_looks(struct search *search, struct map *used, struct map *asked)
{
    const struct history *const history = search->history;
    struct map tested = {0}, seen = {0};
    /* Outside git every source is untracked, and kbuild's $(wildcard) asks after most. There it
     * counts only for a file that a makefile names. */
    const bool is_in_git = search->tracked.count > 0;
    struct map named = is_in_git ? (struct map){0} : makefile_words(search->rules);

    for (size_t i = 0; i < history->note_count; i++) {
        const struct note *const note = &history->notes[i];
        char *const path = is_repeated(note, &seen) ? NULL : path_looked_at(search, note);
        const bool is_look = note->kind == ENTRY_LOOKED;
        if (is_in_git && is_look && *note->first == LOOK_MATCHED && strpbrk(note->third, "*?["))
            add_sole_matches(search, note, asked);
        /* What the build first read and then wrote over, as kconfig does .config, is carried too.
         */
        const bool is_opening = is_look && !search->request->is_clean &&
                                (*note->first == LOOK_OPENED || *note->first == LOOK_INCLUDED);
        if (path && (is_opening || is_old(history->session, path)) && is_untracked(search, path) &&
            depfile_judge(path) != DEPFILE_YES) {
            map_add(used, path);
            if (!is_look || *note->first == LOOK_COMPARED || *note->first == LOOK_EXTENDED ||
                (*note->first == LOOK_MATCHED && !map_find(&search->unignored, path) &&
                 (is_in_git || map_find(&named, path_base(path)))))
                map_add(asked, path);
            else if (*note->first == LOOK_TESTED)
                map_add(&tested, path);
            else if (*note->first == LOOK_OPENED)
                map_add(&search->opened, path);
            /* Meson only asks whether its cache is there. So does Ninja, but for no option. */
            if (is_look && (*note->first == LOOK_OPENED ||
                            (inputs_is_option_cache(path) && *note->first != LOOK_WEIGHED &&
                             *note->first != LOOK_DATED)))
                weigh_reading(search, note, path, asked);
        }
        free(path);
    }
    /* A scanner of dependencies also asks after headers, but goes on to read them. */
    for (size_t i = 0; i < tested.count; i++)
        if (map_find(&search->read, tested.entries[i].key) &&
            !map_find(&search->opened, tested.entries[i].key))
            map_add(asked, tested.entries[i].key);
    map_free(&tested);
    map_free(&seen);
    map_free(&named);
}

/* Returns whether there was one that had not been tried. */
static bool try_prebuilt(struct search *search, const struct history *history,
                         const struct inventory *inventory)
{
    bool found = false;

    for (size_t i = 0; i < history->graph.prebuilt.count; i++) {
        const char *const path = history->graph.prebuilt.entries[i].key;
        if (!session_holds(history->session, path) || !is_old(history->session, path) ||
            !inventory_unread_source(inventory, history->session, &search->read, path))
            continue;
        found |= !enter(search, path)->is_tried;
        try_file(search, path);
    }
    return found;
}

static void try_makefiles(const struct search *search)
{
    for (size_t i = 0; i < search->rules->files.count; i++) {
        const struct map_entry *const entry = &search->rules->files.entries[i];
        const struct rule *const rule = entry->value;
        if (rule->is_makefile && !rule->is_first && is_carried(search, entry->key))
            try_file(search, entry->key);
    }
}

static bool holds_any(const struct map *paths, const char *folder)
{
    for (size_t i = 0; i < paths->count; i++)
        if (path_below(folder, paths->entries[i].key))
            return true;
    return false;
}

/* A checkout would have to be fetched again, and is the same for every board. */
static void try_folder(const struct search *search, const struct map *used, const char *folder)
{
    if (!fs_is_folder(folder) || fs_holds(folder, ".git") || holds_any(&search->tracked, folder) ||
        holds_any(&search->unignored, folder))
        return;
    for (size_t i = 0; i < used->count; i++) {
        const char *const path = used->entries[i].key, *const below = path_below(folder, path);
        const struct suspect *const known = map_get(&search->ledger->suspects, path);
        if (!below || !is_old(search->session, path) || (known && known->is_tried))
            continue;
        try_file(search, path);
        for (const char *slash = below; slash; slash = strchr(slash + 1, '/'))
            ledger_enter(search->ledger, path)->depth++;
    }
}

/* Outside git, a stamp cannot be told from a source unless it is empty. Nobody reads one. */
static bool may_be_stamp(const struct search *search, const char *path)
{
    enum { MOST_BYTES = 256 };
    struct stat status;

    return stat(path, &status) == 0 && !map_find(&search->opened, path) &&
           !map_find(&search->read, path) &&
           status.st_size <= (search->tracked.count > 0 ? MOST_BYTES : 0);
}

/* Tells whether a note is of a test for a path, by which a script may skip some work. kbuild's
 * $(wildcard) asks after thousands, so that counts only for a name that a makefile spells out. */
static bool is_guard(const struct search *search, const struct note *note, const struct map *named)
{
    if (note->kind != ENTRY_LOOKED || search->tracked.count == 0)
        return note->kind == ENTRY_ASKED;
    return *note->first == LOOK_MATCHED
               ? map_find(named, path_base(note->third)) != NULL
               : *note->first == LOOK_MEASURED || (*note->first == LOOK_TESTED && note->line == 0);
}

/* What a shell does only once may have written a file that units read, and that is yet untried. */
static void try_guards(const struct search *search, const struct map *used)
{
    const struct history *const history = search->history;
    const bool is_in_git = search->tracked.count > 0;
    struct map untried = {0}, seen = {0};
    struct map projects = {0}; /* a folder that holds one of these is more than a recipe's work */

    for (size_t i = 0; i < search->rules->files.count; i++)
        if (((const struct rule *)search->rules->files.entries[i].value)->is_first)
            map_add(&projects, search->rules->files.entries[i].key);
    for (size_t i = 0; i < used->count; i++) {
        const char *const path = used->entries[i].key;
        const struct suspect *const known = map_get(&search->ledger->suspects, path);
        if (map_find(&search->read, path) && is_old(search->session, path) &&
            !(known && known->is_tried))
            map_add(!is_in_git && language_is_source(path) ? &projects : &untried, path);
    }
    /* Outside git, so is one that the build writes to: configure tests the folders that it fills.
     */
    for (size_t i = 0; i < history->note_count && !is_in_git && untried.count > 0; i++)
        if (history_written(&history->notes[i]))
            map_add(&projects, history_written(&history->notes[i]));
    struct map named = untried.count > 0 ? makefile_words(search->rules) : (struct map){0};
    for (size_t i = 0; i < history->note_count && untried.count > 0; i++) {
        const struct note *const note = &history->notes[i];
        char *const path = is_guard(search, note, &named) ? path_looked_at(search, note) : NULL;
        if (path && map_add(&seen, path) && session_holds(search->session, path) &&
            fs_is_folder(path) && holds_any(&untried, path) && !holds_any(&projects, path))
            try_folder(search, used, path);
        if (path && (note->kind == ENTRY_ASKED || *note->first != LOOK_TESTED) &&
            map_find(used, path) && may_be_stamp(search, path))
            try_file(search, path);
        free(path);
    }
    map_free(&named);
    map_free(&projects);
    map_free(&seen);
    map_free(&untried);
}

void suspects_add_all(struct search *search, const struct inventory *inventory,
                      const struct request *request)
{
    const struct history *const history = search->history;
    const struct session *const session = history->session;
    const bool is_in_git = search->tracked.count > 0;
    struct map used = {0}, asked = {0};

    search->request = request;
    for (size_t i = 0; i < search->read.count; i++)
        if (is_carried(search, search->read.entries[i].key))
            map_add(&used, search->read.entries[i].key);
    for (size_t i = 0; i < history->graph.prebuilt.count; i++)
        if (is_carried(search, history->graph.prebuilt.entries[i].key))
            map_add(&used, history->graph.prebuilt.entries[i].key);
    gather_looks(search, &used, &asked);
    for (size_t i = 0; i < used.count && is_in_git; i++)
        ledger_enter(search->ledger, used.entries[i].key)->is_listed = true;
    const bool lacks_units = !session->in_place && try_prebuilt(search, history, inventory);
    const bool is_kept_away =
        lacks_units || inventory_unreached(inventory, history, session->roots[0]);
    if (lacks_units)
        try_makefiles(search);
    for (size_t i = 0; i < asked.count && !session->in_place; i++) {
        const char *const path = asked.entries[i].key;
        const struct rule *const rule = map_get(&search->rules->files, path);
        if ((is_in_git || !language_is_source(path)) && !(rule && rule->is_first) &&
            (is_kept_away || map_find(&search->read, path) ||
             (is_in_git && map_find(&history->graph.taken, path) && !(rule && rule->has_recipe))))
            try_file(search, path);
    }
    add_wanted(search);
    for (size_t i = 0; i < search->rules->files.count && !session->in_place; i++)
        if (((const struct rule *)search->rules->files.entries[i].value)->fills &&
            !rules_is_forced(search->rules->files.entries[i].value))
            try_folder(search, &used, search->rules->files.entries[i].key);
    if (!session->in_place)
        try_guards(search, &used);
    map_free(&used);
    map_free(&asked);
}
