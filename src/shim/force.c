/* A node's result is made once, as SCRATCH/real/ID/NAME, under a lock on that folder. From there
 * it is copied over each placeholder that is read. An input that has since been removed or
 * rewritten is taken from that folder too, so the build may clean up behind itself. */
#include "shim/force.h"

#include "base/buf.h"
#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/proc.h"
#include "cc/words.h"
#include "wire/sniff.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

static bool force_path(const struct step *step, const char *path);
static const char *make_real(const struct step *step, int64_t id);

static char *result_path(const struct step *step, int64_t id, const char *output)
{
    return mem_format("%s/real/%" PRId64 "/%s", step->session->scratch, id, path_base(output));
}

/* A name beside path and spelt like it, since a thin archive holds the way to its members. */
static char *work_path(const char *path)
{
    return mem_format("%s/.gmpp%d%s", path_parent(path), (int)getpid(), path_suffix(path));
}

static bool stuck(const struct step *step, const struct node *node, const char *why)
{
    step_note(step, ENTRY_STUCK, mem_format("%s: %s", path_base(node->output), why));
    return false;
}

/* Copies so that a reader sees the old file or the new, never a part. */
static bool copy_over(const char *from, const char *to, const struct stat *old)
{
    const char *const work = work_path(to);

    return fs_copy_file(from, work) &&
           (!old ||
            (chmod(work, old->st_mode) == 0 &&
             utimensat(AT_FDCWD, work, (struct timespec[]){old->st_atim, old->st_mtim}, 0) == 0)) &&
           rename(work, to) == 0;
}

static bool is_in_place(const struct node_input *input)
{
    return sniff_placeholder(AT_FDCWD, input->path, NULL) == input->id;
}

struct needs {
    const struct step *step;
    const struct node *node;
};

static bool make_input(size_t index, void *context)
{
    const struct needs *const needs = context;
    const struct node_input *const input = &needs->node->inputs[index];
    struct stat status;

    if (input->id != 0)
        return is_in_place(input) ? force_path(needs->step, input->path)
                                  : make_real(needs->step, input->id) != NULL;
    return (stat(input->path, &status) == 0 && fs_nanoseconds(status.st_mtim) == input->mtime) ||
           stuck(needs->step, needs->node, mem_format("%s has changed since", input->path));
}

/* Names the saved result of each input that is no longer where it was. */
static void redirect_inputs(const struct step *step, const struct node *node)
{
    for (size_t i = 0; i < node->input_count; i++) {
        const struct node_input *const input = &node->inputs[i];
        const char *const result = input->id && input->at ? make_real(step, input->id) : NULL;
        if (result && !fs_same_contents(result, input->path))
            node->argv.items[input->at] = mem_strdup(result);
    }
}

static bool run_node(const struct step *step, struct node *node, const char *result)
{
    char **const word = &node->argv.items[node->output_at];
    const char *const spelt = path_join(node->directory, *word + node->output_skip);
    const bool is_beside = node->kind == NODE_TOOL && fs_is_folder(node->directory) &&
                           fs_is_folder(path_parent(spelt));
    const char *const name = work_path(is_beside ? *word + node->output_skip : result);
    const char *const work = path_join(node->directory, name);
    struct buf messages = {0};

    if (node->base && !fs_copy_file(make_real(step, node->base), work))
        return stuck(step, node, "cannot copy it");
    redirect_inputs(step, node);
    *word = mem_format("%.*s%s", (int)node->output_skip, *word, name);
    words_fit(&node->argv, mem_format("%s.args", result));
    step_hook(step, node->program, LINE_PASSIVE, &node->env);
    const struct proc proc = {
        .argv = node->argv.items,
        .program = node->program,
        .directory = fs_is_folder(node->directory) ? node->directory : "/",
        .env = node->env.items,
        .in = open("/dev/null", O_RDONLY | O_CLOEXEC),
    };
    const bool made = proc_capture(&proc, &messages, &messages) == 0 &&
                      (rename(work, result) == 0 || copy_over(work, result, NULL));
    close(proc.in);
    unlink(work);
    return made || stuck(step, node, messages.data);
}

static bool keep_side(const struct step *step, struct node *node, const char *result)
{
    return (!sniff_placeholder(AT_FDCWD, node->output, NULL) &&
            copy_over(node->output, result, NULL)) ||
           stuck(step, node, "the link did not write it");
}

static void free_node(struct node *node)
{
    strvec_free(&node->argv);
    strvec_free(&node->env);
    free(node->inputs);
}

static char *failure_path(const char *result)
{
    return mem_format("%s.failed", result);
}

