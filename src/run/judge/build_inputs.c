#include "run/judge/build_inputs.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/resolver.h"
#include "base/text.h"
#include "inject/journal/unprefix.h"
#include "inject/probe/probe.h"
#include "lang/cc/language.h"
#include "record/depfile.h"
#include "record/inputs.h"
#include "run/judge/dataflow.h"

#include <stdlib.h>
#include <string.h>

static const char glob_marks[] = "*?[\\";

struct gathering {
    struct build_inputs *inputs;
    const struct session *session;
    const struct rules *rules;
    struct dataflow flow;
    struct resolver resolver;
    struct map written, heeded;  /* the sandbox's paths; make or a unit read the second kind */
    struct map compiled, opened; /* likewise: what compilers read, and what was read with a say */
    struct map filled;           /* those of the written that were more than touched */
};

static bool has_say(const struct gathering *gathering, const char *path)
{
    return dataflow_from_file(&gathering->flow, path, 0) != NULL;
}

static char *users_path(const struct session *session, const char *path)
{
    char *const copy = mem_strdup(path);

    unprefix_text(session, copy);
    return copy;
}

/* Returns a new entry, which takes path; NULL if there is one already. */
static struct seen *enter(struct build_inputs *inputs, enum look look, char *path)
{
    char *const key = mem_format("%c%s", look, path);
    struct map_entry *const entry = map_enter(&inputs->seen, key);

    free(key);
    if (entry->value) {
        free(path);
        return NULL;
    }
    struct seen *const seen = entry->value = mem_alloc(1, sizeof *seen);
    *seen = (struct seen){.look = look, .path = path, .resolved = path};
    return seen;
}

static bool is_builds_work(const struct gathering *gathering, const char *path)
{
    struct stat status;

    return map_find(&gathering->written, path) ||
           (lstat(path, &status) == 0 && session_wrote(gathering->session, &status));
}

/* Python reads dir/__pycache__/name.TAG.pyc for as long as dir/name.py is unchanged. */
static char *cached_module(const char *path)
{
    const char *const cache = strstr(path, "/__pycache__/"), *const name = path_base(path);

    return cache ? mem_format("%.*s/%.*s.py", (int)(cache - path), path, (int)strcspn(name, "."),
                              name)
                 : NULL;
}

static void add_path(struct gathering *gathering, enum look look, const char *asked)
{
    char *const module = cached_module(asked);
    const char *const spelt = module ? module : asked;
    struct seen *const seen =
        inputs_is_tools_note(spelt)
            ? NULL
            : enter(gathering->inputs, look, users_path(gathering->session, spelt));

    if (seen) {
        const char *const resolved = resolver_follow(&gathering->resolver, spelt);
        const struct rule *const rule = map_get(&gathering->rules->files, resolved);
        seen->is_template = rule && rule->is_template;
        seen->resolved = users_path(gathering->session, resolved);
        seen->is_touched = is_builds_work(gathering, resolved);
        if (look == LOOK_OPENED || look == LOOK_INCLUDED)
            map_add(&gathering->opened, resolved);
        if (map_find(&gathering->heeded, resolved) || inputs_is_option_cache(resolved))
            digest_file(resolved, &seen->digest);
    }
    free(module);
}

static void add_listing(struct gathering *gathering, enum look look, const char *folder,
                        const char *pattern)
{
    char *const glob = inputs_glob(folder, pattern);
    /* Of git's own folders, only the tags can change a command: git describe lists them. */
    const bool is_gits = strstr(glob, "/.git/") && !strstr(glob, "/refs/tags");
    struct seen *const seen =
        is_gits ? NULL : enter(gathering->inputs, look, users_path(gathering->session, glob));
    struct strvec paths = {0};

    if (seen)
        inputs_list(glob, &paths);
    /* Most folders that are listed have gained no name, and looking at each entry is slow. */
    const bool is_as_before =
        seen && text_is(pattern, "*") && folder && !is_builds_work(gathering, folder);
    for (size_t i = 0; i < paths.count; i++)
        if (is_as_before ? map_find(&gathering->written, paths.items[i]) != NULL
                         : is_builds_work(gathering, paths.items[i]))
            strvec_adopt(&seen->made, users_path(gathering->session, paths.items[i]));
    strvec_free(&paths);
    free(glob);
}

