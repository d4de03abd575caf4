#include "run/judge/deeds.h"

#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "inject/journal/started.h"

#include <stdlib.h>

static struct deed *add_deed(struct deeds *deeds, int64_t line)
{
    struct deed *const deed = *MEM_APPEND(deeds->items, deeds->count) = mem_alloc(1, sizeof *deed);

    *deed = (struct deed){.directory = "", .target = "", .line = line};
    return deed;
}

static struct deed *deed_of_line(struct deeds *deeds, int64_t line)
{
    struct map_entry *const entry = map_enter(&deeds->lines, history_key(line).text);

    if (!entry->value)
        entry->value = add_deed(deeds, line);
    return entry->value;
}

static void write_file(struct deeds *deeds, struct deed *deed, const char *path)
{
    struct makers *const makers = map_value(map_enter(&deeds->makers, path), sizeof *makers);
    struct map_entry *const own = map_enter(&deed->wrote, path);

    if (!own->value)
        *MEM_APPEND(makers->items, makers->count) = deed;
    own->value = deed;
    if (deed->has_code)
        map_add(&deeds->with_code, path);
}

/* A shell opens a command's output before the command opens its input. */
static void take_file(struct deeds *deeds, struct deed *deed, const char *path)
{
    if (map_get(&deed->wrote, path))
        return;
    map_add(&deed->took, path);
    if (deed->has_code || !map_find(&deeds->with_code, path))
        return;
    deed->has_code = true;
    for (size_t i = 0; i < deed->wrote.count; i++)
        map_add(&deeds->with_code, deed->wrote.entries[i].key);
}

/* The old name stays in a deed's set, with no value. */
static void move_file(struct deeds *deeds, const struct note *note)
{
    const struct makers *const makers = map_get(&deeds->makers, note->first);

    if (map_find(&deeds->with_code, note->first))
        map_add(&deeds->with_code, note->second);
    else if (!makers)
        write_file(deeds, deed_of_line(deeds, note->line), note->second);
    for (size_t i = 0, count = makers ? makers->count : 0; i < count; i++) {
        struct map_entry *const old = map_find(&makers->items[i]->wrote, note->first);
        if (!old->value)
            continue;
        old->value = NULL;
        write_file(deeds, makers->items[i], note->second);
    }
}

static void add_note(struct deeds *deeds, const struct note *note)
{
    struct deed *const deed = deed_of_line(deeds, note->line);

    if (note->kind == ENTRY_READ || note->kind == ENTRY_LINKED)
        take_file(deeds, deed, note->first);
    if (note->kind == ENTRY_LINKED || (note->kind == ENTRY_WROTE && !note->second))
        write_file(deeds, deed, note->kind == ENTRY_LINKED ? note->second : note->first);
    if (note->kind == ENTRY_MOVED)
        move_file(deeds, note);
    if (note->kind == ENTRY_STEERED)
        map_add(&deeds->steering, note->first);
    if (note->kind == ENTRY_LOOKED)
        *MEM_APPEND(deed->looks, deed->look_count) = note;
}

static void add_product(struct deeds *deeds, const struct history *history, struct entry *entry)
{
    struct product_entry told = product_take(entry);
    bool has_unit = false;

    for (size_t i = 0; i < told.units.count; i++) {
        const struct candidate *const candidate =
            map_get(&history->candidates, told.units.items[i]);
        has_unit |= candidate && candidate->unit && candidate->captured.unit.kind == UNIT_SOURCE;
    }
    if (has_unit)
        map_add(&deeds->with_code, told.output);
    struct deed *const deed = told.words.count > 0 ? add_deed(deeds, entry->line) : NULL;
    if (deed) {
        *deed = (struct deed){.is_tool = true,
                              .kind = told.kind,
                              .is_wanted = told.wanted || has_unit,
                              .compiles = told.units.count > 0,
                              .directory = mem_strdup(told.directory),
                              .target = mem_strdup(told.output),
                              .words = told.words,
                              .linker = told.linker,
                              .has_code = has_unit,
                              .feeder = told.is_noted ? deed_of_line(deeds, entry->line) : NULL,
                              .line = entry->line};
        for (size_t i = 0; i < told.inputs.count; i++)
            take_file(deeds, deed, told.inputs.items[i]);
        write_file(deeds, deed, told.output);
    }
    strvec_free(&told.inputs);
    strvec_free(&told.units);
}

static void add_command(struct deeds *deeds, struct entry *entry)
{
    struct started started = started_take(entry);

    if (started.by != TRAIL_BY_DRIVER) {
        started_free(&started);
        return;
    }
    struct deed *const deed = deed_of_line(deeds, entry->line);
    deed->directory = started.directory;
    deed->target = started.starter;
    deed->words = started.argv;
}

/* The hook does not see what a static program writes, nor note a symbolic link, so a rule's lines
 * are taken to have made its target. A precompiled header stands for its text. */
static void add_unseen(struct deeds *deeds, const struct session *session)
{
    struct map unseen = {0};

    for (size_t i = 0; i < deeds->lines.count; i++) {
        struct deed *const deed = deeds->lines.entries[i].value;
        const char *const target = deed->target;
        struct stat status;
        if (map_find(&unseen, target) ||
            (!map_find(&deeds->makers, target) && !map_find(&deeds->with_code, target) &&
             !text_among(path_suffix(target), ".gch .pch") && lstat(target, &status) == 0 &&
             (S_ISREG(status.st_mode) || S_ISLNK(status.st_mode)) && status.st_size > 0 &&
             session_wrote(session, &status))) {
            map_add(&unseen, target);
            write_file(deeds, deed, target);
        }
    }
    map_free(&unseen);
}

/* A line that only prints a file's checksum, or leaves a hidden note of it, has no use for it. */
static void find_taken(struct deeds *deeds)
{
    for (size_t i = 0; i < deeds->count; i++) {
        const struct deed *const deed = deeds->items[i];
        bool uses = false;
        for (size_t w = 0; w < deed->wrote.count; w++)
            uses |= *path_base(deed->wrote.entries[w].key) != '.';
        for (size_t t = 0; t < deed->took.count && uses; t++)
            map_add(&deeds->taken, deed->took.entries[t].key);
    }
}

struct deeds deeds_find(const struct history *history)
{
    struct deeds deeds = {0};
    struct entry entry = {0};
    FILE *const journal = fopen(history->session->journal, "re");

    for (size_t time = 1, next = 0; journal && time <= history->time && entry_read(&entry, journal);
         time++) {
        if (next < history->note_count && history->notes[next].time == time)
            add_note(&deeds, &history->notes[next++]);
        else if (entry.kind == ENTRY_PRODUCT)
            add_product(&deeds, history, &entry);
        else if (entry.kind == ENTRY_COMMAND)
            add_command(&deeds, &entry);
    }
    add_unseen(&deeds, history->session);
    find_taken(&deeds);
    for (size_t i = 0; i < history->file_count; i++)
        map_add(&deeds.steering, history->files[i].path);
    buf_free(&entry.bytes);
    if (journal)
        fclose(journal);
    return deeds;
}
