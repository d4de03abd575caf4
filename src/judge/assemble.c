#include "judge/assemble.h"

#include "base/fs.h"
#include "base/hash.h"
#include "base/mem.h"
#include "base/path.h"
#include "journal/unprefix.h"
#include "store/layout.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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

/* The hash lets a file that is only touched later stay fresh. */
static struct file finish_file(const struct session *session, struct file file)
{
    struct stat status;

    if (!file.kept && stat(file.path, &status) == 0) {
        if (file.size < 0) {
            file.size = status.st_size;
            file.mtime = fs_nanoseconds(status.st_mtim);
        } else if (file.mtime == fs_nanoseconds(status.st_mtim)) {
            hash_file(file.path, &file.hash);
        }
    }
    file.path = mem_strdup(file.path);
    unprefix_text(session, file.path);
    return file;
}

/* What has become of one of the history's files. Both numbers count from one. */
struct place {
    uint32_t index;     /* in the configuration's files */
    size_t last_reader; /* a unit may spell one file in two ways */
};

static void add_unit(const struct history *history, struct unit unit, struct place *places,
                     struct config *config)
{
    const struct session *const session = history->session;
    size_t count = 0;

    for (size_t i = 0; i < unit.read_count; i++) {
        struct place *const place = &places[unit.reads[i]];
        if (place->index == 0) {
            *MEM_APPEND(config->files, config->file_count) =
                finish_file(session, history->files[unit.reads[i]]);
            place->index = (uint32_t)config->file_count;
        }
        if (place->last_reader != config->unit_count + 1)
            unit.reads[count++] = place->index - 1;
        place->last_reader = config->unit_count + 1;
    }
    unit.read_count = count;
    unit.config = config;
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
    *MEM_APPEND(config->units, config->unit_count) = unit;
}

static int compare_units(const void *left, const void *right)
{
    const struct unit *const a = left, *const b = right;
    int order = strcmp(a->source, b->source);

    if (order == 0)
        order = strcmp(a->object, b->object);
    for (size_t i = 0; order == 0 && i < a->arguments.count && i < b->arguments.count; i++)
        order = strcmp(a->arguments.items[i], b->arguments.items[i]);
    return order ? order : strverscmp(a->output, b->output);
}

static void add_failures(const struct history *history, struct config *config)
{
    for (size_t i = 0; i < history->note_count; i++) {
        const struct note *const note = &history->notes[i];
        if (note->kind != ENTRY_FAILED)
            continue;
        char *const problem = mem_format("%s (for %s) could not be preprocessed:\n%s",
                                         assemble_name(history->session, config, note->first),
                                         assemble_name(history->session, config, note->second),
                                         note->third ? note->third : "");
        unprefix_text(history->session, problem);
        for (size_t end = strlen(problem); problem[end - 1] == '\n';)
            problem[--end] = '\0';
        strvec_adopt(&config->problems, problem);
    }
    strvec_sort_unique(&config->problems);
}

static void add_inputs(const struct history *history, struct config *config)
{
    struct map seen = {0};

    for (size_t i = 0; i < history->file_count; i++)
        map_add(&seen, history->files[i].path);
    for (size_t i = 0; i < history->note_count; i++) {
        const struct note *const note = &history->notes[i];
        struct stat status;
        if (note->kind != ENTRY_INPUT || !map_add(&seen, note->first) ||
            stat(note->first, &status) != 0 || session_wrote(history->session, &status))
            continue;
        const struct file file = {
            .path = note->first, .size = status.st_size, .mtime = fs_nanoseconds(status.st_mtim)};
        const struct file done = finish_file(history->session, file);
        *MEM_APPEND(config->inputs, config->input_count) =
            (struct input){.path = done.path, .digest.low = done.hash, .stamp = stamp_of(&status)};
    }
    map_free(&seen);
}

/* Feature probes leave copies too. */
static void clear_kept(const struct config *config)
{
    char *const folder = path_join(config->folder, "kept");
    struct strvec names = {0};
    struct map wanted = {0};

    for (size_t i = 0; i < config->file_count; i++)
        if (config->files[i].kept)
            map_add(&wanted, config_file_contents(config, &config->files[i]));
    fs_list(folder, &names);
    for (size_t i = 0; i < names.count; i++) {
        char *const path = path_join(folder, names.items[i]);
        if (!map_find(&wanted, path))
            unlink(path);
        free(path);
    }
    map_free(&wanted);
    strvec_free(&names);
    free(folder);
}

void assemble_config(struct history *history, struct config *config)
{
    struct place *const places = mem_alloc(history->file_count, sizeof *places);

    config->folder = mem_strdup(history->session->stage);
    for (size_t i = 0; i < history->candidates.count; i++) {
        const struct candidate *const candidate = history->candidates.entries[i].value;
        if (candidate->unit == candidate)
            add_unit(history, candidate->captured.unit, places, config);
    }
    free(places);
    if (config->unit_count > 0)
        qsort(config->units, config->unit_count, sizeof *config->units, compare_units);
    add_inputs(history, config);
    add_failures(history, config);
    clear_kept(config);
}
