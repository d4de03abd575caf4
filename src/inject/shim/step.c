#include "inject/shim/step.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "inject/journal/entry.h"
#include "inject/wire/rawfile.h"
#include "lang/cc/language.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void add(struct step *step, struct step_input input)
{
    *MEM_APPEND(step->inputs, step->input_count) = input;
    step->placeholders += input.id != 0;
}

void step_add_input(struct step *step, size_t at, const char *path)
{
    char *const resolved = path_resolve(path);
    struct stat status;

    strvec_adopt(&step->product.inputs, resolved);
    if (stat(path, &status) != 0)
        step->misses |= language_is_object(path) || text_ends(path, ".a");
    else if (S_ISREG(status.st_mode))
        add(step, (struct step_input){at, resolved, rawfile_placeholder(AT_FDCWD, path, &status),
                                      fs_nanoseconds(status.st_mtim)});
}

void step_add_compiled(struct step *step, size_t at, int64_t id)
{
    add(step, (struct step_input){.at = at, .path = mem_strdup(""), .id = id});
}

void step_set_output(struct step *step, size_t at, size_t skip)
{
    const char *const name = step->argv.items[at] + skip;
    const char *const output = step->updates ? path_resolve(name) : path_locate(name);

    step->kind = STEP_TOOL;
    step->output_at = at;
    step->output_skip = skip;
    step->output = step->product.output = text_is(name, "-") ? name : output;
    if (step->updates) {
        step->base = rawfile_placeholder(AT_FDCWD, output, NULL);
        step->placeholders += step->base != 0;
        if (fs_exists(output))
            strvec_add(&step->product.inputs, output);
    }
}

int64_t step_save(const struct shim *shim, const struct step *step)
{
    struct entry entry = {.kind = ENTRY_STEP, .line = shim->line.id};
    struct strvec env = {0};

    strvec_add_all(&env, environ);
    entry_put_number(&entry, step->kind);
    entry_put(&entry, step->output);
    entry_put(&entry, shim->line.target);
    entry_put(&entry, path_resolve("."));
    entry_put(&entry, path_locate(shim->program));
    entry_put_list(&entry, &step->argv);
    entry_put_list(&entry, &env);
    entry_put_number(&entry, (int64_t)step->output_at);
    entry_put_number(&entry, (int64_t)step->output_skip);
    entry_put_list(&entry, &step->sides);
    entry_put(&entry, step->source ? step->source : "");
    entry_put_number(&entry, step->unit);
    entry_put_number(&entry, step->capture);
    entry_put_list(&entry, &step->resume);
    entry_put_number(&entry, step->base);
    entry_put_number(&entry, (int64_t)step->input_count);
    for (size_t i = 0; i < step->input_count; i++) {
        entry_put_number(&entry, (int64_t)step->inputs[i].at);
        entry_put(&entry, step->inputs[i].path);
        entry_put_number(&entry, step->inputs[i].id);
        entry_put_number(&entry, step->inputs[i].mtime);
    }
    strvec_free(&env);
    const int64_t place = entry_send(&entry, shim->session);
    return shim->session->broken ? STEP_FAILED : STEP_FIRST + place;
}

struct step step_load(const struct shim *shim, int64_t id)
{
    FILE *const journal = fopen(shim->session->journal, "re");
    struct entry entry = {0};
    struct step step = {0};

    if (!journal || fseeko(journal, id - STEP_FIRST, SEEK_SET) != 0 ||
        !entry_read(&entry, journal) || entry.kind != ENTRY_STEP)
        diag_fatal("the placeholder %" PRId64 " is not from this run", id);
    fclose(journal);
    step.kind = (unsigned)entry_take_number(&entry);
    step.output = entry_take(&entry);
    step.target = entry_take(&entry);
    step.directory = entry_take(&entry);
    step.program = entry_take(&entry);
    step.argv = entry_take_list(&entry);
    step.env = entry_take_list(&entry);
    step.output_at = (size_t)entry_take_number(&entry);
    step.output_skip = (size_t)entry_take_number(&entry);
    step.sides = entry_take_list(&entry);
    step.source = entry_take(&entry);
    step.unit = entry_take_number(&entry);
    step.capture = entry_take_number(&entry);
    step.resume = entry_take_list(&entry);
    step.base = entry_take_number(&entry);
    step.input_count = (size_t)entry_take_number(&entry);
    step.inputs = mem_alloc(step.input_count, sizeof *step.inputs);
    for (size_t i = 0; i < step.input_count; i++) {
        step.inputs[i].at = (size_t)entry_take_number(&entry);
        step.inputs[i].path = mem_strdup(entry_take(&entry));
        step.inputs[i].id = entry_take_number(&entry);
        step.inputs[i].mtime = entry_take_number(&entry);
    }
    return step;
}

/* The clock ticks coarsely, and a reading within the same tick must still count as later. */
static bool set_back(int fd)
{
    struct stat status;

    if (fstat(fd, &status) != 0)
        return false;
    status.st_mtim.tv_nsec -= status.st_mtim.tv_nsec > 0;
    return futimens(fd, (struct timespec[]){status.st_mtim, status.st_mtim}) == 0;
}

bool step_place(int64_t id, const char *path, bool is_program)
{
    char bytes[PLACEHOLDER_SIZE];

    memset(bytes, '\n', sizeof bytes);
    bytes[snprintf(bytes, sizeof bytes, PLACEHOLDER_MARK "%" PRId64, id)] = '\n';
    unlink(path);
    const int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, is_program ? 0777 : 0666);
    if (fd >= 0 && fs_write_all(fd, bytes, sizeof bytes) && set_back(fd) && close(fd) == 0)
        return true;
    diag_warn("cannot write %s:", path);
    return false;
}

bool step_place_sides(const struct shim *shim, const struct step *step, int64_t id)
{
    struct step_input writer = {.path = mem_strdup(""), .id = id};
    bool placed = true;

    for (size_t i = 0; i < step->sides.count && placed; i++) {
        const char *const path = step->sides.items[i];
        const struct step side = {
            .kind = STEP_SIDE, .output = path_locate(path), .inputs = &writer, .input_count = 1};
        if (shim_may_write(shim, path))
            placed = step_place(id < STEP_FIRST ? id : step_save(shim, &side), path, false);
    }
    free(writer.path);
    return placed;
}
