#include "run/direct.h"

#include "base/env.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/proc.h"
#include "base/text.h"
#include "inject/probe/probe.h"
#include "inject/shim/capture.h"
#include "inject/shim/stand_in.h"
#include "inject/wire/tool.h"
#include "run/judge/audit.h"
#include "run/judge/units.h"
#include "run/results.h"
#include "run/sandbox/extent.h"
#include "run/sandbox/overlay.h"
#include "run/sandbox/revision.h"
#include "run/setup.h"
#include "run/worker.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct direct {
    const struct request *request;
    const struct direct_command *commands;
    size_t count;
    const char *tree;
    struct session *session;
    struct folder folder;
};

/* CMake puts a target's objects in CMakeFiles/NAME.dir, and Meson in NAME.p. */
static char *target_of(const struct invocation *call, const char *object)
{
    const char *const cmake = strstr(object, "/CMakeFiles/"), *const meson = strstr(object, ".p/");
    const char *const name = cmake ? cmake + strlen("/CMakeFiles/") : "";
    const char *const end = strstr(name, ".dir/");

    if (call->stage == STAGE_LINK)
        return call->output ? mem_strdup(object) : NULL;
    if (end)
        return mem_format("%.*s/%.*s", (int)(cmake - object), object, (int)(end - name), name);
    return meson ? mem_strndup(object, (size_t)(meson - object)) : NULL;
}

static void report_targets(const struct capture *capture)
{
    const struct invocation *const call = capture->call;

    for (size_t i = 0; i < call->argument_count; i++) {
        if (!invocation_is_unit(&call->arguments[i]))
            continue;
        struct product_entry product = {
            .kind = PRODUCT_PROGRAM,
            .output = target_of(call, path_locate(invocation_output(call, &call->arguments[i])))};
        strvec_adopt(&product.units, mem_format("%" PRId64, capture->first_id + (int64_t)i));
        if (product.output)
            product_report(capture->session, 0, &product);
    }
}

/* Leaves only the wanted source a unit, if the command has it. */
static void narrow(struct invocation *call, const char *source)
{
    const char *const wanted = path_resolve(source);

    for (size_t i = 0; i < call->argument_count && call->unit_count > 1; i++) {
        struct argument *const input = &call->arguments[i];
        if (invocation_is_unit(input) && !text_is(path_resolve(input->value), wanted)) {
            input->language = NULL;
            call->unit_count--;
        }
    }
}

static bool capture_command(size_t index, void *context)
{
    const struct direct *const direct = context;
    const struct direct_command *const command = &direct->commands[index];
    char *const *argv = command->argv.items;
    struct invocation call;

    if (chdir(command->directory) != 0) {
        journal_note(direct->session, ENTRY_FAILED, 0, command->source, command->directory,
                     mem_format("cannot enter that folder: %s", strerror(errno)));
        return false;
    }
    while (argv[1] && tool_identify(direct->session, *argv).kind == TOOL_LAUNCHER)
        argv++;
    invocation_parse(&call, argv);
    if (command->source)
        narrow(&call, command->source);
    const char *const declined = invocation_declined(&call);
    if (command->source && (declined || call.unit_count == 0))
        journal_note(direct->session, ENTRY_NO_UNIT, 0, path_locate(command->source),
                     declined ? declined : "it compiles no C, C++ or .S source", NULL);
    if (!declined) {
        const char *program = *argv;
        const struct profile *const profile = command->profile
                                                  ? profile_load(command->profile)
                                                  : stand_in_choose(direct->session, &program);
        const struct compiler compiler = compiler_at(program, profile);
        struct capture capture = {.session = direct->session,
                                  .compiler = &compiler,
                                  .call = &call,
                                  .evidence = SIGN_CERTAIN};
        capture_all(&capture, &direct->request->jobs);
        report_targets(&capture);
    }
    invocation_free(&call);
    return true;
}

static void add_environment(const struct direct_command *command, struct strvec *env)
{
    strvec_add_all(env, environ);
    env_set(env, "PWD", command->directory);
    for (size_t i = 0; i < command->variables.count; i++) {
        const char *const word = command->variables.items[i], *const equals = strchr(word, '=');
        char *const name = mem_strndup(word, strcspn(word, "="));
        env_set(env, name, equals ? equals + 1 : NULL);
        free(name);
    }
}

/* One process does many commands, so each has its own variables only while it lasts. */
static bool capture_counted(size_t index, void *context)
{
    const struct direct *const direct = context;
    char **const ours = environ;
    struct strvec env = {0};

    add_environment(&direct->commands[index], &env);
    environ = env.items;
    direct->session->busy++;
    const bool fine = capture_command(index, context);
    direct->session->busy--;
    environ = ours;
    strvec_free(&env);
    return fine;
}

/* The commands write nothing, so only another revision needs a sandbox. They name the tree by its
 * absolute path, which rules out a private copy. Returns the name that the stage has there. */
static const char *enter_revision(const struct direct *direct, const char *scratch)
{
    const char *why = NULL;

    extent_choose(direct->session, direct->tree, &(struct strvec){0}, scratch);
    const char *const stage = overlay_enter(direct->session, &direct->folder, &why);
    if (!stage)
        diag_fatal("these commands can be run on another revision only in an overlay (%s)", why);
    if ((why = revision_present(direct->session, scratch, direct->tree, direct->request->revision)))
        diag_fatal("%s", why);
    return stage;
}

static int work(const char *scratch, void *context)
{
    struct direct *const direct = context;
    const char *const here = path_resolve(".");
    struct results results = {.request = direct->request,
                              .config.tree = mem_strdup(direct->tree),
                              .hint = "No command compiles a C, C++ or .S source"};

    const bool has_sandbox = direct->request->revision != NULL;
    direct->session =
        setup_share(direct->session, scratch,
                    has_sandbox ? enter_revision(direct, scratch) : folder_stage(&direct->folder));
    struct history history = {.session = direct->session};
    setenv("CCACHE_DISABLE", "1", 1);
    jobs_each(&direct->request->jobs, direct->count, capture_counted, direct);
    history_update(&history);
    units_decide(&history);
    for (size_t i = 0; i < direct->request->files.count; i++)
        build_inputs_add_file(&results.inputs, direct->request->files.items[i]);
    results_gather(&results, &history);
    audit_entries(&history, &results.config);
    if (results.config.problems.count > 0)
        results.hint = NULL;
    overlay_leave();
    if (chdir(here) != 0)
        diag_fatal("cannot return to %s:", here);
    return results_publish(&results, &direct->folder);
}

int direct_run(const struct request *request, const struct direct_command *commands, size_t count)
{
    struct direct direct = {request, commands, count, setup_tree(request), setup_compilers(request),
                            {0}};

    worker_claim(&direct.folder, request);
    return worker_run(&direct.folder, work, &direct);
}
