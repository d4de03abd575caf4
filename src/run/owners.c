#include "run/owners.h"

#include "base/diag.h"
#include "base/fs.h"
#include "base/map.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "lang/cc/language.h"
#include "record/inputs.h"
#include "record/load.h"
#include "record/real.h"
#include "record/repository.h"
#include "run/repeat.h"
#include "run/variables.h"
#include "run/withhold.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const struct carried_file *find(const struct config *config, const char *path)
{
    for (size_t i = 0; i < config->carried_count; i++)
        if (text_is(config->carried[i].path, path))
            return &config->carried[i];
    return NULL;
}

static char *making_key(const char *path, struct digest contents)
{
    return mem_format("%s%s", digest_name(contents).text, path);
}

/* Maps each key to the board's name. The bare path is entered too, as a quick first test. */
static void add_makings(const struct config *board, struct map *makings)
{
    for (size_t i = 0; i < board->carried_count + board->file_count; i++) {
        const bool is_carried = i < board->carried_count;
        const struct file *const file = is_carried ? NULL : &board->files[i - board->carried_count];
        const char *const path = file ? file->path : board->carried[i].path;
        if (file && !file->kept)
            continue;
        map_add(makings, path);
        map_adopt(makings, making_key(path, file ? file->digest : board->carried[i].made))->value =
            board->name;
    }
}

static bool some_board_makes(struct owners *owners, const char *path, struct digest contents)
{
    char *const key = making_key(path, contents);
    struct strvec names = {0};

    if (!owners->has_read)
        load_names(owners->out, &names);
    for (size_t b = 0; b < names.count; b++)
        add_makings(load_glance(owners->out, names.items[b]), &owners->makings);
    owners->has_read = true;
    const bool makes = map_find(&owners->makings, key) != NULL;
    strvec_free(&names);
    free(key);
    return makes;
}

bool owners_know_builds(struct owners *owners, const char *name, const char *path,
                        const struct suspect *suspect)
{
    if (!owners->last)
        owners->last = load_glance(owners->out, name);
    const struct carried_file *const file = find(owners->last, path);
    return (!suspect->is_template &&
            (file ? file->owner == CARRIED_BUILDS : inputs_was_written(owners->last, path))) ||
           some_board_makes(owners, path, suspect->file.found);
}

bool owners_made_it(const struct request *request, const char *out, const struct config *config,
                    const struct carried_file *file)
{
    const struct config *const last = load_glance(out, request->config);
    struct config now = {.tree = config->tree};
    bool is_there = false;

    repeat_record(request, &now);
    for (size_t i = 0; i < last->file_count; i++)
        is_there |= text_is(last->files[i].path, file->path) &&
                    digest_same(last->files[i].digest, file->found);
    return is_there && last->problems.count == 0 && withhold_same_request(last, &now.request);
}

/* The memo is among the kept results, so it is private, and serves in no copy of the folder. A run
 * that is made aside has none. */
static char *memo_path(const struct folder *folder)
{
    const char *const real = folder->reuse_from ? NULL : real_open(folder);

    return real ? mem_format("%s/%s.carried", real, folder->config) : NULL;
}

static struct digest memo_seal(const char *path, const char *bytes, size_t length)
{
    const struct digest parts[] = {stamp_birth(path_parent(path)), digest_bytes(bytes, length)};

    return digest_bytes(parts, sizeof parts);
}

static bool builds_alike(const struct request *request, const struct folder *folder,
                         const char *tree)
{
    const struct config *const last = load_glance(folder->out, folder->config);
    struct config now = {.tree = mem_strdup(tree)};

    repeat_record(request, &now);
    bool is_alike = last->tree && text_is(last->tree, tree) && !last->is_foreign &&
                    withhold_same_request(last, &now.request) && variables_are_same(last) &&
                    !inputs_newly_tracked(last);
    for (size_t i = 0; i < last->input_count && is_alike; i++) {
        const struct input *const input = &last->inputs[i];
        is_alike = (input->kind == INPUT_FILE && language_of_file(input->path)) ||
                   input->kind == INPUT_CHECKOUT || !inputs_change(last, input);
    }
    return is_alike;
}

