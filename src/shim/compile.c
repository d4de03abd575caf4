#include "shim/compile.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "probe/probe.h"
#include "shim/answer.h"
#include "shim/capture.h"
#include "shim/force.h"
#include "shim/linker.h"

#include <inttypes.h>
#include <string.h>

struct compile {
    const struct step *step;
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

    if (depfile && step_may_write(compile->step, depfile))
        fs_write_file(depfile, rule, strlen(rule));
}

/* Returns the node that compiles a source's saved text. */
static int64_t put_off_compile(const struct compile *compile, const struct argument *source,
                               const char *output)
{
    const char *const text = capture_text_path(compile->step->session, id_of(compile, source));
    struct node node = {.kind = NODE_COMPILE, .output = output};

    if (!fs_exists(text)) {
        write_bare_depfile(compile, source);
        return NODE_FAILED;
    }
    if (compile->step->profile)
        return NODE_UNREAL;
    compiler_add_resume(&compile->compiler, &compile->call, source, text, &node.argv);
    strvec_add(&node.argv, "-o");
    node.output_at = node.argv.count;
    strvec_add(&node.argv, output);
    const int64_t id = node_save(compile->step, &node);
    strvec_free(&node.argv);
    return id;
}

static void add_unit(const struct compile *compile, const struct argument *source,
                     struct made *made)
{
    strvec_adopt(&made->units, mem_format("%" PRId64, id_of(compile, source)));
}

