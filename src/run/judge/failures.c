#include "run/judge/failures.h"

#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "inject/journal/unprefix.h"
#include "run/judge/assemble.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_NAMED = 3 };

/* The units with one error. The message is that of the one whose name sorts first. */
struct group {
    struct strvec units;
    const char *first, *message;
};

/* Returns what a message says, less what is particular to its unit: the way by which a header was
 * included, the source's name and line, and the excerpts. */
static char *gist_of(const char *message, const char *source)
{
    struct strvec lines = {0};
    struct buf gist = {0};

    buf_add_text(&gist, "");
    strvec_split(&lines, message, "\n");
    for (size_t i = 0; i < lines.count; i++) {
        const char *const line = lines.items[i], *const text = strstr(line, ": ");
        const char *const own = strstr(line, path_base(source));
        if (text && *line != ' ')
            buf_format(&gist, "%s\n", own && own < text ? text : line);
    }
    strvec_free(&lines);
    return buf_take(&gist);
}

static char *describe(struct group *group)
{
    struct buf problem = {0};
    size_t length = strlen(group->message);

    while (length > 0 && group->message[length - 1] == '\n')
        length--;
    strvec_sort_unique(&group->units);
    const size_t others = group->units.count - 1;
    buf_format(&problem, "%s could not be preprocessed:\n%.*s", group->first, (int)length,
               group->message);
    if (others > 0)
        buf_format(&problem, "\n%zu units have this error. The other%s", others + 1,
                   others > 1 ? "s are" : " is");
    for (size_t i = 1; i <= others && i <= MOST_NAMED; i++)
        buf_format(&problem, "%s %s", i > 1 ? "," : "", group->units.items[i]);
    if (others > MOST_NAMED)
        buf_format(&problem, " and %zu more", others - MOST_NAMED);
    return buf_take(&problem);
}

void failures_add(const struct history *history, struct config *config)
{
    const struct session *const session = history->session;
    struct map groups = {0};

    for (size_t i = 0; i < history->note_count; i++) {
        const struct note *const note = &history->notes[i];
        if (note->kind != ENTRY_FAILED)
            continue;
        const char *const message = note->third ? note->third : "";
        char *const gist = gist_of(message, note->first);
        struct map_entry *const entry = map_enter(&groups, *gist ? gist : message);
        struct group *const group = entry->value ? entry->value : mem_alloc(1, sizeof *group);
        char *const unit = mem_format("%s (for %s)", assemble_name(session, config, note->first),
                                      assemble_name(session, config, note->second));
        if (!group->first || strcmp(unit, group->first) < 0)
            *group = (struct group){group->units, unit, message};
        strvec_add(&group->units, unit);
        entry->value = group;
        free(gist);
    }
    for (size_t i = 0; i < groups.count; i++) {
        char *const problem = describe(groups.entries[i].value);
        unprefix_text(session, problem);
        strvec_adopt(&config->problems, problem);
    }
    map_free(&groups);
    strvec_sort_unique(&config->problems);
}
