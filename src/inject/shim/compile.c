#include "inject/shim/compile.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "inject/probe/probe.h"
#include "inject/shim/capture.h"
#include "inject/shim/defer.h"
#include "inject/shim/force.h"
#include "inject/shim/linker.h"
#include "inject/shim/pch.h"
#include "inject/shim/recall.h"
#include "inject/shim/script.h"
#include "inject/shim/stand_in.h"
#include "lang/cc/side.h"

#include <inttypes.h>
#include <string.h>

struct compile {
    const struct shim *shim;
    struct invocation call;
    struct compiler compiler;
    struct capture capture;
    unsigned signs;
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

/* Appends the real command for one source, less its depfile and its -o. */
static void add_late_command(const struct compile *compile, const struct argument *source,
                             struct strvec *argv)
{
    const struct invocation *const call = &compile->call;

    strvec_add(argv, call->words.items[0]);
    invocation_add_options(call,
                           CLASS_BIT(OPTION_OTHER) | CLASS_BIT(OPTION_PREPROCESS) | CLASSES_SHAPE |
                               CLASS_BIT(OPTION_SIDE_OUTPUT),
                           argv);
    if (compile->compiler.family->quiet)
        strvec_add(argv, compile->compiler.family->quiet);
    strvec_add(argv, call->stage == STAGE_ASSEMBLY ? "-S" : "-c");
    if (source->language_given)
        strvec_adopt(argv, mem_format("-x%s", source->language->name));
    strvec_add(argv, source->value);
}

/* Returns the id of the step that compiles a source, and puts placeholders at its side files. */
static int64_t put_off_compile(const struct compile *compile, const struct argument *source,
                               const char *output)
{
    const struct shim *const shim = compile->shim;
    struct step step = {.kind = STEP_COMPILE,
                        .output = output,
                        .source = path_locate(source->value),
                        .unit = id_of(compile, source),
                        .capture = compile->capture.places[source - compile->call.arguments]};
    const char *const text = captured_text_path(shim->session, step.unit);
    int64_t id = STEP_UNREAL;

    side_files(&compile->compiler, &compile->call, source, &step.sides);
    if (!fs_exists(text)) {
        write_bare_depfile(compile, source);
        id = STEP_FAILED;
    } else if (!shim->profile) {
        add_late_command(compile, source, &step.argv);
        compiler_add_resume(&compile->compiler, &compile->call, source, text, &step.resume);
        id = step_save(shim, &step);
    }
    step_place_sides(shim, &step, id);
    strvec_free(&step.argv);
    strvec_free(&step.resume);
    return id;
}

static void add_unit(const struct compile *compile, const struct argument *source,
                     struct product_entry *product)
{
    strvec_adopt(&product->units, mem_format("%" PRId64, id_of(compile, source)));
}

/* An assembler's source gets none of the side files of the compiler proper, and is quick. */
static bool can_defer_sides(const struct compile *compile, const struct argument *source)
{
    struct strvec sides = {0};
    bool can = side_files(&compile->compiler, &compile->call, source, &sides);

    for (size_t i = 0; i < sides.count; i++)
        can &= shim_may_write(compile->shim, sides.items[i]) &&
               !text_after(source->language->name, "assembler");
    strvec_free(&sides);
    return can;
}

/* Returns the signs that the command itself gives. */
static unsigned command_signs(const struct compile *compile)
{
    const struct invocation *const call = &compile->call;
    const bool links = call->stage == STAGE_LINK;
    unsigned signs = (call->unit_count > 1 ? SIGN_MANY : 0U) |
                     (compile->shim->session->substitutes ? 0U : SIGN_ASKED);

    for (size_t i = 0; i < call->argument_count; i++) {
        const struct argument *const argument = &call->arguments[i];
        if (!argument->language)
            continue;
        if (!links && !invocation_is_unit(argument))
            signs |= SIGN_OTHER_CODE;
        if (!shim_may_write(compile->shim, invocation_output(call, argument)))
            signs |= SIGN_OUTSIDE;
        if (!can_defer_sides(compile, argument))
            signs |= SIGN_SIDE_FILE;
    }
    return signs;
}

/* Notes what a step that is run at once has to do with a unit. */
static void add_compiled_now(const struct compile *compile, const struct argument *source,
                             struct step *step)
{
    char *const depfile = invocation_depfile(&compile->call, source);