/* Runs a node whose inputs are made, unless another process has. how is for flock. */
static bool make_locked(const struct step *step, struct node *node, const char *result, int how)
{
    fs_make_parents(result);
    const int lock = open(path_parent(result), O_RDONLY | O_CLOEXEC);
    const bool may_run = flock(lock, how) == 0 || errno != EWOULDBLOCK;
    bool made = fs_exists(result);

    if (may_run && !made && !fs_exists(failure_path(result))) {
        made = (node->kind == NODE_SIDE ? keep_side : run_node)(step, node, result);
        if (!made)
            fs_write_file(failure_path(result), "", 0);
    }
    close(lock);
    return made;
}

static void compile_ahead(const struct step *step, int64_t id);

static bool compile_input(size_t index, void *context)
{
    const struct needs *const needs = context;

    compile_ahead(needs->step, needs->node->inputs[index].id);
    return true;
}

/* Does the compiles behind a node, passing over any that is under way. Two recipes that need one
 * library then share its objects between them, where one would wait on the other for each. */
static void compile_ahead(const struct step *step, int64_t id)
{
    if (id < NODE_FIRST)
        return;
    struct node node = node_load(step, id);
    const char *const result = result_path(step, id, node.output);

    if (node.kind == NODE_COMPILE && !fs_exists(result)) {
        make_locked(step, &node, result, LOCK_EX | LOCK_NB);
    } else if (!fs_exists(result)) {
        compile_ahead(step, node.base);
        jobs_each(&step->jobs, node.input_count, compile_input, &(struct needs){step, &node});
    }
    free_node(&node);
}

/* Returns the path of a node's result, or NULL. */
static const char *make_real(const struct step *step, int64_t id)
{
    if (id < NODE_FIRST)
        return NULL;
    struct node node = node_load(step, id);
    const char *const result = result_path(step, id, node.output);
    bool made = fs_exists(result);

    if (!made && !fs_exists(failure_path(result)) && (!node.base || make_real(step, node.base)) &&
        force_path(step, node.program) &&
        jobs_each(&step->jobs, node.input_count, make_input, &(struct needs){step, &node}))
        made = make_locked(step, &node, result, LOCK_EX);
    free_node(&node);
    return made ? result : NULL;
}

static bool force_path(const struct step *step, const char *path)
{
    struct stat status;
    const int64_t id = stat(path, &status) == 0 ? sniff_placeholder(AT_FDCWD, path, &status) : 0;

    if (id == 0)
        return true;
    const char *const resolved = path_resolve(path), *const result = make_real(step, id);
    if (id == NODE_UNREAL)
        step_note(step, ENTRY_UNREAL, resolved);
    if (result && sniff_placeholder(AT_FDCWD, path, NULL) == id &&
        !copy_over(result, resolved, &status))
        diag_fatal("cannot write %s:", path);
    return result != NULL;
}

struct wanted {
    const struct step *step;
    struct strvec paths;
};

static bool force_wanted(size_t index, void *context)
{
    const struct wanted *const wanted = context;
    return force_path(wanted->step, wanted->paths.items[index]);
}

static bool compile_wanted(size_t index, void *context)
{
    const struct wanted *const wanted = context;

    compile_ahead(wanted->step, sniff_placeholder(AT_FDCWD, wanted->paths.items[index], NULL));
    return true;
}

/* The commands of a pipeline have one job slot between them, so they take turns. */
static void compile_all_wanted(struct wanted *wanted)
{
    const struct step *const step = wanted->step;
    const int lock = open(mem_format("%s/line-%" PRId64, step->session->scratch, step->line.id),
                          O_RDONLY | O_CREAT | O_CLOEXEC, 0600);

    flock(lock, LOCK_EX);
    jobs_each(&step->jobs, wanted->paths.count, compile_wanted, wanted);
    close(lock);
}

bool force_paths(const struct step *step, char *const *paths)
{
    struct wanted wanted = {.step = step};

    for (; paths && *paths; paths++)
        if (sniff_placeholder(AT_FDCWD, *paths, NULL))
            strvec_add(&wanted.paths, *paths);
    if (wanted.paths.count > 0 && !(step->line.flags & LINE_PASSIVE))
        compile_all_wanted(&wanted);
    const bool made = jobs_each(&step->jobs, wanted.paths.count, force_wanted, &wanted);
    strvec_free(&wanted.paths);
    return made;
}

int64_t force_remember(const struct step *step, const char *path)
{
    const int64_t id = node_save(step, &(struct node){.kind = NODE_SIDE, .output = path});
    const char *const result = result_path(step, id, path);

    if (!fs_make_parents(result) || !fs_copy_file(path, result))
        diag_fatal("cannot save %s:", path);
    return id;
}
