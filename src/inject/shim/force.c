/* A step's result is made once, as SCRATCH/real/ID/NAME, under a lock on that folder. From there
 * it is copied over each placeholder that is read. An input that has since been removed or
 * rewritten is taken from that folder too, so the build may clean up behind itself.
 *
 * A step runs in its own folder with its own environment, but writes none of the build's files:
 * these may be in use, or have been moved. A compile, and every side file, is sent to the step's
 * folder in the scratch space, under its own base name. */
#include "inject/shim/force.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/proc.h"
#include "base/text.h"
#include "inject/shim/capture.h"
#include "inject/shim/recall.h"
#include "inject/shim/step.h"
#include "inject/wire/rawfile.h"
#include "lang/cc/words.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

/* Returns where the product of the step with that id and output is kept. */
static char *result_path(const struct shim *shim, int64_t id, const char *output)
{
    return mem_format("%s/real/%" PRId64 "/%s", shim->session->scratch, id, path_base(output));
}

/* Where the step with that result writes a file that is called like path. */
static char *written_path(const char *result, const char *path)
{
    return mem_format("%s/.written/%s", path_parent(result), path_base(path));
}

/* A name beside path and spelt like it, since a thin archive holds the way to its members. */
static char *work_path(const char *path)
{
    return mem_format("%s/.gmpp%d%s", path_parent(path), (int)getpid(), path_suffix(path));
}

/* Tells the journal why a step cannot be done, and returns false. */
static bool stuck(const struct shim *shim, const struct step *step, const char *why)
{
    if (!shim->foresees)
        shim_note(shim, ENTRY_STUCK, mem_format("%s: %s", path_base(step->output), why));
    return false;
}

/* Copies so that a reader sees the old file or the new, never a part. The copy keeps the mode and
 * the times in old, unless that is NULL. */
static bool copy_over(const char *from, const char *to, const struct stat *old)
{
    const char *const work = work_path(to);

    return fs_copy_file(from, work) &&
           (!old ||
            (chmod(work, old->st_mode) == 0 &&
             utimensat(AT_FDCWD, work, (struct timespec[]){old->st_atim, old->st_mtim}, 0) == 0)) &&
           rename(work, to) == 0;
}

/* Puts another name for a file wherever argv has it, even inside -Wl,-Map=FILE,-x. */
static void rename_in_words(struct strvec *argv, const char *name, const char *other)
{
    for (size_t i = 1; i < argv->count; i++) {
        const char *const word = argv->items[i];
        for (const char *at = word; (at = strstr(at, name)); at++)
            if ((at == word || strchr("=,", at[-1])) && strchr(",", at[strlen(name)]))
                argv->items[i] =
                    mem_format("%.*s%s%s", (int)(at - word), word, other, at + strlen(name));
    }
}

/* Makes argv compile the source or, if what that reads has changed, the saved text. -E passes over
 * one pragma that changes macros, so a text with that is not what the compiler would have seen. */
static bool choose_compile(const struct shim *shim, struct step *step)
{
    struct buf text = {0};

    if (!fs_is_folder(step->directory) || !capture_is_current(shim->session, step->capture)) {
        const bool is_faithful =
            buf_read_file(&text, captured_text_path(shim->session, step->unit)) &&
            !strstr(text.data, "#pragma GCC optimize");
        buf_free(&text);
        if (!is_faithful)
            return stuck(shim, step, "what it is compiled from has changed since");
        step->capture = 0; /* it no longer tells what is compiled */
        strvec_free(&step->argv);
        strvec_add_all(&step->argv, step->resume.items);
        for (size_t i = 0; i < step->resume.count; i++)
            if (text_after(step->resume.items[i], "-finput-charset="))
                strvec_add(&step->argv, "-finput-charset=UTF-8");
    }
    strvec_add(&step->argv, "-o");
    step->output_at = step->argv.count;
    strvec_add(&step->argv, path_base(step->output)); /* until it is diverted */
    shim_note_compile(shim, step->source, NULL);
    return true;
}

