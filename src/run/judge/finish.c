/* These deeds make artifacts:
 *
 *     a linker's, an assembler's or their kin's, unless it was a probe
 *     a recipe line's that read compiled code, as to sign an image
 *     a recipe line's whose output nothing reads, such as a device tree
 *
 * A file that goes into one counts by its contents, whoever made it. Compiled code is the
 * exception, since its units stand for it; and where contents are gone, their maker's deed counts
 * instead. All that those makers read of the user's is watched, since a change there calls for a
 * new run. */
#include "run/judge/finish.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "inject/journal/unprefix.h"
#include "inject/wire/look.h"
#include "lang/cc/language.h"
#include "record/inputs.h"
#include "run/judge/assemble.h"
#include "run/judge/contents.h"
#include "run/judge/deeds.h"
#include "run/judge/needs.h"
#include "run/judge/watched.h"

#include <stdlib.h>
#include <string.h>

/* An artifact while it is put together. Its paths are those that the build saw. */
struct draft {
    struct artifact artifact;
    struct map deeds;       /* by address */
    struct map ingredients; /* from the user's path to a digest */
    struct map outputs, uses;
    struct map commands;
    bool steers; /* a unit or a command may depend on it, as on a blob that becomes a header */
};

struct finisher {
    const struct history *history;
    const struct session *session;
    struct build_inputs *inputs;
    struct config *config;
    struct deeds deeds;
    struct watched watched;
    struct contents contents;
    struct map drafts;   /* by kind and name */
    struct map scripts;  /* from the output of a preprocessed script to its candidate */
    struct map objects;  /* of the units */
    struct map targets;  /* likewise */
    struct map sources;  /* likewise */
    struct map followed; /* the deeds whose looks are watched, by address */
    struct map
        stand_ins; /* from a line's deed, by address, to the name that stands for its files */
};

static void add_deed(struct finisher *finisher, const struct deed *deed, const char *output);

static bool add_address(struct map *set, const void *address)
{
    char key[24];

    snprintf(key, sizeof key, "%p", address);
    return map_add(set, key);
}

static bool is_temporary(const struct finisher *finisher, const char *path)
{
    return strstr(path, finisher->session->temporary) != NULL;
}

/* Tells whether a path is in the project, and whatever is there was there before the build. */
static bool is_users(const struct finisher *finisher, const char *path)
{
    struct stat status;

    return session_holds(finisher->session, path) && !is_temporary(finisher, path) &&
           (stat(path, &status) != 0 || !session_wrote(finisher->session, &status));
}

static struct draft *draft_of(struct finisher *finisher, enum artifact_kind kind, const char *path)
{
    char *const name = is_temporary(finisher, path)
                           ? mem_strdup("a temporary file")
                           : assemble_name(finisher->session, finisher->config, path);
    struct map_entry *const entry =
        map_enter(&finisher->drafts, mem_format("%d%s", (int)kind, name));

    if (!entry->value)
        *(struct draft *)(entry->value = mem_alloc(1, sizeof(struct draft))) = (struct draft){
            .artifact = {.kind = kind, .name = name},
            .steers = kind != ARTIFACT_WRITTEN && map_find(&finisher->inputs->steering, path)};
    return entry->value;
}

static void add_ingredient(const struct finisher *finisher, struct draft *draft, const char *path,
                           struct digest digest)
{
    char *const name =
        is_temporary(finisher, path) ? mem_strdup("a temporary file") : mem_strdup(path);

    unprefix_text(finisher->session, name);
    struct map_entry *const entry = map_enter(&draft->ingredients, name);
    if (!entry->value || is_temporary(finisher, path))
        digest_sum(map_value(entry, sizeof digest), digest);
    free(name);
}

static void add_looks(struct finisher *finisher, struct draft *draft, const struct deed *deed);

static bool has_own_draft(const struct finisher *finisher, const struct deed *maker,
                          const char *path)
{
    return maker->is_tool || text_is(path, maker->target) || is_temporary(finisher, path) ||
           map_find(&finisher->scripts, path);
}

/* A line may write hundreds of files besides its target. Those that stay are one artifact, named
 * after the first, and those that are gone another. */
