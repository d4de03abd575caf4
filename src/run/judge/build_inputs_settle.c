/* The second step: holds each look against the user's tree. */
#include "run/judge/build_inputs.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/resolver.h"
#include "base/text.h"
#include "record/depfile.h"
#include "record/inputs.h"
#include "record/repository.h"

#include <stdlib.h>

/* What someone edited while the build ran may not be what the build read. */
static bool changed_meanwhile(const struct build_inputs *inputs, const struct stat *status)
{
    return inputs->start != 0 && S_ISREG(status->st_mode) &&
           fs_nanoseconds(status->st_ctim) > inputs->start;
}

/* Tells whether a listed file is an earlier build's or gmpp's own. To read every file of a tree
 * would take long, so a depfile is sought only where make or its name suggests one. */
static bool is_by_product(const struct build_inputs *inputs, const struct config *config,
                          const char *path)
{
    char *const key = mem_format("%c%s", LOOK_INCLUDED, path);
    const bool may_be_depfile = text_ends(path, ".d") || map_find(&inputs->seen, key);

    free(key);
    return inputs_is_result(config, path) || (may_be_depfile && depfile_judge(path) == DEPFILE_YES);
}

static void settle_listing(const struct build_inputs *inputs, const struct seen *seen,
                           struct config *config)
{
    struct input input = {.kind = seen->look == LOOK_LISTED ? INPUT_LISTING : INPUT_SEARCHED,
                          .path = seen->path};
    struct strvec paths = {0};
    struct map made = {0}, late = {0}; /* the late are in neither list, so they count as new */

    for (size_t i = 0; i < seen->made.count; i++)
        map_add(&made, seen->made.items[i]);
    inputs_list(seen->path, &paths);
    for (size_t i = 0; i < paths.count; i++) {
        const char *const path = paths.items[i];
        struct stat status;
        if (lstat(path, &status) == 0 && changed_meanwhile(inputs, &status))
            map_add(&late, path);
        else if (!map_find(&made, path) &&
                 (input.kind == INPUT_SEARCHED || !is_by_product(inputs, config, path)))
            strvec_add(&input.names, config_short_path(config, path));
    }
    for (size_t i = 0; i < made.count; i++)
        if (!map_find(&late, made.entries[i].key))
            strvec_add(&input.ignored, config_short_path(config, made.entries[i].key));
    strvec_sort_unique(&input.names);
    strvec_sort_unique(&input.ignored);
    *MEM_APPEND(config->inputs, config->input_count) = input;
    strvec_free(&paths);
    map_free(&made);
    map_free(&late);
}

struct settling {
    const struct build_inputs *inputs;
    struct config *config;
    struct resolver resolver;
    struct map read_by_units;
    struct map remade; /* what an earlier build had left, and this one made again */
};

/* Returns the path as it was spelt, so that a link on the way is watched too; unless the link is
 * the build's own. */
static char *path_in_tree(struct settling *settling, const struct seen *seen)
{
    char *const clean = path_clean("/", seen->path);

    if (text_is(resolver_follow(&settling->resolver, clean), seen->resolved))
        return clean;
    free(clean);
    return mem_strdup(seen->resolved);
}

static enum input_kind kind_of_made(const struct settling *settling, const struct seen *seen)
{
    return map_find(&settling->read_by_units, seen->resolved) && !seen->is_template
               ? INPUT_GENERATED
               : INPUT_DEFAULT;
}

/* Each of these fills in the kind, and returns false if the look is no input. */
static bool settle_absent(const struct settling *settling, const struct seen *seen,
                          struct input *input)
{
    input->digest = seen->digest;
    if (!seen->is_touched)
        input->kind = seen->look == LOOK_INCLUDED ? INPUT_IDLE : INPUT_ABSENT;
    else
        input->kind = kind_of_made(settling, seen);
    return seen->look != LOOK_EXTENDED && (!seen->is_touched || digest_is_known(seen->digest));
}

static enum input_kind kind_of_file(const struct settling *settling, const struct seen *seen)
{
    if (map_find(&settling->remade, seen->resolved))
        return kind_of_made(settling, seen);
    switch (seen->look) {
    case LOOK_TESTED:
    case LOOK_DATED:
        return INPUT_PRESENT;
    case LOOK_MEASURED:
        return INPUT_SIZE;
    case LOOK_TIMED:
        return INPUT_TIME;
    case LOOK_WEIGHED: /* an earlier build may have made a file from it, but not by a link */
        return map_find(&settling->read_by_units, seen->resolved) ||
                       text_among(path_suffix(seen->path), ".ld .lds .s")
                   ? INPUT_PRESENT
                   : INPUT_FILE;
    default:
        return INPUT_FILE;
    }
}

