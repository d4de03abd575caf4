/* Works back from what units and make read, through the lines that wrote those files, to what those
 * lines read in turn:
 *
 *     main.c includes table.h  <-  `./gen > table.h` ran gen  <-  gen.o  <-  gen.c and its headers
 *
 * What a line reads before it starts a command has a say too, as in `cc $(cat flags) -c x.c`. But a
 * script that only signs the finished image is on no such chain. Nor is kbuild's fixdep, which
 * reads every header just after the compile, and writes only a note for the next build. */
#include "run/judge/steering.h"

#include "base/fs.h"
#include "base/mem.h"
#include "inject/probe/probe.h"
#include "inject/wire/look.h"
#include "record/depfile.h"
#include "record/inputs.h"

#include <inttypes.h>
#include <stdlib.h>

/* What one line did. Times are the history's. */
struct deeds {
    size_t last_decision; /* when it last compiled or linked, or make looked at something for it */
    size_t last_command;  /* the same, or when it ran objcopy or ln */
    bool has_output;      /* it left a file with something in it */
    bool writes_unseen;   /* it ran a program whose writes are not noted */
    bool feeds;           /* it wrote a file that has a say */
};

static struct deeds *deeds_of(const struct steering *steering, int64_t line)
{
    char name[24];

    snprintf(name, sizeof name, "%" PRId64, line);
    return map_get(&steering->lines, name);
}

static bool has_contents(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && status.st_size > 0;
}

static struct deeds *enter_line(struct steering *steering, int64_t line)
{
    struct deeds *deeds = deeds_of(steering, line);

    if (!deeds) {
        char *const name = mem_format("%" PRId64, line);
        deeds = map_enter(&steering->lines, name)->value = mem_alloc(1, sizeof *deeds);
        deeds->feeds = line == 0; /* what no driver started may do anything */
        free(name);
    }
    return deeds;
}

static void advance(size_t *last, size_t time)
{
    *last = time > *last ? time : *last;
}

static void add_command(struct steering *steering, int64_t line, size_t time, bool decides)
{
    struct deeds *const deeds = enter_line(steering, line);

    advance(&deeds->last_decision, decides ? time : 0);
    advance(&deeds->last_command, time);
    advance(&steering->last_command, time);
}

/* Tells whether a file is not known to have a say, and is no mere note of what was built. */
static bool may_have_say(const struct steering *steering, const char *path)
{
    return !map_find(&steering->files, path) && !inputs_is_tools_note(path) &&
           depfile_judge(path) != DEPFILE_YES;
}

static void add_deed(struct steering *steering, const struct note *note, struct map *written)
{
    struct deeds *const deeds = enter_line(steering, note->line);

    if (note->kind == ENTRY_WROTE || note->kind == ENTRY_MOVED || note->kind == ENTRY_LINKED)
        map_add(written, note->kind == ENTRY_WROTE ? note->first : note->second);
    if (note->kind == ENTRY_LOOKED && note->first[1] == LOOK_UNSEEN)
        deeds->writes_unseen = true;
    else if (note->kind == ENTRY_LOOKED && note->first[1])
        add_command(steering, note->line, note->time, note->first[1] == LOOK_DECIDES);
    if (!deeds->has_output && (note->kind == ENTRY_WROTE || note->kind == ENTRY_MOVED))
        deeds->has_output = has_contents(note->kind == ENTRY_WROTE ? note->first : note->second);
    if (note->kind == ENTRY_STEERED && may_have_say(steering, note->first))
        map_add(&steering->files, note->first);
}

/* A loop that compiles and then copies or lists each object takes no flags from one. */
static bool may_hold_flags(const struct note *note)
{
    return !note->product || graph_is_target(note->product);
}