    *MEM_APPEND(step->captures, step->capture_count) =
        compile->capture.places[source - compile->call.arguments];
    side_files(&compile->compiler, &compile->call, source, &step->sides);
    if (depfile)
        strvec_adopt(&step->depfiles, depfile);
}

/* Copies the call's words into a step, with a single -o last. */
static void plan_step(const struct compile *compile, bool waits, struct step *step)
{
    const struct invocation *const call = &compile->call;
    const unsigned dropped = CLASS_BIT(OPTION_OUTPUT) | CLASS_BIT(OPTION_LANGUAGE) |
                             CLASS_BIT(OPTION_END) | CLASSES_DEPEND;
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
        else if (is_unit)
            add_compiled_now(compile, argument, step);
        else if (argument->is_input && !linker_seeks(call->family, argument->value))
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
    step->product.wanted = compile->signs & SIGN_CERTAIN;
    if (call->stage == STAGE_LINK)
        linker_scan(step, call->family);
}

/* A link, or the assembling of a file that is no unit. */
static int make_one_output(const struct compile *compile, bool waits)
{
    const struct shim *const shim = compile->shim;
    struct step step = {0};

    plan_step(compile, waits, &step);
    if (compile->call.stage == STAGE_LINK && compile->call.family->reader == READER_DRIVER)
        linker_ask_driver(shim, &step);
    if (compile->call.unit_count > 0 && !waits)
        return defer_run_now(shim, &step, shim->argv);
    return defer_link(shim, &step, compile->signs);
}

static int compile_now(const struct compile *compile)
{
    const struct invocation *const call = &compile->call;
    struct recall recall = {.shim = compile->shim};
    struct step step = {0};

    for (size_t i = 0; i < call->argument_count; i++) {
        if (!invocation_is_unit(&call->arguments[i]))
            continue;
        strvec_adopt(&recall.outputs, invocation_output(call, &call->arguments[i]));
        add_compiled_now(compile, &call->arguments[i], &step);
    }
    strvec_add_all(&recall.outputs, step.sides.items);
    strvec_add_all(&recall.outputs, step.depfiles.items);
    return recall_run_now(&recall, step.captures, step.capture_count);
}

/* An object, or assembly, for each source. */
static int make_objects(const struct compile *compile, bool waits)
{
    const struct shim *const shim = compile->shim;
    const struct invocation *const call = &compile->call;
    int status = waits ? STATUS_FINE : compile_now(compile);

    for (size_t i = 0; i < call->argument_count && status == STATUS_FINE; i++) {
        const struct argument *const source = &call->arguments[i];
        if (!source->language)
            continue;
        const char *const output = invocation_output(call, source);
        struct product_entry product = {.output = path_locate(output),
                                        .wanted = compile->signs & SIGN_CERTAIN,
                                        .unwritten = waits && !shim_may_write(shim, output)};
        const int64_t id = waits && invocation_is_unit(source)
                               ? put_off_compile(compile, source, product.output)
                               : STEP_UNREAL;
        if (waits && !product.unwritten && !step_place(id, output, false))
            status = STATUS_FAILED;
        product.step = waits ? id : 0;
        add_unit(compile, source, &product);
        if (!invocation_is_unit(source))
            add_late_command(compile, source, &product.words);
        product_report(shim->session, shim->line.id, &product);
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

/* What reaches the compiler by a pipe is no unit, and may be missed. */
static void note_piped(const struct shim *shim, const struct invocation *call)
{
    for (size_t i = 0; i < call->argument_count && call->stage < STAGE_TEXT; i++) {
        const struct argument *const input = &call->arguments[i];
        if (input->language && input->language->kind == LANGUAGE_CODE &&
            !text_is(input->language->name, "assembler") &&
            text_among(input->value, "- /dev/stdin") &&
            text_is(path_locate(invocation_output(call, input)), shim->line.target))
            shim_note(shim, ENTRY_PIPED, shim->line.target);
    }
}

/* A link that the build has made will be gone when a question is asked. */
static const char *lasting_name(const struct shim *shim)
{
    struct stat status;

    return lstat(shim->program, &status) == 0 && session_wrote(shim->session, &status)
               ? path_resolve(shim->program)
               : shim->program;
}

/* Tells whether a source is one in which we cannot look for the files that it includes. */
static bool has_closed_source(const struct invocation *call)
{
    bool has = false;

    for (size_t i = 0; i < call->argument_count; i++)
        has |=
            call->arguments[i].language && (call->arguments[i].language->kind == LANGUAGE_FOREIGN ||
                                            text_is(call->arguments[i].value, "-"));
    return has;
}

int compile_call(struct shim *shim)
{
    struct compile compile = {.shim = shim};
    const struct invocation *const call = &compile.call;
    struct strvec sources = {0};

    invocation_parse(&compile.call, shim->argv);
    note_piped(shim, call);
    const bool is_probe = probe_is_named(shim->session, call);
    if (call->stage == STAGE_TEXT && !is_probe)
        return script_run(shim, call);
    /* What a configure step's probe reads has a say, as if it ran under $(shell). */
    shim->line.flags |= is_probe                  ? LINE_NOTED | LINE_SHELL
                        : has_closed_source(call) ? LINE_NOTED
                                                  : 0;
    if (invocation_declined(call) || is_probe) {
        pch_remember(shim, call);
        if (shim->profile)
            return stand_in_call(shim, call);
        shim_become(shim, shim->program, shim->argv, LINE_PASSIVE);
    }
    const struct argument *first = call->arguments;
    for (size_t i = call->argument_count; i-- > 0;)
        if (call->arguments[i].language)
            strvec_add(&sources, (first = &call->arguments[i])->value);
    if (call->unit_count > 0) {
        force_program(shim);
        force_paths(shim, sources.items, NULL);
        pch_supply(shim, call);
    }
    const char *const output = invocation_output(call, first);
    const char *const located = text_is(output, "-") ? output : path_locate(output);
    compile.compiler = compiler_at(lasting_name(shim), shim->profile);
    compile.signs =
        probe_weigh(probe_signs(shim->session, &shim->line, located) | command_signs(&compile));
    compile.capture = (struct capture){
        .session = shim->session,
        .line = shim->line.id,
        .compiler = &compile.compiler,
        .call = call,
        .evidence = compile.signs,
    };
    const char *const reason = shim->profile ? NULL : probe_reason(compile.signs);
    const bool waits = !reason, is_certain = compile.signs & SIGN_CERTAIN;
    if (compile.signs & (SIGN_CERTAIN | SIGN_OWN))
        shim_note_output(shim, located);
    compile.capture.writes_depfile = waits;
    const bool captured = capture_all(&compile.capture, &shim->jobs);

    if (shim->profile && !is_certain && !captured)
        return STATUS_FAILED;
    if (shim->profile && !is_certain && !(compile.signs & SIGN_OWN))
        shim_note(shim, ENTRY_PROBE, path_base(shim->program));
    for (size_t i = 0; i < call->argument_count && reason; i++)
        if (invocation_is_unit(&call->arguments[i]))
            shim_note_compile(shim, path_locate(call->arguments[i].value), reason);
    const int status =
        has_one_output(call) ? make_one_output(&compile, waits) : make_objects(&compile, waits);
    if (!captured && !is_certain && status == STATUS_FINE)
        journal_note(shim->session, ENTRY_FAILED, shim->line.id, path_locate(first->value), located,
                     "it compiles, but fails with -E");
    return status;
}
