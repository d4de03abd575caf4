/* The journal has every line's reads, misses and writes in the order of time. Four patterns in it
 * are races:
 *
 *   - A rule or its compiler reads back a file of its own that another rule has written since.
 *   - A line looked at a file that an earlier rule had yet to finish. One job would have waited.
 *   - In a build that failed, a rule missed a file that another wrote later.
 *   - A line that failed read or named a file that another rule was yet to write, or had removed.
 *
 * A plain #error, or a recipe that fails by itself, fits none, and so is run only once. */
#include "run/judge/race.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "inject/journal/captured.h"
#include "inject/journal/started.h"
#include "inject/wire/look.h"
#include "lang/cc/language.h"
#include "record/depfile.h"
#include "record/inputs.h"
#include "run/judge/dataflow.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

struct recipe_line {
    const char *rule;                         /* its target, or its own id; compared by address */
    size_t start, end;                        /* times are counts of entries */
    const struct recipe_line *first, *parent; /* of its recipe; the line that started its make */
    bool broke, makes_folder;
};

struct written {
    const char *rule, *rule_before; /* the last to write it, and the last other one */
    size_t time;
    const struct recipe_line *line; /* the last to write it */
};

struct replay {
    struct map lines, rules, files;
    struct map commands, recipes; /* to a command's line by its number, and to a recipe's first */
    int64_t number;               /* of the entry */
    size_t time;
    bool has_shared; /* some file has been written by two rules */
    char *evidence;
};

static struct recipe_line *line_of(struct replay *replay, int64_t id)
{
    struct map_entry *const entry = map_enter(&replay->lines, history_key(id).text);

    if (!entry->value) {
        struct recipe_line *const line = entry->value = mem_alloc(1, sizeof *line);
        *line = (struct recipe_line){.rule = entry->key, .start = replay->time, .first = line};
    }
    return entry->value;
}

static const char *name_of(const char *rule)
{
    return isdigit((unsigned char)*rule) ? "a recipe"
                                         : mem_format("the rule for %s", path_base(rule));
}

static void accuse(struct replay *replay, const struct recipe_line *line, const char *verb,
                   const char *path, const char *cause)
{
    if (!replay->evidence)
        replay->evidence =
            mem_format("%s %s %s, %s", name_of(line->rule), verb, path_base(path), cause);
}

static void note_write(struct replay *replay, const struct recipe_line *line, const char *path)
{
    struct written *const file = map_value(map_enter(&replay->files, path), sizeof *file);

    *file = (struct written){line->rule, file->rule == line->rule ? file->rule_before : file->rule,
                             replay->time, line};
    replay->has_shared |= file->rule_before != NULL;
}

static void note_read(struct replay *replay, const struct recipe_line *line, const char *path)
{
    const struct written *const file = map_get(&replay->files, path);

    if (file && file->rule_before == line->rule)
        accuse(replay, line, "shares", path,
               mem_format("which it writes, with %s", name_of(file->rule)));
}

static void note_unit(struct replay *replay, const struct recipe_line *line, struct entry *entry)
{
    struct unit unit = captured_take(entry).unit;
    struct lookups lookups = entry_take_lookups(entry);

    for (size_t i = 0; i < lookups.count; i++)
        if (lookups.items[i].version && lookups.items[i].version->kept)
            note_read(replay, line, lookups.items[i].resolved);
    lookup_free_all(&lookups);
    strvec_free(&unit.arguments);
    strvec_free(&unit.preprocess);
    strvec_free(&unit.environment);
}

static void note_start(struct replay *replay, struct recipe_line *line,
                       const struct started *command)
{
    line->parent = map_get(&replay->commands, history_key(command->above).text);
    if (!*command->starter)
        return;
    struct map_entry *const recipe = map_adopt(
        &replay->recipes, mem_format("%s %s", history_key(command->above).text, command->starter));
    line->first = recipe->value = recipe->value ? recipe->value : line;
    line->rule = map_enter(&replay->rules, command->starter)->key;
}

/* The first reading of the journal: who wrote what, and which lines failed. */
static void gather(struct replay *replay, struct entry *entry, struct recipe_line *line)
{
    if (entry->kind == ENTRY_COMMAND) {
        struct started command = started_take(entry);
        map_enter(&replay->commands, history_key(replay->number).text)->value = line;
        if (command.by == TRAIL_BY_DRIVER && !line->parent)
            note_start(replay, line, &command);
        line->makes_folder |= command.argv.count > 0 && text_ends(*command.argv.items, "mkdir");
        started_free(&command);
    } else if (entry->kind == ENTRY_UNIT && replay->has_shared) {
        note_unit(replay, line, entry);
    } else if (entry->kind == ENTRY_PRODUCT) {
        note_write(replay, line, product_take_output(entry));
    } else if (entry->kind == ENTRY_WROTE) {
        note_write(replay, line, entry_take(entry));
    } else if (entry->kind == ENTRY_READ || entry->kind == ENTRY_MOVED ||
               entry->kind == ENTRY_LINKED) {
        note_read(replay, line, entry_take(entry));
        if (entry->kind != ENTRY_READ)
            note_write(replay, line, entry_take(entry));
    }
    line->broke |= entry->kind == ENTRY_BROKE || entry->kind == ENTRY_FAILED;
    if (entry->kind == ENTRY_BROKE || entry->kind == ENTRY_ENDED)
        line->end = replay->time;
}

