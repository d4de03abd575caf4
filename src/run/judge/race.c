/* The journal has every line's reads, misses and writes in the order of time. Three patterns in it
 * are races:
 *
 *   - A rule or its compiler reads back a file of its own that another rule has written since.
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
#include "run/judge/graph.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct recipe_line {
    const char *rule; /* its target, or its own id; compared by address */
    size_t start;     /* times are counts of entries */
    bool broke, makes_folder;
};

struct written {
    const char *rule, *rule_before; /* the last to write it, and the last other one */
    size_t time;
};

struct replay {
    struct map lines, rules, files;
    size_t time;
    bool has_shared; /* some file has been written by two rules */
    char *evidence;
};

static struct recipe_line *line_of(struct replay *replay, int64_t id)
{
    char name[24];

    snprintf(name, sizeof name, "%" PRId64, id);
    struct map_entry *const entry = map_enter(&replay->lines, name);
    if (!entry->value) {
        struct recipe_line *const line = entry->value = mem_alloc(1, sizeof *line);
        *line = (struct recipe_line){.rule = entry->key, .start = replay->time};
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
                             replay->time};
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

/* The first reading of the journal: who wrote what, and which lines failed. */
static void gather(struct replay *replay, struct entry *entry, struct recipe_line *line)
{
    if (entry->kind == ENTRY_COMMAND) {
        struct started command = started_take(entry);
        if (command.by == TRAIL_BY_DRIVER && *command.starter)
            line->rule = map_enter(&replay->rules, command.starter)->key;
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

    for (replay->time = 1; journal && entry_read(&entry, journal); replay->time++)
        visit(replay, &entry, line_of(replay, entry.line));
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

char *race_find(const struct session *session, bool failed, const char *complaint)
{
    struct replay replay = {0};

    read_journal(&replay, session->journal, gather);
    if (failed)
        read_journal(&replay, session->journal, check);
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
    return replay.evidence;
}
