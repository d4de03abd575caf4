/* A step runs in its own folder with its own environment, but writes none of the build's files:
 * these may be in use, or have been moved. A compile, and every side file, is sent to the step's
 * folder in the scratch space, under its own base name. */
#include "inject/shim/late.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/proc.h"
#include "base/text.h"
#include "inject/shim/capture.h"
#include "inject/shim/recall.h"
#include "lang/cc/words.h"

#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

char *late_result_path(const struct shim *shim, int64_t id, const char *output)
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

bool late_stuck(const struct shim *shim, const struct step *step, const char *why)
{
    if (!shim->foresees)
        shim_note(shim, ENTRY_STUCK, mem_format("%s: %s", path_base(step->output), why));
    return false;
}

bool late_copy_over(const char *from, const char *to, const struct stat *old)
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
            return late_stuck(shim, step, "what it is compiled from has changed since");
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
    const char *const writer = late_result_path(shim, step->inputs[0].id, step->output);

    return rename(written_path(writer, step->output), result) == 0 ||
           late_stuck(shim, step, "its command did not write it");
}

bool late_make(const struct shim *shim, struct step *step, const char *result, const char *base)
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
                      (rename(work, result) == 0 || late_copy_over(work, result, NULL));
    if (!made)
        late_stuck(shim, step,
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