/* What a line adds to a file has a say only if the file has. */
static void add_look(struct gathering *gathering, const struct note *note)
{
    const enum look look = (enum look) * note->first;

    if (look == LOOK_EXTENDED
            ? !has_say(gathering, resolver_follow(&gathering->resolver, note->second))
            : !dataflow_heeds(&gathering->flow, note))
        return;
    if (look == LOOK_MATCHED && strpbrk(note->third, glob_marks)) {
        add_listing(gathering, LOOK_LISTED, note->second, note->third);
    } else if (look == LOOK_MATCHED) {
        char *const path = path_join(note->second ? note->second : "/", note->third);
        add_path(gathering, LOOK_TESTED, path);
        free(path);
    } else if (look == LOOK_LISTED || look == LOOK_SEARCHED) {
        const char *const folder = resolver_follow(&gathering->resolver, note->second);
        /* make asks in the same way after a missing folder, a target and a file to include. */
        if (fs_is_folder(folder) || !(map_find(&gathering->written, folder) ||
                                      map_find(&gathering->opened, folder) || fs_exists(folder)))
            add_listing(gathering, look, folder, "*");
    } else {
        add_path(gathering, look, note->second);
    }
}

static void add_writing(struct gathering *gathering, const struct note *note)
{
    const char *const path = history_written(note);

    if (path && map_add(&gathering->written, path) && !inputs_is_tools_note(path) &&
        !path_below(gathering->session->temporary, path))
        strvec_adopt(&gathering->inputs->written, users_path(gathering->session, path));
    if (note->kind == ENTRY_STEERED && has_say(gathering, note->first))
        map_add(&gathering->heeded, note->first);
}

/* A file that the build has renamed, linked, touched or given another mode passes for its own work,
 * but what is in it is the user's. A unit's own lookups see through a link. */
static void add_handled(struct gathering *gathering, const struct note *note)
{
    const bool is_used =
        note->kind == ENTRY_MOVED || note->kind == ENTRY_STEERED ||
        (note->kind == ENTRY_LINKED && !map_find(&gathering->compiled, note->second)) ||
        (note->kind == ENTRY_READ && dataflow_heeds(&gathering->flow, note));
    struct stat status;

    if ((note->kind == ENTRY_READ || note->kind == ENTRY_STEERED) && !note->product &&
        !map_find(&gathering->written, note->first))
        build_inputs_doubt(gathering->inputs, gathering->session, note->first);
    if (is_used && !note->product && has_say(gathering, note->first) &&
        !map_find(&gathering->filled, note->first) &&
        (map_find(&gathering->written, note->first) || stat(note->first, &status) != 0 ||
         fs_nanoseconds(status.st_mtim) < gathering->session->start))
        add_path(gathering, LOOK_EXTENDED, note->first);
}

/* Nothing read the prerequisites of a file that make left alone, but after an edit to one,
 * something will. A stamp that lint leaves, or a tags file, is made from every source and leads
 * nowhere. */
static void add_prerequisites(struct gathering *gathering, const char *target,
                              const struct rule *rule)
{
    const char *const made = resolver_follow(&gathering->resolver, target);

    if (rule->has_recipe && !map_find(&gathering->written, made) && !language_is_object(made))
        strvec_adopt(&gathering->inputs->targets, users_path(gathering->session, made));
    if (!rule->has_recipe || is_builds_work(gathering, made) || !fs_exists(made) ||
        fs_is_folder(made) || depfile_judge(made) == DEPFILE_YES)
        return;
    const bool is_read = map_find(&gathering->compiled, made) || map_find(&gathering->opened, made);
    for (size_t i = 0; i < rule->prerequisites.count; i++) {
        const char *const from = rule->prerequisites.items[i];
        if (is_read || !map_find(&gathering->compiled, resolver_follow(&gathering->resolver, from)))
            add_path(gathering, LOOK_COMPARED, from);
    }
}

static void add_units(const struct product *product, struct map *seen, struct map *ids,
                      struct map *paths)
{
    char key[24];

    snprintf(key, sizeof key, "%p", (const void *)product);
    if (!map_add(seen, key))
        return;
    map_add(paths, product->path);
    for (size_t i = 0; i < product->units.count; i++)
        map_add(ids, product->units.items[i]);
    for (size_t i = 0; i < product->input_count; i++)
        add_units(product->inputs[i], seen, ids, paths);
}

/* A compile whose failure would have sent the build another way steers it, even if it is a unit. */
static bool is_heeded(const struct candidate *candidate)
{
    return !candidate->unit ||
           (candidate->captured.evidence & (SIGN_SHELL | SIGN_TESTED | SIGN_SCRIPT_TESTS));
}