/* A $(shell) has no rule. kbuild has one read its release for each recipe, which none then uses. */
static void check_overtaking(struct replay *replay, const struct note *note, const char *path)
{
    const struct written *const file = map_get(&replay->files, path);
    const struct recipe_line *const line = file ? line_of(replay, note->line) : NULL;

    if (!file || isdigit((unsigned char)*line->rule) || file->line->end < note->time ||
        file->line->first->start > line->start)
        return;
    for (const struct recipe_line *above = line; above; above = above->parent)
        if (above->first == file->line->first)
            return;
    if (!inputs_is_tools_note(path) && !strstr(path, "/__pycache__/") &&
        depfile_judge(path) != DEPFILE_YES)
        accuse(replay, line, "looked for", path,
               mem_format("which %s had yet to finish", name_of(file->rule)));
}

/* Only a look that has a say counts. What a folder is listed for is not known, so there only
 * sources that stay do. */
static void check_looks(struct replay *replay, const struct history *history)
{
    struct dataflow flow = dataflow_trace(history, SINKS_COMMANDS);
    struct strvec sources = {0};

    for (size_t i = 0; i < replay->files.count; i++)
        if (language_is_source(replay->files.entries[i].key) &&
            fs_exists(replay->files.entries[i].key))
            strvec_add(&sources, replay->files.entries[i].key);
    for (size_t i = 0; i < history->note_count && !replay->evidence; i++) {
        const struct note *const note = &history->notes[i];
        if (note->kind != ENTRY_STEERED && !dataflow_heeds(&flow, note))
            continue;
        if (note->kind == ENTRY_READ || note->kind == ENTRY_STEERED)
            check_overtaking(replay, note, note->first);
        const enum look look = note->kind == ENTRY_LOOKED ? (enum look)note->first[0] : 0;
        if (look != LOOK_OPENED && look != LOOK_INCLUDED && look != LOOK_TESTED &&
            look != LOOK_MATCHED && look != LOOK_LISTED)
            continue;
        char *const spelt = history_looked_at(note);
        char *const path =
            path_clean(look == LOOK_LISTED ? spelt : "/", look == LOOK_LISTED ? "*" : spelt);
        if (session_holds(history->session, path))
            check_overtaking(replay, note, path);
        for (size_t s = 0; s < sources.count && strchr(path, '*'); s++)
            if (fnmatch(path, sources.items[s], FNM_PATHNAME) == 0)
                check_overtaking(replay, note, sources.items[s]);
        free(spelt);
        free(path);
    }
    strvec_free(&sources);
    dataflow_free(&flow);
}

/* Checks a line's use of the file at an absolute path, which it missed or else read or named. */
static void check_use(struct replay *replay, const struct recipe_line *line, const char *spelt,
                      bool missed)
{
    char *const path = path_locate(spelt);
    const struct written *const file = map_get(&replay->files, path);
    const bool is_others = file && file->rule != line->rule;
    const char *const verb = missed ? "missed" : "used";

    if (is_others && file->time > (line->broke ? line->start : replay->time))
        accuse(replay, line, verb, path, mem_format("which %s wrote later", name_of(file->rule)));
    else if (line->broke && is_others && (missed || !fs_exists(path)))
        accuse(replay, line, verb, path, "which was removed meanwhile");
    else if (line->broke && missed && !file && !line->makes_folder && fs_is_folder(path))
        accuse(replay, line, verb, path, "which was made later");
    free(path);
}

/* The second reading, if something failed: what each line went by. */
static void check(struct replay *replay, struct entry *entry, struct recipe_line *line)
{
    if (entry->kind == ENTRY_MISSED || (entry->kind == ENTRY_READ && line->broke))
        check_use(replay, line, entry_take(entry), entry->kind == ENTRY_MISSED);
    if (entry->kind != ENTRY_COMMAND || !line->broke)
        return;
    struct started command = started_take(entry);
    /* A make's arguments are what it is there to write. */
    for (size_t i = 0; i < command.argv.count && !text_ends(*command.argv.items, "make"); i++) {
        char *const path = path_join(command.directory, command.argv.items[i]);
        check_use(replay, line, path, false);
        free(path);
    }
    started_free(&command);
}

static void read_journal(struct replay *replay, const char *path,
                         void (*visit)(struct replay *, struct entry *, struct recipe_line *))
{
    FILE *const journal = fopen(path, "re");
    struct entry entry = {0};

    replay->number = 1;
    for (replay->time = 1; journal && entry_read(&entry, journal); replay->time++) {
        visit(replay, &entry, line_of(replay, entry.line));
        replay->number += (int64_t)(sizeof(uint32_t) + entry.bytes.length);
    }
    if (journal)
        fclose(journal);
    buf_free(&entry.bytes);
}

static bool has_word(const char *text, const char *word)
{
    for (const char *at = text; *word && (at = strstr(at, word)); at++)
        if (at > text && !isalnum((unsigned char)at[-1]) &&
            !isalnum((unsigned char)at[strlen(word)]) && !strchr("._-", at[-1]) &&
            !strchr("._-", at[strlen(word)]))
            return true;
    return false;
}

char *race_find(const struct history *history, bool failed, const char *complaint)
{
    struct replay replay = {0};

    read_journal(&replay, history->session->journal, gather);
    check_looks(&replay, history);
    if (failed)
        read_journal(&replay, history->session->journal, check);
    /* As in "No rule to make target 'x.h'", where x.h is a by-product of another rule. */
    for (size_t i = 0; i < replay.files.count && !replay.evidence; i++) {
        const struct map_entry *const file = &replay.files.entries[i];
        if (has_word(complaint, path_base(file->key)))
            replay.evidence =
                mem_format("make missed %s, which %s wrote later", path_base(file->key),
                           name_of(((const struct written *)file->value)->rule));
    }
    map_free_all(&replay.lines);
    map_free_all(&replay.files);
    map_free(&replay.rules);
    map_free(&replay.commands);
    map_free(&replay.recipes);
    return replay.evidence;
}