static bool settle_present(const struct settling *settling, const struct seen *seen,
                           const struct stat *status, struct input *input)
{
    const bool is_doubted = changed_meanwhile(settling->inputs, status);
    const bool was_read =
        seen->look == LOOK_OPENED || seen->look == LOOK_INCLUDED || seen->look == LOOK_EXTENDED;

    /* What the build writes anew is its output, unless it first reads it, as with .config. */
    if (seen->is_touched && !was_read && !is_doubted && !seen->is_template)
        return false;
    enum depfile_verdict depfile = depfile_judge(input->path);
    if (depfile != DEPFILE_NO && !seen->is_touched &&
        map_find(repository_files(settling->config->tree), seen->resolved))
        depfile = DEPFILE_NO; /* it is the user's, whatever it looks like */
    if (seen->look == LOOK_INCLUDED && depfile != DEPFILE_NO) {
        input->kind = INPUT_IDLE;
        input->stamp = stamp_of(status);
        return !seen->is_touched || depfile == DEPFILE_BLANK;
    }
    input->kind = S_ISREG(status->st_mode) ? kind_of_file(settling, seen) : INPUT_PRESENT;
    if (input->kind == INPUT_PRESENT)
        input->digest = stamp_shape(input->path);
    else if (!is_doubted)
        input->stamp = stamp_of(status);
    return depfile != DEPFILE_YES &&
           (input->kind == INPUT_PRESENT || input->kind == INPUT_SIZE ||
            input->kind == INPUT_TIME || is_doubted || digest_file(input->path, &input->digest));
}

static bool settle_path(struct settling *settling, const struct seen *seen, struct input *input)
{
    struct stat status;

    switch (seen->look) {
    case LOOK_FOLLOWED:
        input->kind = INPUT_PRESENT;
        if (lstat(input->path, &status) != 0 ||
            text_is(resolver_follow(&settling->resolver, input->path), input->path))
            return false;
        break;
    case LOOK_REF:
        input->kind = INPUT_REF;
        break;
    case LOOK_TRACKED:
        input->kind = INPUT_TRACKED;
        break;
    case LOOK_CHECKOUT:
        input->kind = INPUT_CHECKOUT;
        strvec_add(&input->names, digest_name(repository_edits(settling->config->tree)).text);
        break;
    default:
        return stat(input->path, &status) == 0 ? settle_present(settling, seen, &status, input)
                                               : settle_absent(settling, seen, input);
    }
    input->digest = inputs_digest(settling->config, input);
    return true;
}

/* An input with no digest counts as changed. */
static void settle_unexplained(const struct build_inputs *inputs, struct config *config)
{
    for (size_t i = 0; i < inputs->unexplained.count; i++) {
        const char *const path = inputs->unexplained.entries[i].key;
        struct stat status;
        if (stat(path, &status) == 0 && changed_meanwhile(inputs, &status) &&
            !inputs_is_result(config, path))
            *MEM_APPEND(config->inputs, config->input_count) =
                (struct input){.kind = INPUT_FILE, .path = mem_strdup(path)};
    }
}

/* To find it takes git, so it is left to verdicts and updates, as the images' inputs are. */
static void settle_skipped(const struct build_inputs *inputs, struct config *config)
{
    struct input input = {.kind = INPUT_SKIPPED, .path = mem_strdup(config->tree)};

    for (size_t i = 0; i < inputs->targets.count; i++)
        strvec_add(&input.names, config_short_path(config, inputs->targets.items[i]));
    strvec_sort_unique(&input.names);
    input.digest = inputs_digest(config, &input);
    *MEM_APPEND(config->image.inputs, config->image.input_count) = input;
}

void build_inputs_settle(const struct build_inputs *inputs, struct config *config)
{
    struct input written = {.kind = INPUT_WRITTEN, .path = mem_strdup(config->tree)};
    struct settling settling = {inputs, config, .resolver.known = {0}};
    struct map taken = {0};

    for (size_t i = 0; i < inputs->written.count; i++)
        map_add(&settling.resolver.unfollowed, inputs->written.items[i]);
    for (size_t i = 0; i < config->file_count; i++)
        map_add(&settling.read_by_units, config->files[i].path);
    for (size_t i = 0; i < config->carried_count; i++)
        if (config->carried[i].owner == CARRIED_BUILDS)
            map_add(&settling.remade, config->carried[i].path);
    for (size_t i = 0; i < inputs->seen.count; i++) {
        const struct seen *const seen = inputs->seen.entries[i].value;
        if (seen->look == LOOK_LISTED || seen->look == LOOK_SEARCHED) {
            settle_listing(inputs, seen, config);
            continue;
        }
        struct input input = {.path = path_in_tree(&settling, seen)};
        const bool is_input = settle_path(&settling, seen, &input) &&
                              (input.kind == INPUT_FILE || !inputs_is_result(config, input.path));
        char *const key = mem_format("%u%s", input.kind, input.path);
        if (is_input && map_add(&taken, key))
            *MEM_APPEND(config->inputs, config->input_count) = input;
        else
            free(input.path);
        free(key);
    }
    settle_unexplained(inputs, config);
    if (inputs->patterns.count > 0)
        *MEM_APPEND(config->inputs, config->input_count) = (struct input){
            .kind = INPUT_PATTERNS, .path = mem_strdup(config->tree), .names = inputs->patterns};
    for (size_t i = 0; i < inputs->written.count; i++)
        strvec_add(&written.names, config_short_path(config, inputs->written.items[i]));
    strvec_sort_unique(&written.names);
    *MEM_APPEND(config->inputs, config->input_count) = written;
    settle_skipped(inputs, config);
    resolver_free(&settling.resolver);
    map_free(&settling.read_by_units);
    map_free(&settling.remade);
    map_free(&taken);
}
