#include "run/explain.h"

#include "base/mem.h"
#include "base/text.h"
#include "run/judge/assemble.h"

#include <stdio.h>

/* An ENTRY_COMPILED has a source, a reason and, if the compile was forced, who needed it. */
void explain_compiles(const struct history *history, const struct config *config)
{
    const struct session *const session = history->session;
    struct strvec lines = {0};

    for (size_t i = 0; i < history->note_count; i++) {
        const struct note *const note = &history->notes[i];
        if (note->kind != ENTRY_COMPILED)
            continue;
        const char *const who =
            !note->third                       ? ""
            : text_is(note->third, "$(shell)") ? "a $(shell) command "
            : text_is(note->third, "the build")
                ? "the build "
                : mem_format("the rule for %s ", assemble_name(session, config, note->third));
        strvec_adopt(&lines,
                     mem_format("%s: compiled, because %s%s",
                                assemble_name(session, config, note->first), who, note->second));
    }
    strvec_sort_unique(&lines);
    for (size_t i = 0; i < lines.count; i++)
        fprintf(stderr, "%s\n", lines.items[i]);
    if (lines.count == 0)
        fputs("Nothing was really compiled.\n", stderr);
    strvec_free(&lines);
}

/* Counts the units, and those that were compiled. A probe is no unit, and a source that is
 * compiled twice counts as two. */
static size_t count_compiled(const struct history *history, size_t *units)
{
    struct map sources = {0};
    size_t compiled = 0;

    *units = 0;
    for (size_t i = 0; i < history->candidates.count; i++) {
        const struct candidate *const candidate = history->candidates.entries[i].value;
        if (candidate->unit != candidate || candidate->captured.unit.kind != UNIT_SOURCE)
            continue;
        struct map_entry *const entry = map_enter(&sources, candidate->captured.unit.source);
        entry->value = entry->value ? entry->value : mem_alloc(1, sizeof(size_t));
        ++*(size_t *)entry->value;
        ++*units;
    }
    for (size_t i = 0; i < history->note_count; i++) {
        const struct note *const note = &history->notes[i];
        size_t *const left = note->kind == ENTRY_COMPILED ? map_get(&sources, note->first) : NULL;
        if (left && *left > 0) {
            --*left;
            compiled++;
        }
    }
    map_free(&sources);
    return compiled;
}

char *explain_cost(const struct history *history, unsigned attempts, bool has_explained)
{
    size_t units;
    const size_t compiled = count_compiled(history, &units);
    const bool is_many = compiled * 10 > units;
    struct buf line = {0};

    if (!is_many && attempts == 1)
        return NULL;
    if (attempts > 1)
        buf_format(&line, "The build was started %u times%s", attempts, is_many ? ", and " : "");
    if (is_many)
        buf_format(&line, "%zu of %zu unit%s %s really compiled", compiled, units,
                   text_plural(units), compiled == 1 ? "was" : "were");
    buf_add_text(&line, has_explained ? "." : "; --explain says why.");
    return buf_take(&line);
}
