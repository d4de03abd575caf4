#include "run/judge/precompiled.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"

#include <stdlib.h>

static const char *source_of(const struct history *history, const char *header)
{
    const char *source = NULL;

    for (size_t i = 0; i < history->note_count; i++)
        if (history->notes[i].kind == ENTRY_PRECOMPILED && text_is(history->notes[i].first, header))
            source = history->notes[i].second;
    return source;
}

static bool has_lookup(const struct unit *unit, size_t index)
{
    for (size_t s = 0; s < unit->span_count; s++)
        if (index >= unit->spans[s].first && index - unit->spans[s].first < unit->spans[s].count)
            return true;
    return false;
}

static bool has_read(const struct history *history, const struct unit *unit, const char *source)
{
    for (size_t i = 0; source && i < unit->read_count; i++)
        if (fs_same_contents(history->files[unit->reads[i]].path, source))
            return true;
    return false;
}

char *precompiled_find(const struct history *history)
{
    const struct session *const session = history->session;

    for (size_t i = 0; i < history->tables.lookup_count; i++) {
        const struct lookup *const lookup = &history->tables.lookups[i];
        const char *const header = lookup->place ? lookup->place : lookup->resolved;
        char *const path = mem_format("%s.gch", header);
        const bool is_there = session_holds(session, header) && fs_exists(path);
        const char *const source = is_there ? source_of(history, path_locate(header)) : NULL;
        for (size_t c = 0; is_there && c < history->candidates.count; c++) {
            const struct candidate *const candidate = history->candidates.entries[c].value;
            const struct unit *const unit = &candidate->captured.unit;
            if (candidate->unit && has_lookup(unit, i) && !has_read(history, unit, source))
                return path_locate(path);
        }
        free(path);
    }
    return NULL;
}