static void mark_lookups(const struct unit *unit, bool *marks)
{
    for (size_t s = 0; s < unit->span_count; s++)
        for (uint32_t i = 0; i < unit->spans[s].count; i++)
            marks[unit->spans[s].first + i] = true;
}

/* Adds what compilers read or missed for a probe, or for a host tool or object that has a say. */
static void add_sources(struct gathering *gathering, const struct history *history)
{
    const struct tables *const tables = &history->tables;
    bool *const steers = mem_alloc(tables->lookup_count, sizeof *steers);
    struct map seen = {0}, ids = {0};

    for (size_t i = 0; i < history->graph.count; i++)
        if (has_say(gathering, history->graph.products[i]->path))
            add_units(history->graph.products[i], &seen, &ids, &gathering->inputs->steering);
    for (size_t i = 0; i < history->candidates.count; i++) {
        const struct map_entry *const entry = &history->candidates.entries[i];
        const struct candidate *const candidate = entry->value;
        if (is_heeded(candidate) || map_find(&ids, entry->key))
            mark_lookups(&candidate->captured.unit, steers);
    }
    for (size_t i = 0; i < tables->lookup_count; i++) {
        const struct lookup *const lookup = &tables->lookups[i];
        const struct file *const file =
            lookup->kind == LOOKUP_READ ? &tables->files[lookup->file] : NULL;
        if (steers[i] && lookup->place && (file ? !file->kept : lookup->kind == LOOKUP_ABSENT))
            add_path(gathering, LOOK_OPENED, lookup->place);
        else if (steers[i] && file && !map_find(&gathering->written, lookup->resolved))
            build_inputs_doubt(gathering->inputs, gathering->session, lookup->resolved);
    }
    map_free(&seen);
    map_free(&ids);
    free(steers);
}

/* No note tells of a symbolic link, so these are the new ones by which a file was reached. */
static void add_links(struct gathering *gathering, const struct tables *tables)
{
    const struct map *const links = &gathering->resolver.links;

    for (size_t i = 0; i < tables->lookup_count; i++)
        if (session_holds(gathering->session, tables->lookups[i].resolved) &&
            !text_is(tables->lookups[i].place, tables->lookups[i].resolved))
            resolver_follow(&gathering->resolver, tables->lookups[i].place);
    for (size_t i = 0; i < links->count; i++)
        if (is_builds_work(gathering, links->entries[i].key))
            strvec_adopt(&gathering->inputs->written,
                         users_path(gathering->session, links->entries[i].key));
}

void build_inputs_gather(struct build_inputs *inputs, const struct history *history)
{
    struct gathering gathering = {inputs, history->session, &history->rules,
                                  .flow = dataflow_trace(history, SINKS_COMMANDS),
                                  .filled = history_filled(history)};

    inputs->start = history->session->in_place ? 0 : history->session->start;
    for (size_t i = 0; i < history->note_count; i++)
        add_writing(&gathering, &history->notes[i]);
    for (size_t i = 0; i < history->file_count; i++) {
        map_add(&gathering.compiled, resolver_follow(&gathering.resolver, history->files[i].path));
        if (history->files[i].kept)
            map_add(&gathering.heeded, history->files[i].path);
    }
    for (size_t i = 0; i < history->note_count; i++)
        if (history->notes[i].kind == ENTRY_LOOKED)
            add_look(&gathering, &history->notes[i]);
        else
            add_handled(&gathering, &history->notes[i]);
    add_sources(&gathering, history);
    for (size_t i = 0; i < history->rules.files.count; i++)
        add_prerequisites(&gathering, history->rules.files.entries[i].key,
                          history->rules.files.entries[i].value);
    add_links(&gathering, &history->tables);
    inputs->patterns = map_sorted_keys(&history->rules.patterns);
    dataflow_free(&gathering.flow);
    resolver_free(&gathering.resolver);
    map_free(&gathering.written);
    map_free(&gathering.heeded);
    map_free(&gathering.compiled);
    map_free(&gathering.opened);
    map_free(&gathering.filled);
}

void build_inputs_doubt(struct build_inputs *inputs, const struct session *session,
                        const char *path)
{
    struct stat status;

    if (session_holds(session, path) && !session_allows(session, path) &&
        !path_below(session->temporary, path) && stat(path, &status) == 0 &&
        session_wrote(session, &status))
        map_adopt(&inputs->unexplained, users_path(session, path));
}

void build_inputs_add_file(struct build_inputs *inputs, const char *path)
{
    enter(inputs, LOOK_OPENED, path_locate(path));
}
