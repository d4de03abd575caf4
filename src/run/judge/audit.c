/* Every object that went into a target must have a unit. One that has none is examined: it was
 * there before (prebuilt), or it names a source of another language, or gmpp missed its compile.
 * Only the last makes the run incomplete. */
#include "run/judge/audit.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "inject/wire/rawfile.h"
#include "lang/cc/language.h"
#include "run/judge/assemble.h"
#include "run/judge/dataflow.h"
#include "run/judge/object.h"
#include "run/judge/strangers.h"

#include <ar.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

struct audit {
    const struct history *history;
    const struct inventory *inventory;
    struct config *config;
    struct map read, sources; /* the paths that units read, and the base names of their sources */
    struct map seen;          /* the objects that have been accounted for */
    struct strvec prebuilt, foreign, forgiven;
};

static char *name_of(const struct audit *audit, const char *path)
{
    return assemble_name(audit->history->session, audit->config, path);
}

/* Returns the name of a source with no unit that an object records, or NULL. */
static const char *missed_source(const struct audit *audit, const struct object *object)
{
    for (size_t i = 0; i < object->sources.count; i++) {
        const char *const name = object->sources.items[i];
        if (language_is_source(name) ? !map_find(&audit->sources, name)
                                     : object->defines && text_among(name, "<stdin> -"))
            return name;
    }
    return NULL;
}

static bool has_units_source(const struct audit *audit, const struct object *object)
{
    for (size_t i = 0; i < object->sources.count; i++)
        if (map_find(&audit->sources, object->sources.items[i]))
            return true;
    return false;
}

static void report_missed(const struct audit *audit, const char *path, const char *source)
{
    const char *const cause =
        !language_is_source(source) ? "Put its text in a file"
        : map_get(&audit->history->graph.at, path)
            ? "It was preprocessed or assembled apart; give that source to `gmpp cc`"
            : "gmpp did not see the compiler, which may be static or on another machine; give its "
              "commands to `gmpp run --from`";

    strvec_adopt(&audit->config->problems,
                 mem_format("%s was compiled from %s, and has no unit. %s", name_of(audit, path),
                            language_is_source(source) ? source : "standard input", cause));
}

/* Returns the file from before the run that an object is, or is a copy or a member of; or NULL. */
static const char *old_original(const struct audit *audit, const char *path)
{
    const char *const original = graph_original(&audit->history->graph, path);
    const bool is_compiled = rawfile_kind(AT_FDCWD, original) < FILE_BINARY;
    struct stat status;

    return is_compiled && stat(original, &status) == 0 &&
                   fs_nanoseconds(status.st_ctim) <= audit->history->session->launch
               ? original
               : NULL;
}

/* kbuild leaves one in each folder that has nothing to compile. */
static bool is_empty_archive(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && status.st_size == SARMAG;
}

static void account_for_old(struct audit *audit, const char *path)
{
    const struct session *const session = audit->history->session;
    /* Elsewhere the build has been tried without it, and did not make it. */
    const char *const source =
        session->in_place && session_holds(session, path)
            ? inventory_unread_source(audit->inventory, session, &audit->read, path)
            : NULL;

    if (source)
        strvec_adopt(&audit->config->problems,
                     mem_format("make took %s as built, so units such as %s are missing. Have it "
                                "clean first, or leave --in-place out",
                                name_of(audit, path), name_of(audit, source)));
    else if (!is_empty_archive(path))
        strvec_adopt(&audit->prebuilt, name_of(audit, path));
}

/* is_assembled: a step that gmpp saw made it, from no source that is a unit. */
static void account_for(struct audit *audit, const char *path, bool is_assembled)
{
    const char *const old = is_assembled ? NULL : old_original(audit, path);

    if (!map_add(&audit->seen, path))
        return;
    if (old) {
        account_for_old(audit, old);
        return;
    }
    struct object object = object_read(path);
    const char *const source = missed_source(audit, &object);
    const bool is_derived = map_find(&audit->history->graph.derived, path) != NULL;
    if (source)
        report_missed(audit, path, source);
    else if (object.is_compiled && object.sources.count == 0 && !is_derived)
        strvec_adopt(&audit->config->problems,
                     mem_format("%s is linked and has no unit. GCC or clang compiled it out of "
                                "gmpp's sight; give its commands to `gmpp run --from`",
                                name_of(audit, path)));
    else if (!object.is_elf && !is_assembled && !is_derived &&
             !rawfile_placeholder(AT_FDCWD, path, NULL))
        strvec_adopt(&audit->config->problems,
                     mem_format("%s is linked and has no unit. gmpp did not see what made it, and "
                                "cannot tell, since it %s",
                                name_of(audit, path),
                                fs_exists(path) ? "is no ELF file" : "was removed again"));
    else if (!is_derived && !has_units_source(audit, &object) && (object.is_elf || is_assembled))
        strvec_adopt(&audit->foreign, name_of(audit, path));
    object_free(&object);
}

static bool has_unit(const struct history *history, const struct product *product)
{
    for (size_t i = 0; i < product->units.count; i++)
        if (map_get(&history->candidates, product->units.items[i]))
            return true;
    /* A unit that failed has been reported, and has left a placeholder. */
    return product->units.count > 0 && rawfile_placeholder(AT_FDCWD, product->path, NULL);
}

