#include "shim/compile.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "probe/probe.h"
#include "shim/answer.h"
#include "shim/capture.h"
#include "shim/defer.h"
#include "shim/force.h"
#include "shim/linker.h"

#include <inttypes.h>
#include <string.h>

struct compile {
    const struct shim *shim;
    struct invocation call;
    struct compiler compiler;
    struct capture capture;
};

static int64_t id_of(const struct compile *compile, const struct argument *source)
{
    return compile->capture.first_id + (source - compile->call.arguments);
}

/* A unit that failed does not stop the build, so that all the others are reached. */
static void write_bare_depfile(const struct compile *compile, const struct argument *source)
{
    const char *const depfile = invocation_depfile(&compile->call, source);
    const char *const rule =
        mem_format("%s: %s\n", invocation_output(&compile->call, source), source->value);

    if (depfile && shim_may_write(compile->shim, depfile))
        fs_write_file(depfile, rule, strlen(rule));
}

/* Returns the step that compiles a source's saved text. */
static int64_t put_off_compile(const struct compile *compile, const struct argument *source,
                               const char *output)
{
    const char *const text = capture_text_path(compile->shim->session, id_of(compile, source));
    struct step step = {.kind = STEP_COMPILE, .output = output};

    if (!fs_exists(text)) {
        write_bare_depfile(compile, source);
        return STEP_FAILED;
    }
    if (compile->shim->profile)
        return STEP_UNREAL;
    compiler_add_resume(&compile->compiler, &compile->call, source, text, &step.argv);
    strvec_add(&step.argv, "-o");
    step.output_at = step.argv.count;
    strvec_add(&step.argv, output);
    const int64_t id = step_save(compile->shim, &step);
    strvec_free(&step.argv);
    return id;
}

static void add_unit(const struct compile *compile, const struct argument *source,
                     struct product_entry *product)
{
    strvec_adopt(&product->units, mem_format("%" PRId64, id_of(compile, source)));
}

static bool fits_in_sandbox(const struct compile *compile)
{
    const struct invocation *const call = &compile->call;

    for (size_t i = 0; i < call->argument_count; i++) {
        const struct argument *const input = &call->arguments[i];
        if (input->language && !shim_may_write(compile->shim, invocation_output(call, input)))
            return false;
    }
    return true;
}

/* Returns why the call's sources are really compiled, or NULL if they need not be. */
static const char *reason_to_compile(const struct compile *compile)
{
    const struct invocation *const call = &compile->call;
    bool has_library = false, has_other_code = false;

    for (size_t i = 0; i < call->argument_count; i++) {
        const struct argument *const argument = &call->arguments[i];
        has_library |= !argument->is_input && text_after(call->words.items[argument->at], "-l");
        has_other_code |= argument->language && !invocation_is_unit(argument);
    }
    if (compile->shim->profile)
        return NULL;
    if (!compile->shim->session->substitutes)
        return "the user asked for it";
    if (!(compile->capture.evidence & EVIDENCE_CERTAIN))
        return "it may be a probe";
    if (call->stage == STAGE_LINK && call->unit_count == 1 && has_library &&
        !(compile->capture.evidence & EVIDENCE_OWN))
        return "it may be a probe for a library";
    if (call->classes & CLASS_BIT(OPTION_SIDE_OUTPUT))
        return "it asks for a file that only a compile writes";
    if (call->stage != STAGE_LINK && has_other_code)
        return "it also compiles what is no unit";
    return fits_in_sandbox(compile) ? NULL : "its output is outside the sandbox";
}

/* Copies the call's words into a step, with a single -o last. */
static void plan_step(const struct compile *compile, bool waits, struct step *step)
{
    const struct invocation *const call = &compile->call;
    const unsigned dropped = CLASS_BIT(OPTION_OUTPUT) | CLASS_BIT(OPTION_LANGUAGE) |
                             CLASS_BIT(OPTION_DEPEND) | CLASS_BIT(OPTION_DEPEND_FILE) |
                             CLASS_BIT(OPTION_DEPEND_TARGET) | CLASS_BIT(OPTION_DEPEND_DETAIL);
    struct strvec *const argv = &step->argv;
    const struct argument *last_input = NULL;

    strvec_add(argv, call->words.items[0]);
    for (size_t i = 0; i < call->argument_count; i++) {
        const struct argument *const argument = &call->arguments[i];
        const bool is_unit = invocation_is_unit(argument);
        const bool names_language = argument->language_given && !is_unit;
        if (names_language)
            strvec_adopt(argv, mem_format("-x%s", argument->language->name));
        if (is_unit)
            add_unit(compile, argument, &step->product);
        if (is_unit && waits)
            step_add_compiled(
                step, argv->count,
                put_off_compile(compile, argument, path_with_suffix(argument->value, ".o")));
        else if (argument->is_input && !is_unit)
            step_add_input(step, argv->count, argument->value);
        for (size_t w = 0; w < argument->count && !(dropped & CLASS_BIT(argument->class)); w++)
            strvec_add(argv, call->words.items[argument->at + w]);
        if (names_language)
            strvec_add(argv, "-xnone");
        if (argument->language || !last_input)
            last_input = argument;
    }
    strvec_add(argv, "-o");
    strvec_adopt(argv, invocation_output(call, last_input));
    step_set_output(step, argv->count - 1, 0);
    step->product.wanted = compile->capture.evidence & EVIDENCE_CERTAIN;
    if (call->stage == STAGE_LINK)
        linker_scan(step);
}