static void add_maker(struct finisher *finisher, const struct deed *maker, const char *path)
{
    const bool stays = fs_exists(path);
    char key[32];

    if (has_own_draft(finisher, maker, path)) {
        add_deed(finisher, maker, path);
        return;
    }
    snprintf(key, sizeof key, "%p%d", (const void *)maker, stays);
    const char *name = map_get(&finisher->stand_ins, key);
    if (!name) {
        name = map_find(&finisher->deeds.makers, path)->key;
        for (size_t i = 0; i < maker->wrote.count; i++) {
            const char *const other = maker->wrote.entries[i].key;
            if (strcmp(other, name) < 0 && !has_own_draft(finisher, maker, other) &&
                fs_exists(other) == stays)
                name = other;
        }
        map_enter(&finisher->stand_ins, key)->value = (void *)name;
    }
    map_add(&draft_of(finisher, ARTIFACT_WRITTEN, name)->outputs, path);
    add_deed(finisher, maker, name);
}

/* Watches what a file was made from. The scripts on the way are the draft's. With is_digested, some
 * contents stand for the file already, and its makers need not count. */
static void follow(struct finisher *finisher, struct draft *draft, const char *path,
                   bool is_digested)
{
    const struct makers *const makers = map_get(&finisher->deeds.makers, path);
    const struct candidate *const script = map_get(&finisher->scripts, path);

    if (!map_add(&draft->uses, path))
        return;
    if (script)
        strvec_adopt(&draft->artifact.scripts,
                     assemble_name(finisher->session, finisher->config, path));
    for (size_t i = 0; makers && i < makers->count; i++) {
        const struct deed *const maker = makers->items[i];
        if (script || !is_digested)
            add_maker(finisher, maker, path);
        else if (add_address(&finisher->followed, maker))
            add_looks(finisher, NULL, maker);
        for (size_t t = 0; t < maker->took.count && !maker->is_tool && !maker->has_code; t++)
            follow(finisher, draft, maker->took.entries[t].key, true);
    }
}

static void add_file(struct finisher *finisher, struct draft *draft, const char *spelt,
                     enum need_kind kind)
{
    const char *const path = watched_resolve(&finisher->watched, spelt);
    const struct makers *const makers = map_get(&finisher->deeds.makers, path);
    const bool has_own_say = map_find(&finisher->deeds.with_code, path) ||
                             map_find(&finisher->scripts, path) ||
                             (makers && makers->items[makers->count - 1]->is_tool);
    struct digest digest = !draft || has_own_say || kind == NEED_ABSENT
                               ? (struct digest){0}
                               : contents_digest(&finisher->contents, path, kind);

    /* A recipe may run the file, or pack it with its mode. */
    if (digest_is_known(digest) && draft->artifact.kind == ARTIFACT_WRITTEN &&
        watched_is_program(path))
        digest_sum(&digest, digest_bytes("x", 1));
    if (digest_is_known(digest))
        add_ingredient(finisher, draft, path, digest);
    if (draft && (makers || has_own_say))
        follow(finisher, draft, path, digest_is_known(digest));
    if (makers || has_own_say)
        return;
    watched_add_file(&finisher->watched, spelt, path);
    build_inputs_doubt(finisher->inputs, finisher->session, path);
    if (draft && draft->steers && is_users(finisher, path))
        build_inputs_add_file(finisher->inputs, path + strlen(finisher->session->prefix));
}

/* What a script's preprocessor read counts by its tokens. */
static bool is_read_for_script(const struct finisher *finisher, const struct deed *deed,
                               const char *spelt)
{
    const struct tables *const tables = &finisher->history->tables;
    char *const path = path_clean("/", spelt);
    bool is_read = false;

    for (size_t i = 0; i < finisher->scripts.count; i++) {
        const struct candidate *const script = finisher->scripts.entries[i].value;
        const struct unit *const unit = &script->captured.unit;
        for (size_t r = 0; script->line == deed->line && r < unit->read_count; r++)
            is_read |= text_is(tables->files[unit->reads[r]].path, path);
    }
    free(path);
    return is_read;
}

/* draft is NULL if they are only to be watched. A driver's looks are the record's own inputs. */
static void add_looks(struct finisher *finisher, struct draft *draft, const struct deed *deed)
{
    for (size_t i = 0; i < deed->look_count; i++) {
        const struct note *const note = deed->looks[i];
        const enum look look = (enum look)note->first[0];
        char *const path = history_looked_at(note);
        const char *const resolved = watched_resolve(&finisher->watched, path);
        if (note->first[1] != LOOK_DECIDES && session_holds(finisher->session, resolved) &&
            !is_temporary(finisher, resolved) && !strstr(resolved, "/.git/") &&
            !is_read_for_script(finisher, deed, path)) {
            const struct digest names =
                look == LOOK_LISTED ? watched_add_folder(&finisher->watched, resolved)
                : look == LOOK_MATCHED
                    ? watched_add_listing(&finisher->watched, note->second, note->third)
                    : (struct digest){0};
            if (digest_is_known(names) && draft)
                add_ingredient(finisher, draft, look == LOOK_LISTED ? resolved : path, names);
            else if (!digest_is_known(names) && look != LOOK_FOLLOWED)
                add_file(finisher, draft, path, NEED_BYTES);
        }
        free(path);
    }
}