static void check_linked(struct audit *audit)
{
    const struct graph *const graph = &audit->history->graph;

    for (size_t i = 0; i < graph->count; i++) {
        const struct product *const product = graph->products[i];
        if (!(product->marks & MARK_LASTS))
            continue;
        for (size_t s = 0; s < product->strays.count; s++)
            if (!map_get(&graph->at, product->strays.items[s]))
                account_for(audit, product->strays.items[s], false);
        if (product->kind == PRODUCT_OBJECT && product->consumed && product->input_count == 0 &&
            !has_unit(audit->history, product))
            account_for(audit, product->path, true);
    }
    /* An object may be called anything. A shared library is linked to, and is not taken in. */
    for (size_t i = 0; i < graph->taken.count; i++) {
        const char *const path = graph->taken.entries[i].key;
        const struct product *const taker = graph->taken.entries[i].value;
        const enum file_kind kind = rawfile_kind(AT_FDCWD, path);
        if ((taker->marks & MARK_LASTS) && kind >= FILE_STATIC && kind <= FILE_COMPILED &&
            !strstr(path_base(path), ".so") && !map_get(&graph->at, path))
            account_for(audit, path, false);
    }
}

/* An object that nothing links may be a probe's, unless its source is one of the tree's. */
static void check_unlinked(struct audit *audit)
{
    const struct session *const session = audit->history->session;

    for (size_t i = 0; i < audit->inventory->own_objects.count; i++) {
        const char *const path = audit->inventory->own_objects.items[i];
        if (map_find(&audit->history->graph.at, path) || map_find(&audit->seen, path) ||
            old_original(audit, path))
            continue;
        struct object object = object_read(path);
        const char *const source = missed_source(audit, &object);
        if (source && inventory_unread_source(audit->inventory, session, &audit->read, path))
            report_missed(audit, path, source);
        object_free(&object);
    }
}

/* Every query repeats a caveat, so a long list is cut. */
static void add_caveat(struct config *config, const char *what, struct strvec *names)
{
    enum { MOST_NAMED = 20 };

    strvec_sort_unique(names);
    const size_t more = names->count > MOST_NAMED ? names->count - MOST_NAMED : 0;
    const struct strvec named = {.items = names->items, .count = names->count - more};
    if (names->count > 0)
        strvec_adopt(&config->caveats, mem_format("%s: %s%s", what, strvec_join(&named, ", "),
                                                  more ? mem_format(" and %zu more", more) : ""));
}

void audit_check(const struct history *history, const struct inventory *inventory,
                 struct config *config)
{
    struct audit audit = {history, inventory, config, .read = inventory_read_paths(history)};
    const struct leak leak = dataflow_find(history, ENTRY_UNREAL, SINKS_UNITS);

    for (size_t i = 0; i < config->unit_count; i++)
        if (config->units[i].kind == UNIT_SOURCE)
            map_add(&audit.sources, path_base(config->units[i].source));
    for (size_t i = 0; i < history->note_count; i++)
        if (history->notes[i].kind == ENTRY_FORGIVEN)
            strvec_adopt(&audit.forgiven, name_of(&audit, history->notes[i].first));
    strangers_check(history, &audit.read, config, &audit.seen);
    check_linked(&audit);
    check_unlinked(&audit);
    add_caveat(config, "Linked as prebuilt, so with no unit", &audit.prebuilt);
    add_caveat(config, "Linked with no unit, being of another language or data", &audit.foreign);
    add_caveat(config, "No unit, since it does not compile and the build goes on", &audit.forgiven);
    const char *const unreached =
        config->problems.count == 0
            ? inventory_unreached(inventory, history,
                                  mem_format("%s%s", history->session->prefix, config->tree))
            : NULL;
    if (unreached)
        strvec_adopt(&config->caveats,
                     mem_format("make did not build %s again. If this goal builds it in a clean "
                                "tree, units are missing; try gmpp run -j1 -- clean all (or "
                                "distclean all)",
                                name_of(&audit, unreached)));
    if (leak.cause)
        strvec_adopt(
            &config->problems,
            mem_format("%s is made from %s, which cannot be built without its real compiler. "
                       "What reads it is not as in a real build",
                       name_of(&audit, leak.path), name_of(&audit, leak.cause->first)));
    map_free(&audit.read);
    map_free(&audit.sources);
    map_free(&audit.seen);
}

void audit_entries(const struct history *history, struct config *config)
{
    struct map read = inventory_read_paths(history);
    struct strvec entries = {0};

    for (size_t i = 0; i < history->note_count; i++) {
        const struct note *const note = &history->notes[i];
        if (note->kind != ENTRY_NO_UNIT)
            continue;
        const char *const name = assemble_name(history->session, config, note->first);
        if (language_is_source(name) && !map_find(&read, note->first))
            strvec_adopt(&config->problems,
                         mem_format("the entry for %s gave no unit: %s", name, note->second));
        else
            strvec_adopt(&entries, mem_format("%s (%s)", name, note->second));
    }
    add_caveat(config, "Entries that gave no unit", &entries);
    map_free(&read);
}