/* Changes argv to name an output of our own, and returns its path. */
static const char *divert_output(struct step *step, const char *result)
{
    const char *name = written_path(result, result);

    fs_make_parents(name);
    for (size_t i = 0; i < step->sides.count; i++)
        rename_in_words(&step->argv, step->sides.items[i],
                        written_path(result, step->sides.items[i]));
    if (step->output_at == 0)
        return name;
    char **const word = &step->argv.items[step->output_at];
    const char *const spelt = *word + step->output_skip;
    if (step->kind == STEP_TOOL && step->sides.count == 0 && fs_is_folder(step->directory) &&
        fs_is_folder(path_parent(path_join(step->directory, spelt))))
        name = work_path(spelt);
    *word = mem_format("%.*s%s", (int)step->output_skip, *word, name);
    return path_join(step->directory, name);
}

static bool keep_side(const struct shim *shim, const struct step *step, const char *result)
{
    const char *const writer = result_path(shim, step->inputs[0].id, step->output);

    return rename(written_path(writer, step->output), result) == 0 ||
           stuck(shim, step, "its command did not write it");
}

/* Makes a step's product at result. base is the file that the step changes, or NULL. */
static bool run_step(const struct shim *shim, struct step *step, const char *result,
                     const char *base)
{
    const bool compiles = step->kind == STEP_COMPILE;
    struct recall recall = {.shim = shim, .is_noted = !compiles};

    if (step->kind == STEP_SIDE)
        return keep_side(shim, step, result);
    if (compiles && !choose_compile(shim, step))
        return false;
    shim_hook(shim, step->program, LINE_PASSIVE, &step->env);
    struct proc proc = {
        .argv = step->argv.items,
        .program = step->program,
        .directory = fs_is_folder(step->directory) ? step->directory : "/",
        .env = step->env.items,
        .in = open("/dev/null", O_RDONLY | O_CLOEXEC),
    };
    if (!base && step->output_at && (compiles || recall_suits(shim, step->program)))
        recall_name(&recall, &proc, &step->capture, compiles);
    const char *const work = divert_output(step, result);
    strvec_add(&recall.outputs, work);
    for (size_t i = 0; i < step->sides.count; i++)
        strvec_adopt(&recall.outputs, written_path(result, step->sides.items[i]));
    words_fit(&step->argv, mem_format("%s.args", result));
    proc.argv = step->argv.items;
    proc.out = step->output_at ? 0 : open(work, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    const bool made = (!base || fs_copy_file(base, work)) && recall_run(&recall, &proc) == 0 &&
                      (rename(work, result) == 0 || copy_over(work, result, NULL));
    if (!made)
        stuck(shim, step,
              recall.err.length   ? recall.err.data
              : recall.out.length ? recall.out.data
                                  : "it failed");
    close(proc.in);
    if (proc.out)
        close(proc.out);
    unlink(work);
    recall_free(&recall);
    return made;
}

enum { FEW = 3 };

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
           stuck(needs->shim, needs->step, mem_format("%s has changed since", input->path));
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
        made = run_step(shim, step, result, step->base ? make_real(shim, step->base) : NULL);
        if (!made && !shim->foresees)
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
    const char *const result = result_path(shim, id, step.output);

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
    const char *const result = result_path(shim, id, step.output);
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
    if (rawfile_was_read(&status) && id != STEP_FAILED)
        shim_note(shim, ENTRY_PEEKED, resolved);
    if (id == STEP_UNREAL)
        shim_note(shim, ENTRY_UNREAL, resolved);
    if (result && rawfile_placeholder(AT_FDCWD, path, NULL) == id &&
        !copy_over(result, resolved, &status))
        diag_fatal("cannot write %s:", path);
    return result != NULL;
}

struct wanted {
    const struct shim *shim;
    struct strvec paths; /* those that are needed, and then those that are foreseen */
    size_t needed;
    const char *need;
};

/* Returns the shim, with the need for one of the paths. */
static struct shim needing(const struct wanted *wanted, size_t index)
{
    struct shim shim = *wanted->shim;