/* Takes in the note's cause if its effect has a say. Returns whether that is news. */
static bool step_back(struct steering *steering, const struct note *note)
{
    const bool moves = note->kind == ENTRY_MOVED || note->kind == ENTRY_LINKED;

    if (!moves && note->kind != ENTRY_WROTE && note->kind != ENTRY_READ &&
        note->kind != ENTRY_TESTED)
        return false;
    struct deeds *const deeds = deeds_of(steering, note->line);
    if (moves || note->kind == ENTRY_WROTE) {
        const bool has_say = map_find(&steering->files, moves ? note->second : note->first) != NULL;
        const bool is_news = has_say && (map_add(&steering->files, note->first) || !deeds->feeds);
        deeds->feeds |= has_say;
        return is_news;
    }
    /* Whether an object is there does not hang on what is in it. */
    if (note->kind == ENTRY_TESTED && note->product)
        return false;
    return (deeds->feeds || (note->kind == ENTRY_TESTED && note->second) ||
            (note->time < deeds->last_decision && may_hold_flags(note))) &&
           may_have_say(steering, note->first) && map_add(&steering->files, note->first);
}

/* If nobody was seen to write a file that has a say, any line that writes unseen may have. */
static bool blame_unseen(struct steering *steering, const struct map *written)
{
    const struct history *const history = steering->history;
    bool has_orphan = false, is_news = false;
    struct stat status;

    for (size_t i = 0; i < steering->files.count && !has_orphan; i++) {
        const char *const path = steering->files.entries[i].key;
        has_orphan = !map_find(written, path) && !map_find(&history->graph.at, path) &&
                     stat(path, &status) == 0 &&
                     fs_nanoseconds(status.st_mtim) >= history->session->start;
    }
    for (size_t i = 0; i < steering->lines.count && has_orphan; i++) {
        struct deeds *const deeds = steering->lines.entries[i].value;
        is_news |= deeds->writes_unseen && !deeds->feeds;
        deeds->feeds |= deeds->writes_unseen;
    }
    return is_news;
}

struct steering steering_find(const struct history *history)
{
    struct steering steering = {.history = history};
    struct map written = {0};

    for (size_t i = 0; i < history->note_count; i++)
        add_deed(&steering, &history->notes[i], &written);
    for (size_t i = 0; i < history->candidates.count; i++) {
        const struct candidate *const candidate = history->candidates.entries[i].value;
        add_command(&steering, candidate->line, candidate->time, true);
    }
    for (size_t i = 0; i < history->graph.count; i++)
        add_command(&steering, history->graph.products[i]->line, history->graph.products[i]->time,
                    history->graph.products[i]->kind != PRODUCT_COPY);
    for (size_t i = 0; i < history->file_count; i++)
        if (history->files[i].kept)
            map_add(&steering.files, history->files[i].path);
    for (bool again = true; again;) {
        again = false;
        for (size_t i = history->note_count; i-- > 0;)
            again |= step_back(&steering, &history->notes[i]);
        again = again || blame_unseen(&steering, &written);
    }
    map_free(&written);
    return steering;
}

/* A line that left nothing might have, had it read something else: `grep -q X conf && touch x`. */
bool steering_heeds(const struct steering *steering, const struct note *note)
{
    const struct deeds *const deeds = deeds_of(steering, note->line);

    return deeds->feeds ||
           note->time <= (deeds->has_output ? deeds->last_command : steering->last_command);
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

void steering_sources(const struct steering *steering, struct strvec *paths)
{
    const struct history *const history = steering->history;
    const struct tables *const tables = &history->tables;
    bool *const steers = mem_alloc(tables->lookup_count, sizeof *steers);
    struct map seen = {0}, ids = {0};

    for (size_t i = 0; i < history->graph.count; i++)
        if (map_find(&steering->files, history->graph.products[i]->path))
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
        if (steers[i] && lookup->place && (file ? !file->kept : lookup->kind == LOOKUP_ABSENT))
            strvec_add(paths, lookup->place);
    }
    map_free(&seen);
    map_free(&ids);
    free(steers);
}

void steering_free(struct steering *steering)
{
    map_free(&steering->files);
    map_free_all(&steering->lines);
}