/* The name of a tool's output may be one that changes with each run. That of an object says nothing
 * of its source. */
static void add_command(const struct finisher *finisher, struct draft *draft,
                        const struct deed *deed)
{
    struct buf text = {0};

    buf_format(&text, "%s\n", deed->directory);
    for (size_t i = 0; i < deed->words.count; i++) {
        const char *const word = deed->words.items[i];
        char *const path = path_clean(deed->directory, word);
        const bool is_passing =
            deed->is_tool && (is_temporary(finisher, word) || text_is(path, deed->target));
        const struct candidate *const compiled = map_get(&finisher->objects, path);
        buf_format(&text, "%s%s\n", is_passing ? "" : word,
                   compiled && !is_passing ? compiled->captured.unit.source : "");
        if (deed->is_tool && i > 0 && !is_passing && !map_find(&finisher->deeds.with_code, path) &&
            !map_find(&finisher->sources, path))
            strvec_add(&draft->artifact.options, word);
        free(path);
    }
    unprefix_text(finisher->session, text.data);
    if (map_add(&draft->commands, text.data))
        digest_sum(&draft->artifact.command, digest_bytes(text.data, strlen(text.data)));
    buf_free(&text);
}

/* A source that the command compiles counts by its tokens. Any other tool takes it for data. */
static void add_needs(struct finisher *finisher, struct draft *draft, const struct needs *needs,
                      bool compiles)
{
    for (size_t i = 0; i < needs->files.count; i++) {
        char *const located = path_locate(needs->files.entries[i].key);
        if (!compiles || !map_find(&finisher->sources, located))
            add_file(finisher, draft, needs->files.entries[i].key,
                     *(enum need_kind *)needs->files.entries[i].value);
        free(located);
    }
}

/* Of the files that a driver adds to a link, only the project's can be in a patch. */
static void add_driver_needs(struct finisher *finisher, struct draft *draft,
                             const struct deed *deed)
{
    struct needs needs = {.directory = deed->directory};

    needs_of_tool(&needs, &deed->linker, ARTIFACT_LINKED);
    for (size_t i = 0; i < needs.files.count; i++) {
        const struct map_entry *const file = &needs.files.entries[i];
        if (session_holds(finisher->session, watched_resolve(&finisher->watched, file->key)))
            add_file(finisher, draft, file->key, *(enum need_kind *)file->value);
    }
    needs_free(&needs);
}

/* Adds a deed's command, and what it was seen to read. */
static void add_doings(struct finisher *finisher, struct draft *draft, const struct deed *deed)
{
    add_command(finisher, draft, deed);
    add_looks(finisher, draft, deed);
    for (size_t i = 0; i < deed->took.count; i++) {
        const char *const path = deed->took.entries[i].key;
        if (deed->is_tool && map_find(&finisher->deeds.makers, path))
            add_file(finisher, draft, path, NEED_ABSENT);
        else if (!deed->is_tool || fs_exists(path)) /* a tool's word may be no file's name */
            add_file(finisher, draft, path, NEED_BYTES);
    }
    if (deed->feeder)
        add_doings(finisher, draft, deed->feeder);
}

static void add_deed(struct finisher *finisher, const struct deed *deed, const char *output)
{
    const bool assembles = deed->is_tool && deed->kind == PRODUCT_OBJECT;
    const enum artifact_kind kind = !deed->is_tool ? ARTIFACT_WRITTEN
                                    : assembles    ? ARTIFACT_ASSEMBLED
                                    : deed->kind == PRODUCT_PROGRAM || deed->kind == PRODUCT_PARTIAL
                                        ? ARTIFACT_LINKED
                                        : ARTIFACT_CONVERTED;
    struct draft *const draft = draft_of(finisher, kind, output);
    struct needs needs = {.directory = deed->directory};

    map_add(&draft->outputs, output);
    if (!add_address(&draft->deeds, deed))
        return;
    if (deed->is_tool)
        needs_of_tool(&needs, &deed->words, kind);
    add_needs(finisher, draft, &needs, deed->compiles);
    add_driver_needs(finisher, draft, deed);
    add_doings(finisher, draft, deed);
    needs_free(&needs);
}

