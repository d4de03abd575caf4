/* Works back from what units and make read, through the lines that wrote those files, to what those
 * lines read in turn:
 *
 *     main.c includes table.h  <-  `./gen > table.h` ran gen  <-  gen.o  <-  gen.c and its headers
 *
 * A script that only signs the finished image is on no such chain, so the image's sources are not
 * found. */
#include "run/judge/steering.h"

#include "base/mem.h"
#include "inject/probe/probe.h"

#include <inttypes.h>
#include <stdlib.h>

/* One set holds both paths and the numbers of lines. */
static void add_line(struct map *set, int64_t line)
{
    char name[24];

    snprintf(name, sizeof name, "%" PRId64, line);
    map_add(set, name);
}

static bool has_line(const struct map *set, int64_t line)
{
    char name[24];

    snprintf(name, sizeof name, "%" PRId64, line);
    return map_find(set, name) != NULL;
}

/* Adds the note's cause to the set if its effect is there. */
static void step_back(struct map *set, const struct note *note)
{
    const bool moves = note->kind == ENTRY_MOVED || note->kind == ENTRY_LINKED;

    if (note->kind == ENTRY_WROTE && map_find(set, note->first))
        add_line(set, note->line);
    else if (note->kind == ENTRY_STEERED ||
             (note->kind == ENTRY_READ && has_line(set, note->line)) ||
             (moves && map_find(set, note->second)))
        map_add(set, note->first);
}

static void add_units(const struct product *product, struct map *seen, struct map *ids)
{
    char key[24];

    snprintf(key, sizeof key, "%p", (const void *)product);
    if (!map_add(seen, key))
        return;
    for (size_t i = 0; i < product->units.count; i++)
        map_add(ids, product->units.items[i]);
    for (size_t i = 0; i < product->input_count; i++)
        add_units(product->inputs[i], seen, ids);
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

void steering_sources(const struct history *history, struct strvec *paths)
{
    const struct tables *const tables = &history->tables;
    bool *const steers = mem_alloc(tables->lookup_count, sizeof *steers);
    struct map set = {0}, seen = {0}, ids = {0};

    add_line(&set, 0); /* what no driver started may do anything with what it reads */
    for (size_t i = 0; i < history->file_count; i++)
        if (history->files[i].kept)
            map_add(&set, history->files[i].path);
    for (size_t size = 0; size != set.count;) {
        size = set.count;
        for (size_t i = history->note_count; i-- > 0;)
            step_back(&set, &history->notes[i]);
    }
    for (size_t i = 0; i < history->graph.count; i++)
        if (map_find(&set, history->graph.products[i]->path))
            add_units(history->graph.products[i], &seen, &ids);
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
        if (steers[i] && lookup->place &&
            (file ? !file->kept && !file->system : lookup->kind == LOOKUP_ABSENT))
            strvec_add(paths, lookup->place);
    }
    map_free(&set);
    map_free(&seen);
    map_free(&ids);
    free(steers);
}
