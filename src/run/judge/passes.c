/* The first pass makes an earlier build's outputs look old, which is enough where each depends on
 * its sources. Further passes, in the same sandbox, are for checked-in images of no known format,
 * for rules with no prerequisites, and for stamp files. On a clean tree none is needed. */
#include "run/judge/passes.h"

#include "base/fs.h"
#include "base/path.h"
#include "lang/cc/language.h"

/* Counts the files of that kind that make looked at, and the build has neither read nor written. */
static size_t count_untouched(const struct history *history, enum entry_kind kind)
{
    struct map seen = inventory_read_paths(history);
    size_t count = 0;

    for (size_t i = 0; i < history->note_count; i++) {
        const struct note *const note = &history->notes[i];
        count += note->kind == kind && map_add(&seen, note->first) &&
                 inventory_is_old(history->session, note->first);
    }
    map_free(&seen);
    return count;
}

static bool stamps_hide_units(const struct history *history, const struct inventory *inventory)
{
    const struct session *const session = history->session;
    struct map read = inventory_read_paths(history);
    bool found = history->candidates.count == 0 || history->graph.prebuilt.count > 0;

    for (size_t i = 0; i < inventory->objects.count && !found; i++)
        found = inventory_is_old(session, inventory->objects.items[i]) &&
                inventory_unread_source(inventory, session, &read, inventory->objects.items[i]);
    map_free(&read);
    return found;
}

static bool used_profile(const struct history *history)
{
    for (size_t i = 0; i < history->candidates.count; i++)
        if (((const struct candidate *)history->candidates.entries[i].value)->captured.unit.profile)
            return true;
    return false;
}

/* Tells whether make left a file alone that it would make from a source which no unit read. */
static bool skipped_a_source(const struct history *history)
{
    struct map read = inventory_read_paths(history);
    const struct rules *const rules = &history->rules;
    bool found = false;

    for (size_t i = 0; i < rules->files.count && !found; i++) {
        const struct rule *const rule = rules->files.entries[i].value;
        if (!rule->does_something ||
            !inventory_is_old(history->session, rules->files.entries[i].key))
            continue;
        for (size_t p = 0; p < rule->prerequisites.count; p++)
            found |= language_is_source(rule->prerequisites.items[p]) &&
                     !map_find(&read, path_locate(rule->prerequisites.items[p]));
    }
    map_free(&read);
    return found;
}

static bool images_hide_units(const struct history *history)
{
    return history->candidates.count == 0 || used_profile(history) ||
           count_untouched(history, ENTRY_BLOB) > 0 ||
           (count_untouched(history, ENTRY_SOURCE) > 0 && skipped_a_source(history));
}

bool passes_wanted(const struct history *history, const struct inventory *inventory, enum pass pass)
{
    if (pass == PASS_SOURCES_NEW)
        return history_find(history, ENTRY_SOURCE) && images_hide_units(history);
    if (pass == PASS_OUTPUTS_GONE)
        return count_untouched(history, ENTRY_OUTPUT) > 0;
    /* What a stamp guards need not be safe to do twice, so this is for a throwaway sandbox only. */
    return !history->session->in_place && count_untouched(history, ENTRY_STAMP) > 0 &&
           stamps_hide_units(history, inventory);
}