/* Tells whether a file that a line wrote could be what the build is for. */
static bool is_result(const struct finisher *finisher, const struct deed *deed, const char *path)
{
    struct stat status;

    return *path_base(path) != '.' && !inputs_is_tools_note(path) &&
           !strstr(path, "/CMakeFiles/") && !strstr(path, "/meson-") &&
           !is_temporary(finisher, path) && !map_find(&finisher->deeds.steering, path) &&
           (deed->has_code || !map_find(&finisher->deeds.taken, path)) &&
           stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

/* What else a compile's line or a configure step leaves behind is notes for the next build. */
static void add_line(struct finisher *finisher, const struct deed *deed)
{
    struct strvec results = {0};
    bool is_for_more = map_find(&finisher->objects, deed->target) != NULL;

    for (size_t i = 0; i < deed->wrote.count; i++) {
        const struct map_entry *const file = &deed->wrote.entries[i];
        is_for_more |= !deed->has_code && (map_find(&finisher->deeds.steering, file->key) ||
                                           text_ends(file->key, ".ninja"));
        if (file->value && is_result(finisher, deed, file->key))
            strvec_add(&results, file->key);
    }
    strvec_sort_unique(&results);
    const bool has_target = strvec_has(&results, deed->target);
    if (has_target || (results.count > 0 && !is_for_more)) {
        const char *const name = has_target ? deed->target : *results.items;
        add_deed(finisher, deed, name);
        for (size_t i = 0; i < results.count && !is_for_more; i++)
            map_add(&draft_of(finisher, ARTIFACT_WRITTEN, name)->outputs, results.items[i]);
    }
    strvec_free(&results);
}

static void add_tool(struct finisher *finisher, const struct deed *deed)
{
    for (size_t i = 0; i < deed->wrote.count; i++) {
        const struct map_entry *const file = &deed->wrote.entries[i];
        if (file->value && (deed->is_wanted || deed->has_code ||
                            (!is_temporary(finisher, file->key) && fs_exists(file->key))))
            add_deed(finisher, deed, file->key);
    }
}

/* Adds the project's files that a compiler read, and not as text: its specs, say, or its wrapper.
 */
static void add_settings(const struct finisher *finisher, const struct unit *unit,
                         struct needs *needs)
{
    const struct tables *const tables = &finisher->history->tables;

    for (size_t s = 0; s < unit->span_count; s++) {
        for (uint32_t i = 0; i < unit->spans[s].count; i++) {
            const struct lookup *const lookup = &tables->lookups[unit->spans[s].first + i];
            bool is_setting = lookup->kind >= LOOKUP_READ && !language_of_file(lookup->name) &&
                              session_holds(finisher->session, lookup->resolved);
            for (size_t r = 0; is_setting && lookup->kind == LOOKUP_READ && r < unit->read_count;
                 r++)
                is_setting = unit->reads[r] != lookup->file;
            if (is_setting)
                needs_add_file(needs, lookup->place);
        }
    }
}

static void add_unit(struct finisher *finisher, const struct candidate *candidate)
{
    const struct unit *const unit = &candidate->captured.unit;
    char *const text = captured_text_path(finisher->session, candidate->captured.id);
    struct needs needs = {.directory = unit->directory};

    needs_of_unit(&needs, &unit->arguments, unit->may_take_files ? text : NULL,
                  !strvec_has(&unit->preprocess, "assembler-with-cpp") &&
                      !strvec_has(&unit->preprocess, "-xassembler-with-cpp") &&
                      !text_among(path_suffix(unit->source), ".S .sx .s"));
    add_settings(finisher, unit, &needs);
    if (needs.files.count > 0) {
        struct draft *const draft = draft_of(finisher, ARTIFACT_COMPILED, unit->object);
        for (size_t i = 0; i < unit->targets.count; i++)
            strvec_adopt(
                &draft->artifact.targets,
                assemble_name(finisher->session, finisher->config, unit->targets.items[i]));
        add_needs(finisher, draft, &needs, false);
    }
    needs_free(&needs);
    free(text);
}

/* Names a target in all that goes into it. */
static void place_target(struct draft *draft, const char *target, const struct map *by_output,
                         struct map *seen)
{
    if (!add_address(seen, draft))
        return;
    strvec_add(&draft->artifact.targets, target);
    for (size_t i = 0; i < draft->uses.count; i++) {
        struct draft *const used = map_get(by_output, draft->uses.entries[i].key);
        if (used)
            place_target(used, target, by_output, seen);
    }
}

/* What goes into no target has those that it is made from. */
static void place_targets(struct finisher *finisher)
{
    const struct map *const drafts = &finisher->drafts;
    struct map by_output = {0};

    for (size_t i = 0; i < drafts->count; i++) {
        struct draft *const draft = drafts->entries[i].value;
        for (size_t o = 0; o < draft->outputs.count; o++)
            map_enter(&by_output, draft->outputs.entries[o].key)->value = draft;
    }
    for (size_t i = 0; i < drafts->count; i++) {
        struct draft *const draft = drafts->entries[i].value;
        struct map seen = {0};
        if (draft->outputs.count > 0 && map_find(&finisher->targets, draft->outputs.entries->key))
            place_target(draft, draft->artifact.name, &by_output, &seen);
        map_free(&seen);
    }
    for (size_t i = 0; i < drafts->count; i++) {
        struct draft *const draft = drafts->entries[i].value;
        for (size_t u = 0, own = draft->artifact.targets.count; u < draft->uses.count && own == 0;
             u++) {
            const struct draft *const used = map_get(&by_output, draft->uses.entries[u].key);
            if (used && used != draft)
                strvec_add_all(&draft->artifact.targets, used->artifact.targets.items);
        }
    }
    map_free(&by_output);
}

/* A linked file's outcome would hold its units' code, which is often not compiled again. */
static struct digest outcome_of(struct finisher *finisher, const struct draft *draft)
{
    struct digest sum = {0};

    for (size_t i = 0; i < draft->outputs.count && draft->artifact.kind > ARTIFACT_CONVERTED; i++) {
        const char *const path = draft->outputs.entries[i].key;
        const struct digest digest =
            contents_digest(&finisher->contents, path,
                            map_find(&finisher->scripts, path) ? NEED_SCRIPT : NEED_BYTES);
        if (!digest_is_known(digest))
            return digest;
        digest_sum(&sum, digest);
    }
    return sum;
}

static struct artifact complete(struct finisher *finisher, const struct draft *draft)
{
    struct artifact artifact = draft->artifact;
    const struct strvec paths = map_sorted_keys(&draft->ingredients);

    for (size_t i = 0; i < paths.count; i++)
        *MEM_APPEND(artifact.ingredients, artifact.ingredient_count) = (struct ingredient){
            paths.items[i], *(struct digest *)map_get(&draft->ingredients, paths.items[i])};
    artifact.outcome = outcome_of(finisher, draft);
    unprefix_list(finisher->session, &artifact.options);
    strvec_sort_unique(&artifact.targets);
    strvec_sort_unique(&artifact.scripts);
    return artifact;
}

static void take_stock(struct finisher *finisher)
{
    const struct history *const history = finisher->history;
    struct map seen = {0};

    for (size_t i = 0; i < history->candidates.count; i++) {
        const struct candidate *const candidate = history->candidates.entries[i].value;
        const struct unit *const unit = &candidate->captured.unit;
        if (!candidate->unit)
            continue;
        map_enter(unit->kind == UNIT_SCRIPT ? &finisher->scripts : &finisher->objects, unit->object)
            ->value = (void *)candidate;
        for (size_t t = 0; t < unit->targets.count; t++)
            map_add(&finisher->targets, unit->targets.items[t]);
        if (unit->kind == UNIT_SOURCE)
            map_add(&finisher->sources, unit->source);
    }
    for (size_t i = 0; i < history->note_count; i++) {
        const struct note *const note = &history->notes[i];
        struct digest digest;
        if (note->kind == ENTRY_LOOKED && *note->first == LOOK_INCLUDED &&
            !text_ends(note->second, ".d") && map_add(&seen, note->second) &&
            digest_file(note->second, &digest))
            digest_sum(&finisher->config->image.makefiles, digest);
    }
    map_free(&seen);
}

void finish_find(const struct history *history, struct build_inputs *inputs, struct config *config)
{
    struct finisher finisher = {.history = history,
                                .session = history->session,
                                .inputs = inputs,
                                .config = config,
                                .deeds = deeds_find(history),
                                .contents = {.session = history->session},
                                .watched = {history->session, .config = config}};
    struct image *const image = &config->image;

    finisher.watched.made = &finisher.deeds.makers;
    take_stock(&finisher);
    watched_add_needed(&finisher.watched, history, &finisher.sources);
    for (size_t i = 0; i < finisher.deeds.count; i++)
        (finisher.deeds.items[i]->is_tool ? add_tool : add_line)(&finisher,
                                                                 finisher.deeds.items[i]);
    for (size_t i = 0; i < finisher.objects.count; i++)
        add_unit(&finisher, finisher.objects.entries[i].value);
    place_targets(&finisher);
    const struct strvec keys = map_sorted_keys(&finisher.drafts);
    for (size_t i = 0; i < keys.count; i++)
        *MEM_APPEND(image->artifacts, image->artifact_count) =
            complete(&finisher, map_get(&finisher.drafts, keys.items[i]));
    image->is_known = true;
}