bool owners_recall(const struct ledger *ledger, const struct request *request,
                   const struct folder *folder, const char *tree)
{
    const char *const path = memo_path(folder);
    struct buf memo = {0};

    if (!path || !buf_read_file(&memo, path) || unlink(path) != 0 ||
        memo.length < sizeof(struct digest))
        return false;
    const size_t length = memo.length - sizeof(struct digest);
    const struct digest seal = memo_seal(path, memo.data, length);
    return memcmp(memo.data + length, &seal, sizeof seal) == 0 &&
           builds_alike(request, folder, tree) && ledger_resume(ledger, memo.data, length);
}

void owners_remember(const struct ledger *ledger, const struct folder *folder)
{
    struct buf memo = ledger_tried(ledger);
    const char *const path = memo_path(folder);

    if (!path)
        return;
    const struct digest seal = memo_seal(path, memo.data, memo.length);
    buf_add(&memo, &seal, sizeof seal);
    fs_write_file(path, memo.data, memo.length);
}

/* Tells of a file that a board's units read as the user's, and that another makes; or NULL. */
static const char *find_strayed(const struct config *board, const struct map *makings)
{
    for (size_t i = 0; i < board->file_count; i++) {
        const struct file *const file = &board->files[i];
        if (file->kept || !map_find(makings, file->path))
            continue;
        char *const key = making_key(file->path, file->digest);
        const char *const maker = map_get(makings, key);
        free(key);
        if (maker && !inputs_was_written(board, file->path) &&
            !map_find(repository_files(board->tree), file->path))
            return mem_format(
                "board '%s' reads %s and does not make it, but a build for '%s' left it",
                board->name, config_short_path(board, file->path), maker);
    }
    return NULL;
}

struct comparison owners_compare(const char *out, const struct strvec *names)
{
    struct map firsts = {0}; /* from a path to the first board's entry for it */
    struct owners owners = {.out = out};
    struct map boards = {0}, makings = {0};
    struct comparison found = {0};

    for (size_t b = 0; b < names->count; b++) {
        const struct config *const board = map_enter(&boards, names->items[b])->value =
            load_glance(out, names->items[b]);
        add_makings(board, &makings);
        for (size_t i = 0; i < board->carried_count; i++) {
            struct carried_file *const file = &board->carried[i];
            if (file->owner != CARRIED_DOUBTED)
                continue;
            const struct carried_file *const first = map_get(&firsts, file->path);
            const char *const name = config_short_path(board, file->path);
            if (first && !digest_same(first->made, file->made) && !found.contested)
                found.contested = mem_format("each board would make its own %s, but they were "
                                             "given the tree's, which may hold your settings",
                                             name);
            if (!first && some_board_makes(&owners, file->path, file->found))
                found.builds = name;
            if (!first)
                map_enter(&firsts, file->path)->value = file;
        }
    }
    for (size_t b = 0; b < boards.count && !found.contested; b++)
        found.contested = find_strayed(boards.entries[b].value, &makings);
    map_free(&boards);
    map_free(&makings);
    map_free(&owners.makings);
    map_free(&firsts);
    return found;
}

bool owners_object(const char *out, const struct strvec *names, const char *contested)
{
    if (!contested)
        return false;
    const char *const text = mem_format("%s. Remove it, or use --clean if git ignores it, and put "
                                        "any settings of yours in the command",
                                        contested);
    diag_warn("%s", text);
    for (size_t i = 0; i < names->count; i++)
        if (!fs_write_file(folder_objection(out, names->items[i]), text, strlen(text)))
            diag_fatal("cannot write to the output folder:");
    return true;
}