/* A link, or the assembling of a file that is no unit. */
static int make_one_output(const struct compile *compile, bool waits)
{
    const struct shim *const shim = compile->shim;
    const unsigned evidence = compile->capture.evidence;
    struct step step = {0};

    plan_step(compile, waits, &step);
    if (!defer_is_possible(shim, &step) || (compile->call.unit_count > 0 && !waits))
        return defer_run_now(shim, &step, shim->argv);
    if (!(evidence & EVIDENCE_CERTAIN) && !shim->profile) {
        if (step.placeholders == 1 || (evidence & EVIDENCE_SHELL))
            return defer_run_now(shim, &step, shim->argv);
        shim_note(shim, ENTRY_GUESS, mem_format("the link of %s", path_base(step.output)));
    }
    return defer_step(shim, &step);
}

/* An object, or assembly, for each source. */
static int make_objects(const struct compile *compile, bool waits)
{
    const struct shim *const shim = compile->shim;
    const struct invocation *const call = &compile->call;
    int status = waits ? STATUS_FINE : shim_run(shim, shim->argv);

    for (size_t i = 0; i < call->argument_count && status == STATUS_FINE; i++) {
        const struct argument *const source = &call->arguments[i];
        if (!source->language)
            continue;
        const char *const output = invocation_output(call, source);
        struct product_entry product = {.output = path_locate(output),
                                        .wanted = compile->capture.evidence & EVIDENCE_CERTAIN,
                                        .unwritten = waits && !shim_may_write(shim, output)};
        const int64_t id = waits && invocation_is_unit(source)
                               ? put_off_compile(compile, source, product.output)
                               : STEP_UNREAL;
        if (waits && !product.unwritten && !step_place(id, output, false))
            status = STATUS_FAILED;
        add_unit(compile, source, &product);
        graph_report(shim->session, shim->line.id, &product);
    }
    return status;
}

/* Tells whether the call has inputs that are no units, and one output for all of them. */
static bool has_one_output(const struct invocation *call)
{
    size_t translated = 0;

    for (size_t i = 0; i < call->argument_count; i++)
        translated += call->arguments[i].language != NULL;
    return call->stage == STAGE_LINK || (call->unit_count == 0 && translated == 1);
}

/* What reaches the compiler by a pipe, or already preprocessed, is no unit, and may be missed. */
static void note_piped(const struct shim *shim, const struct invocation *call)
{
    for (size_t i = 0; i < call->argument_count && call->stage < STAGE_TEXT; i++) {
        const struct argument *const input = &call->arguments[i];
        if (input->language &&
            (text_ends(input->language->name, "cpp-output") ||
             (invocation_is_unit(input) && text_among(input->value, "- /dev/stdin"))) &&
            text_is(path_locate(invocation_output(call, input)), shim->line.target))
            shim_note(shim, ENTRY_PIPED, shim->line.target);
    }
}

int compile_call(const struct shim *shim)
{
    struct compile compile = {.shim = shim};
    const struct invocation *const call = &compile.call;
    struct strvec sources = {0};

    invocation_parse(&compile.call, shim->argv);
    note_piped(shim, call);
    if (invocation_declined(call) || probe_is_named(shim, call)) {
        if (shim->profile)
            return answer_call(shim, call);
        shim_become(shim, shim->program, shim->argv, LINE_PASSIVE);
    }
    const struct argument *first = call->arguments;
    for (size_t i = call->argument_count; i-- > 0;)
        if (call->arguments[i].language)
            strvec_add(&sources, (first = &call->arguments[i])->value);
    if (call->unit_count > 0) {
        force_paths(shim, (char *const[]){(char *)shim->program, NULL});
        force_paths(shim, sources.items);
    }
    const char *const output = invocation_output(call, first);
    const char *const located = text_is(output, "-") ? output : path_locate(output);
    compile.compiler = compiler_at(shim->program, shim->profile);
    compile.capture = (struct capture){
        .session = shim->session,
        .line = shim->line.id,
        .compiler = &compile.compiler,
        .call = call,
        .evidence = probe_evidence(shim, call, located),
    };
    const bool waits = !reason_to_compile(&compile);
    const bool is_certain = compile.capture.evidence & EVIDENCE_CERTAIN;
    if ((compile.capture.evidence & (EVIDENCE_CERTAIN | EVIDENCE_OWN)) &&
        !shim_may_go_on(shim, located))
        return STATUS_FAILED;
    compile.capture.writes_depfile = waits;
    const bool captured = capture_all(&compile.capture, &shim->jobs);

    if (shim->profile && !is_certain && !captured)
        return STATUS_FAILED;
    if (shim->profile && !is_certain && !(compile.capture.evidence & EVIDENCE_OWN))
        shim_note(shim, ENTRY_PROBE, path_base(shim->program));
    const int status =
        has_one_output(call) ? make_one_output(&compile, waits) : make_objects(&compile, waits);
    if (!captured && !is_certain && status == STATUS_FINE)
        journal_note(shim->session, ENTRY_FAILED, shim->line.id, path_locate(first->value), located,
                     "it compiles, but fails with -E");
    return status;
}
