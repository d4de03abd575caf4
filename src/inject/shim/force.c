/* A step's result is made once, as SCRATCH/real/ID/NAME, under a lock on that folder. From there
 * it is copied over each placeholder that is read. An input that has since been removed or
 * rewritten is taken from that folder too, so the build may clean up behind itself. */
#include "inject/shim/force.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "inject/shim/late.h"
#include "inject/wire/rawfile.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

static bool force_path(const struct shim *shim, const char *path);
static const char *make_real(const struct shim *shim, int64_t id);

static bool is_in_place(const struct step_input *input)
{
    return rawfile_placeholder(AT_FDCWD, input->path, NULL) == input->id;
}

struct needs {
    const struct shim *shim;
    const struct step *step;
};

static bool make_input(size_t index, void *context)
{
    const struct needs *const needs = context;
    const struct step_input *const input = &needs->step->inputs[index];
    struct stat status;

    if (input->id != 0)
        return is_in_place(input) ? force_path(needs->shim, input->path)
                                  : make_real(needs->shim, input->id) != NULL;
    return (stat(input->path, &status) == 0 && fs_nanoseconds(status.st_mtim) == input->mtime) ||
           late_stuck(needs->shim, needs->step, mem_format("%s has changed since", input->path));
}

/* Names the saved result of each input that is no longer where it was. */
static void redirect_inputs(const struct shim *shim, const struct step *step)
{
    for (size_t i = 0; i < step->input_count; i++) {
        const struct step_input *const input = &step->inputs[i];
        const char *const result = input->id && input->at ? make_real(shim, input->id) : NULL;
        if (result && !fs_same_contents(result, input->path))
            step->argv.items[input->at] = mem_strdup(result);
    }
}

static void free_step(struct step *step)
{
    strvec_free(&step->argv);
    strvec_free(&step->env);
    strvec_free(&step->sides);
    strvec_free(&step->resume);
    free(step->inputs);
}

static char *failure_path(const char *result)
{
    return mem_format("%s.failed", result);
}

/* Runs a step whose inputs are made, unless another process has. how is for flock. */
static bool make_locked(const struct shim *shim, struct step *step, const char *result, int how)
{
    fs_make_parents(result);
    const int lock = open(path_parent(result), O_RDONLY | O_CLOEXEC);
    const bool may_run = flock(lock, how) == 0 || errno != EWOULDBLOCK;
    bool made = fs_exists(result);

    if (may_run && !made && !fs_exists(failure_path(result))) {
        redirect_inputs(shim, step);
        made = late_make(shim, step, result, step->base ? make_real(shim, step->base) : NULL);
        if (!made)
            fs_write_file(failure_path(result), "", 0);
    }
    close(lock);
    return made;
}

static void compile_ahead(const struct shim *shim, int64_t id);

static bool compile_input(size_t index, void *context)
{
    const struct needs *const needs = context;

    compile_ahead(needs->shim, needs->step->inputs[index].id);
    return true;
}

/* Does the compiles behind a step, passing over any that is under way. Two recipes that need one
 * library then share its objects between them, where one would wait on the other for each. */
static void compile_ahead(const struct shim *shim, int64_t id)
{
    if (id < STEP_FIRST)
        return;
    struct step step = step_load(shim, id);
    const char *const result = late_result_path(shim, id, step.output);

    if (step.kind == STEP_COMPILE && !fs_exists(result)) {
        make_locked(shim, &step, result, LOCK_EX | LOCK_NB);
    } else if (!fs_exists(result)) {
        compile_ahead(shim, step.base);
        jobs_each(&shim->jobs, step.input_count, compile_input, &(struct needs){shim, &step});
    }
    free_step(&step);
}

/* Returns the path of a step's result, or NULL. */
static const char *make_real(const struct shim *shim, int64_t id)
{
    if (id < STEP_FIRST)
        return NULL;
    struct step step = step_load(shim, id);
    const char *const result = late_result_path(shim, id, step.output);
    bool made = fs_exists(result);

    if (!made && !fs_exists(failure_path(result)) && (!step.base || make_real(shim, step.base)) &&
        force_path(shim, step.program) &&
        jobs_each(&shim->jobs, step.input_count, make_input, &(struct needs){shim, &step}))
        made = make_locked(shim, &step, result, LOCK_EX);
    free_step(&step);
    return made ? result : NULL;
}

static bool force_path(const struct shim *shim, const char *path)
{
    struct stat status;
    const int64_t id = stat(path, &status) == 0 ? rawfile_placeholder(AT_FDCWD, path, &status) : 0;

    if (id == 0)
        return true;
    const char *const resolved = path_resolve(path), *const result = make_real(shim, id);
    if (rawfile_was_read(&status))
        shim_note(shim, ENTRY_PEEKED, resolved);
    if (id == STEP_UNREAL)
        shim_note(shim, ENTRY_UNREAL, resolved);
    if (result && rawfile_placeholder(AT_FDCWD, path, NULL) == id &&
        !late_copy_over(result, resolved, &status))
        diag_fatal("cannot write %s:", path);
    return result != NULL;
}

struct wanted {
    const struct shim *shim;
    struct strvec paths;
    const char *need;
};

/* Returns the shim, with the need for one of the paths. */
static struct shim needing(const struct wanted *wanted, size_t index)
{
    struct shim shim = *wanted->shim;

    shim.need =
        wanted->need ? wanted->need : mem_format("reads %s", path_base(wanted->paths.items[index]));
    return shim;
}

static bool force_wanted(size_t index, void *context)
{
    const struct wanted *const wanted = context;
    const struct shim shim = needing(wanted, index);

    return force_path(&shim, wanted->paths.items[index]);
}

static bool compile_wanted(size_t index, void *context)
{
    const struct wanted *const wanted = context;
    const struct shim shim = needing(wanted, index);

    compile_ahead(&shim, rawfile_placeholder(AT_FDCWD, wanted->paths.items[index], NULL));
    return true;
}

/* The commands of a pipeline have one job slot between them, so they take turns. */
static void compile_all_wanted(struct wanted *wanted)
{
    const struct shim *const shim = wanted->shim;
    const int lock = open(mem_format("%s/line-%" PRId64, shim->session->scratch, shim->line.id),
                          O_RDONLY | O_CREAT | O_CLOEXEC, 0600);

    flock(lock, LOCK_EX);
    jobs_each(&shim->jobs, wanted->paths.count, compile_wanted, wanted);
    close(lock);
}

bool force_paths(const struct shim *shim, char *const *paths, const char *need)
{
    struct wanted wanted = {.shim = shim, .need = need};

    for (; paths && *paths; paths++)
        if (rawfile_placeholder(AT_FDCWD, *paths, NULL))
            strvec_add(&wanted.paths, *paths);
    if (wanted.paths.count > 0 && !(shim->line.flags & LINE_PASSIVE))
        compile_all_wanted(&wanted);
    const bool made = jobs_each(&shim->jobs, wanted.paths.count, force_wanted, &wanted);
    strvec_free(&wanted.paths);
    return made;
}

bool force_program(const struct shim *shim)
{
    return force_paths(shim, (char *const[]){(char *)shim->program, NULL},
                       mem_format("runs %s", path_base(shim->program)));
}

int64_t force_remember(const struct shim *shim, const char *path)
{
    const int64_t id = step_save(shim, &(struct step){.kind = STEP_SIDE, .output = path});
    const char *const result = late_result_path(shim, id, path);

    if (!fs_make_parents(result) || !fs_copy_file(path, result))
        diag_fatal("cannot save %s:", path);
    return id;
}