    shim.foresees = index >= wanted->needed;
    shim.need = wanted->need ? wanted->need
                             : mem_format("%s %s", shim.foresees ? "may read" : "reads",
                                          path_base(wanted->paths.items[index]));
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

static char *foreseen_path(const struct shim *shim, int64_t id)
{
    return mem_format("%s/foreseen-%" PRId64, shim->session->scratch, id);
}

static void add_placeholders(struct strvec *paths, char *const *words)
{
    for (; words && *words; words++)
        if (rawfile_placeholder(AT_FDCWD, *words, NULL))
            strvec_add(paths, *words);
}

/* Adds placeholders with the suffix of the first path: those that were made next after it, and then
 * before. They take as long as the line's earlier demands, so at worst half the work is in vain. */
static void add_siblings(struct wanted *wanted, size_t most)
{
    const struct shim *const shim = wanted->shim;
    const char *const suffix = path_suffix(wanted->paths.items[0]);
    const int64_t first = rawfile_placeholder(AT_FDCWD, wanted->paths.items[0], NULL);
    FILE *const journal = fopen(shim->session->journal, "re");
    struct entry entry = {0};

    most += wanted->paths.count;
    for (int round = 0; journal && first >= STEP_FIRST && round < 2; round++) {
        fseeko(journal, round == 0 ? first - STEP_FIRST : 0, SEEK_SET);
        while (wanted->paths.count < most && entry_read(&entry, journal)) {
            const char *const path =
                entry.kind == ENTRY_PRODUCT ? product_take_output(&entry) : NULL;
            const int64_t id = path && text_is(path_suffix(path), suffix)
                                   ? rawfile_placeholder(AT_FDCWD, path, NULL)
                                   : 0;
            if (id >= STEP_FIRST && (round == 0 ? id > first : id < first) &&
                !fs_exists(foreseen_path(shim, id))) {
                fs_write_file(foreseen_path(shim, id), "", 0);
                strvec_add(&wanted->paths, path);
            }
        }
    }
    if (journal)
        fclose(journal);
    buf_free(&entry.bytes);
}

/* The commands of a pipeline have one job slot between them, so they take turns. The lock's size
 * counts the line's demands for one file: after a few, it is going through a list. */
static void compile_all_wanted(struct wanted *wanted, bool is_demand)
{
    const struct shim *const shim = wanted->shim;
    const int lock = open(mem_format("%s/line-%" PRId64, shim->session->scratch, shim->line.id),
                          O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    const int64_t first = rawfile_placeholder(AT_FDCWD, wanted->paths.items[0], NULL);

    flock(lock, LOCK_EX);
    if (is_demand && wanted->paths.count <= FEW && shim->jobs.tokens >= 0 &&
        fs_write_all(lock, "+", 1)) {
        const size_t demands = (size_t)lseek(lock, 0, SEEK_END);
        if (demands > FEW && !fs_exists(foreseen_path(shim, first)))
            add_siblings(wanted, demands);
    }
    jobs_each(&shim->jobs, wanted->paths.count, compile_wanted, wanted);
    close(lock);
}

static bool force(struct wanted *wanted, char *const *paths, char *const *foreseen, bool is_demand)
{
    add_placeholders(&wanted->paths, paths);
    wanted->needed = wanted->paths.count;
    wanted->shim->session->forcing += wanted->needed > 0;
    if (wanted->needed > 0 && !(wanted->shim->line.flags & LINE_PASSIVE)) {
        add_placeholders(&wanted->paths, foreseen);
        compile_all_wanted(wanted, is_demand);
    }
    const bool made = jobs_each(&wanted->shim->jobs, wanted->needed, force_wanted, wanted);
    wanted->shim->session->forcing -= wanted->needed > 0;
    strvec_free(&wanted->paths);
    return made;
}

bool force_paths(const struct shim *shim, char *const *paths, const char *need)
{
    return force(&(struct wanted){.shim = shim, .need = need}, paths, NULL, false);
}

bool force_demanded(const struct shim *shim, char **words, const char *need)
{
    char **rest = words;

    while (*rest && **rest)
        rest++;
    if (*rest)
        *rest++ = NULL;
    return force(&(struct wanted){.shim = shim, .need = need}, words, rest, !need);
}

bool force_program(const struct shim *shim)
{
    return force_paths(shim, (char *const[]){(char *)shim->program, NULL},
                       mem_format("runs %s", path_base(shim->program)));
}

int64_t force_remember(const struct shim *shim, const char *path)
{
    const int64_t id = step_save(shim, &(struct step){.kind = STEP_SIDE, .output = path});
    const char *const result = result_path(shim, id, path);

    if (!fs_make_parents(result) || !fs_copy_file(path, result))
        diag_fatal("cannot save %s:", path);
    return id;
}
