#include "run/judge/assemble.h"

#include "base/mem.h"
#include "base/path.h"
#include "inject/journal/unprefix.h"
#include "record/layout.h"
#include "record/names.h"
#include "run/judge/failures.h"
#include "run/judge/images.h"
#include "run/judge/precompiled.h"

#include <stdlib.h>
#include <string.h>

char *assemble_name(const struct session *session, const struct config *config, const char *path)
{
    const char *const temporary = path_below(session->temporary, path);

    if (temporary)
        return path_join(LAYOUT_TEMPORARY, temporary);
    char *const real = mem_strdup(path);
    unprefix_text(session, real);
    char *const name = mem_strdup(config_short_path(config, real));
    free(real);
    return name;
}

static void shorten(const struct session *session, const struct config *config, char **path)
{
    char *const name = assemble_name(session, config, *path);
    free(*path);
    *path = name;
}

static void add_unit(const struct session *session, struct unit unit, struct config *config)
{
    shorten(session, config, &unit.source);
    shorten(session, config, &unit.object);
    for (size_t i = 0; i < unit.targets.count; i++)
        shorten(session, config, &unit.targets.items[i]);
    strvec_sort_unique(&unit.targets);
    unprefix_text(session, unit.directory);
    unprefix_text(session, unit.compiler);
    unprefix_list(session, &unit.arguments);
    unprefix_list(session, &unit.preprocess);
    unprefix_list(session, &unit.environment);
    if (unit.failure)
        unprefix_text(session, unit.failure);
    size_t count = config->unit_count + config->failed_count;
    *MEM_APPEND(config->units, count) = unit;
    ++*(unit.failure ? &config->failed_count : &config->unit_count);
}

static int compare_units(const void *left, const void *right)
{
    const struct unit *const a = left, *const b = right;
    int order = (a->failure != NULL) - (b->failure != NULL);

    if (order == 0)
        order = strcmp(a->source, b->source);
    if (order == 0)
        order = strcmp(a->object, b->object);
    for (size_t i = 0; order == 0 && i < a->arguments.count && i < b->arguments.count; i++)
        order = strcmp(a->arguments.items[i], b->arguments.items[i]);
    return order ? order : strverscmp(a->output, b->output);
}

/* A later pass may fail in the same way again. */
static void add_failed_units(const struct history *history, struct config *config)
{
    struct map seen = {0};

    for (size_t i = 0; i < history->failure_count; i++) {
        const struct unit *const unit = &history->failures[i].unit;
        char *const pair = mem_format("%s\n%s", unit->source, unit->object);
        if (unit->read_count > 0 && map_add(&seen, pair))
            add_unit(history->session, *unit, config);
        free(pair);
    }
    map_free(&seen);
}

/* `touch` and `ln` change a file's status, and leave its contents the user's. */
static void name_lookups(const struct history *history, struct config *config)
{
    const struct session *const session = history->session;
    struct map written = history_filled(history);

    for (size_t i = 0; i < config->lookup_count; i++) {
        struct lookup *const lookup = &config->lookups[i];
        const struct map_entry *const writing = map_find(&written, lookup->resolved);
        if (lookup->kind == LOOKUP_READ && (!writing || writing->value)) {
            config->files[lookup->file].touched = true;
            if (writing)
                lookup->resolved = mem_strdup(writing->value);
        }
        unprefix_text(session, lookup->name);
        unprefix_text(session, lookup->place);
        unprefix_text(session, lookup->resolved);
    }
    for (size_t i = 0; i < config->file_count; i++)
        unprefix_text(session, config->files[i].path);
    map_free(&written);
}

static void note_modules(struct config *config)
{
    for (size_t i = 0; i < config->unit_count; i++) {
        if (!strvec_has(&config->units[i].preprocess, "-fmodules"))
            continue;
        strvec_adopt(&config->caveats,
                     mem_format("clang does not tell of a module's macros. So in units such as %s, "
                                "lines are right but those macros are listed as undefined.",
                                config->units[i].source));
        return;
    }
}

void assemble_config(struct history *history, struct config *config)
{
    const char *const precompiled = precompiled_find(history);

    if (precompiled)
        strvec_adopt(&config->problems,
                     mem_format("GCC may compile with %s, but the build did not make that from the "
                                "text that -E reads in its place. Remove it, or put beside it the "
                                "header that it is made from",
                                assemble_name(history->session, config, precompiled)));
    config->folder = mem_strdup(history->session->stage);
    config->started = history->session->start;
    for (size_t i = 0; i < history->candidates.count; i++) {
        const struct candidate *const candidate = history->candidates.entries[i].value;
        if (candidate->unit == candidate)
            add_unit(history->session, candidate->captured.unit, config);
    }
    add_failed_units(history, config);
    if (config->units)
        qsort(config->units, config->unit_count + config->failed_count, sizeof *config->units,
              compare_units);
    tables_hand_over(&history->tables, config);
    name_lookups(history, config);
    note_modules(config);
    failures_add(history, config);
    config->top = names_find_top(config);
    images_find(history, config);
}
