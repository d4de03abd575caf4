#include "inject/shim/defer.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "inject/probe/probe.h"
#include "inject/shim/force.h"
#include "inject/shim/recall.h"

#include <stdlib.h>

/* Tells whether the step can be put off, and there is a reason to. */
static bool can_defer(const struct shim *shim, const struct step *step)
{
    return shim->profile ||
           (step->placeholders > 0 && !step->misses && !(shim->line.flags & LINE_NOTED) &&
            shim_may_write(shim, step->output));
}

static int64_t save(const struct shim *shim, struct step *step)
{
    if (shim->profile)
        return STEP_UNREAL;
    if (step->base != 0 && step->base < STEP_FIRST)
        return step->base;
    for (size_t i = 0; i < step->input_count; i++)
        if (step->inputs[i].id != 0 && step->inputs[i].id < STEP_FIRST)
            return step->inputs[i].id;
    if (step->updates && step->base == 0 && fs_exists(step->output))
        step->base = force_remember(shim, step->output);
    return step_save(shim, step);
}

static void report(const struct shim *shim, struct step *step)
{
    /* A linker takes these variables as it would options. */
    static const char *const options[] = {"LD_RUN_PATH", "LDEMULATION", "GNUTARGET"};

    step->product.is_noted = shim->line.flags & LINE_NOTED;
    strvec_add(&step->product.words, shim->program);
    strvec_add_all(&step->product.words, step->argv.items + 1);
    for (size_t i = 0; i < COUNT_OF(options); i++)
        if (getenv(options[i]))
            strvec_adopt(&step->product.words, mem_format("%s=%s", options[i], getenv(options[i])));
    product_report(shim->session, shim->line.id, &step->product);
}

int defer_step(const struct shim *shim, struct step *step)
{
    const char *const output = step->output;
    const int64_t id = save(shim, step);
    const bool is_program =
        step->product.kind == PRODUCT_PROGRAM || step->product.kind == PRODUCT_COPY;

    step->product.step = id;
    step->product.unwritten = !shim_may_write(shim, output);
    if (!step->product.unwritten && !step_place(id, output, is_program))
        return STATUS_FAILED;
    if (!step_place_sides(shim, step, id))
        return STATUS_FAILED;
    if (step->product.output)
        report(shim, step);
    return STATUS_FINE;
}

static int run(const struct shim *shim, const struct step *step, char *const *argv)
{
    struct recall recall = {.shim = shim, .is_noted = true};

    if (argv != shim->argv || step->updates || !recall_suits(shim, shim->program))
        return shim_run(shim, argv);
    strvec_add(&recall.outputs, step->output);
    strvec_add_all(&recall.outputs, step->sides.items);
    strvec_add_all(&recall.outputs, step->depfiles.items);
    return recall_run_now(&recall, step->captures, step->capture_count);
}

int defer_run_now(const struct shim *shim, struct step *step, char *const *argv)
{
    const char *const need = mem_format("really makes %s from it", path_base(step->output));

    if (!force_program(shim) || !force_paths(shim, step->product.inputs.items, need)) {
        diag_warn("cannot make %s, since an input could not be built", step->output);
        return STATUS_FAILED;
    }
    const int status = run(shim, step, argv);
    if (status == 0)
        report(shim, step);
    return status;
}

int defer_link(const struct shim *shim, struct step *step, unsigned signs)
{
    const enum link_way way = shim->profile ? LINK_DEFERRED : probe_link(signs, step->placeholders);

    if (way == LINK_REAL || !can_defer(shim, step))
        return defer_run_now(shim, step, shim->argv);
    if (way == LINK_GUESSED)
        shim_note(shim, ENTRY_GUESS, mem_format("the link of %s", path_base(step->output)));
    return defer_step(shim, step);
}

int defer_or_run(const struct shim *shim, struct step *step, char *const *argv)
{
    if (step->product.wanted)
        shim_note_output(shim, step->output);
    return can_defer(shim, step) ? defer_step(shim, step) : defer_run_now(shim, step, argv);
}