static bool fits_in_sandbox(const struct compile *compile)
{
    const struct invocation *const call = &compile->call;

    for (size_t i = 0; i < call->argument_count; i++) {
        const struct argument *const input = &call->arguments[i];
        if (input->language && !step_may_write(compile->step, invocation_output(call, input)))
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
    if (compile->step->profile)
        return NULL;
    if (!compile->step->session->substitutes)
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

/* Copies the call's words into a task, with a single -o last. */
static void plan_task(const struct compile *compile, bool waits, struct task *task)
{
    const struct invocation *const call = &compile->call;
    const unsigned dropped = CLASS_BIT(OPTION_OUTPUT) | CLASS_BIT(OPTION_LANGUAGE) |
                             CLASS_BIT(OPTION_DEPEND) | CLASS_BIT(OPTION_DEPEND_FILE) |
                             CLASS_BIT(OPTION_DEPEND_TARGET) | CLASS_BIT(OPTION_DEPEND_DETAIL);
    struct strvec *const argv = &task->node.argv;
    const struct argument *last_input = NULL;

    strvec_add(argv, call->words.items[0]);
    for (size_t i = 0; i < call->argument_count; i++) {
        const struct argument *const argument = &call->arguments[i];
        const bool is_unit = invocation_is_unit(argument);
        const bool names_language = argument->language_given && !is_unit;
        if (names_language)
            strvec_adopt(argv, mem_format("-x%s", argument->language->name));
        if (is_unit)
            add_unit(compile, argument, &task->made);
        if (is_unit && waits)
            task_add_compiled(
                task, argv->count,
                put_off_compile(compile, argument, path_with_suffix(argument->value, ".o")));
        else if (argument->is_input && !is_unit)
            task_add_input(task, argv->count, argument->value);
        for (size_t w = 0; w < argument->count && !(dropped & CLASS_BIT(argument->class)); w++)
            strvec_add(argv, call->words.items[argument->at + w]);
        if (names_language)
            strvec_add(argv, "-xnone");
        if (argument->language || !last_input)
            last_input = argument;
    }
    strvec_add(argv, "-o");
    strvec_adopt(argv, invocation_output(call, last_input));
    task_set_output(task, argv->count - 1, 0);
    task->made.wanted = compile->capture.evidence & EVIDENCE_CERTAIN;
    if (call->stage == STAGE_LINK)
        linker_scan(task);
}

/* A link, or the assembling of a file that is no unit. */
static int make_one_output(const struct compile *compile, bool waits)
{
    const struct step *const step = compile->step;
    const unsigned evidence = compile->capture.evidence;
    struct task task = {0};

    plan_task(compile, waits, &task);
    if (!task_can_wait(step, &task) || (compile->call.unit_count > 0 && !waits))
        return task_run(step, &task, step->argv);
    if (!(evidence & EVIDENCE_CERTAIN) && !step->profile) {
        if (task.placeholders == 1 || (evidence & EVIDENCE_SHELL))
            return task_run(step, &task, step->argv);
        step_note(step, ENTRY_GUESS, mem_format("the link of %s", path_base(task.made.output)));
    }
    return task_put_off(step, &task);
}

/* An object, or assembly, for each source. */
static int make_objects(const struct compile *compile, bool waits)
{
    const struct step *const step = compile->step;
    const struct invocation *const call = &compile->call;
    int status = waits ? STATUS_FINE : step_run(step, step->argv);

    for (size_t i = 0; i < call->argument_count && status == STATUS_FINE; i++) {
        const struct argument *const source = &call->arguments[i];
        if (!source->language)
            continue;
        const char *const output = invocation_output(call, source);
        struct made made = {.output = path_locate(output),
                            .wanted = compile->capture.evidence & EVIDENCE_CERTAIN,
                            .unwritten = waits && !step_may_write(step, output)};
        const int64_t id = waits && invocation_is_unit(source)
                               ? put_off_compile(compile, source, made.output)
                               : NODE_UNREAL;
        if (waits && !made.unwritten && !node_place(id, output, false))
            status = STATUS_FAILED;
        add_unit(compile, source, &made);
        graph_report(step->session, step->line.id, &made);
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
static void note_piped(const struct step *step, const struct invocation *call)
{
    for (size_t i = 0; i < call->argument_count && call->stage < STAGE_TEXT; i++) {
        const struct argument *const input = &call->arguments[i];
        if (input->language &&
            (text_ends(input->language->name, "cpp-output") ||
             (invocation_is_unit(input) && text_among(input->value, "- /dev/stdin"))) &&
            text_is(path_locate(invocation_output(call, input)), step->line.target))
            step_note(step, ENTRY_PIPED, step->line.target);
    }
}

int compile_step(const struct step *step)
{
    struct compile compile = {.step = step};
    const struct invocation *const call = &compile.call;
    struct strvec sources = {0};

    invocation_parse(&compile.call, step->argv);
    note_piped(step, call);
    if (invocation_declined(call) || probe_is_named(step, call)) {
        if (step->profile)
            return answer_call(step, call);
        step_become(step, step->program, step->argv, LINE_PASSIVE);
    }
    const struct argument *first = call->arguments;
    for (size_t i = call->argument_count; i-- > 0;)
        if (call->arguments[i].language)
            strvec_add(&sources, (first = &call->arguments[i])->value);
    if (call->unit_count > 0) {
        force_paths(step, (char *const[]){(char *)step->program, NULL});
        force_paths(step, sources.items);
    }
    const char *const output = invocation_output(call, first);
    const char *const located = text_is(output, "-") ? output : path_locate(output);
    compile.compiler = compiler_at(step->program, step->profile);
    compile.capture = (struct capture){
        .session = step->session,
        .line = step->line.id,
        .compiler = &compile.compiler,
        .call = call,
        .evidence = probe_evidence(step, call, located),
    };
    const bool waits = !reason_to_compile(&compile);
    const bool is_certain = compile.capture.evidence & EVIDENCE_CERTAIN;
    if ((compile.capture.evidence & (EVIDENCE_CERTAIN | EVIDENCE_OWN)) &&
        !step_may_go_on(step, located))
        return STATUS_FAILED;
    compile.capture.writes_depfile = waits;
    const bool captured = capture_all(&compile.capture, &step->jobs);

    if (step->profile && !is_certain && !captured)
        return STATUS_FAILED;
    if (step->profile && !is_certain && !(compile.capture.evidence & EVIDENCE_OWN))
        step_note(step, ENTRY_PROBE, path_base(step->program));
    const int status =
        has_one_output(call) ? make_one_output(&compile, waits) : make_objects(&compile, waits);
    if (!captured && !is_certain && status == STATUS_FINE)
        journal_note(step->session, ENTRY_FAILED, step->line.id, path_locate(first->value), located,
                     "it compiles, but fails with -E");
    return status;
}
