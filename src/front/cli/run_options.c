#include "front/cli/run_options.h"

#include "base/diag.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "front/cli/command.h"
#include "run/makeflags.h"
#include "run/withhold.h"

#include <signal.h>
#include <string.h>
#include <sys/prctl.h>

enum {
    COMPILER = 256,
    COMPILE,
    RECORD_ONLY,
    CLEAN,
    IN_PLACE,
    ISOLATION,
    ALLOW_WRITE,
    FROM,
    BUILD,
    EACH,
    PREFIX,
    BOARD
};

/* --prefix and --board are for one board of a sweep: they give the sweep's --config, and a value.
 */
static const struct option options[] = {
    {"compiler", required_argument, NULL, COMPILER},
    {"compile", no_argument, NULL, COMPILE},
    {"clean", no_argument, NULL, CLEAN},
    {"record-only", no_argument, NULL, RECORD_ONLY},
    {"in-place", no_argument, NULL, IN_PLACE},
    {"isolation", required_argument, NULL, ISOLATION},
    {"allow-write", required_argument, NULL, ALLOW_WRITE},
    {"from", required_argument, NULL, FROM},
    {"build", required_argument, NULL, BUILD},
    {"each", required_argument, NULL, EACH},
    {"prefix", required_argument, NULL, PREFIX},
    {"board", required_argument, NULL, BOARD},
    {"jobs", required_argument, NULL, 'j'},
    RUN_REPEAT_OPTIONS,
    {0},
};

static void choose_isolation(struct request *request, enum isolation isolation)
{
    if (request->isolation != ISOLATION_AUTO && request->isolation != isolation)
        diag_fatal("choose one of --in-place, --isolation overlay and --isolation copy");
    request->isolation = isolation;
}

static enum isolation isolation_named(const char *name)
{
    if (!text_among(name, "auto overlay copy"))
        diag_fatal("--isolation is auto, overlay or copy, not '%s'", name);
    return text_is(name, "auto")   ? ISOLATION_AUTO
           : text_is(name, "copy") ? ISOLATION_COPY
                                   : ISOLATION_OVERLAY;
}

void run_options_take(int option, struct request *request)
{
    if (option == 'C')
        request->tree = optarg;
    else if (option == RUN_LENDER)
        request->lender = optarg;
    else if (option == RUN_REVISION)
        request->revision = optarg;
    else if (option == RUN_REPEAT) /* it is not to outlive the gmpp that started it */
        prctl(PR_SET_PDEATHSIG, SIGTERM);
    request->is_repeat |= option == RUN_REPEAT;
    request->explains |= option == 'x';
    request->verbose |= option == 'v';
}

static void take(int option, struct request *request)
{
    if (option == COMPILER)
        strvec_add(&request->compilers, optarg);
    else if (option == IN_PLACE || option == ISOLATION)
        choose_isolation(request, option == IN_PLACE ? ISOLATION_NONE : isolation_named(optarg));
    else if (option == ALLOW_WRITE && !*optarg)
        diag_fatal("--allow-write takes a folder");
    else if (option == ALLOW_WRITE)
        strvec_adopt(&request->allowed, path_resolve(optarg));
    else if (option == FROM)
        request->from = optarg;
    else if (option == BUILD && request->build)
        diag_fatal("--build is given twice; join the commands with &&");
    else if (option == BUILD)
        request->build = withhold_reveal_build(optarg);
    else if (option == EACH || option == BOARD)
        strvec_add(option == EACH ? &request->each : &request->board, optarg);
    request->is_clean |= option == CLEAN;
    request->compiles |= option == COMPILE;
    run_options_take(option, request);
    for (const struct option *known = options; known->val != BOARD; known++)
        if (known->val == option)
            strvec_adopt(&request->command, known->has_arg
                                                ? mem_format("--%s=%s", known->name, optarg)
                                                : mem_format("--%s", known->name));
}

static void check(const struct request *request)
{
    const bool has_words = request->make_words.count > 0;

    if (strvec_has(&request->allowed, path_resolve(request->tree)))
        diag_fatal("--allow-write cannot name the tree itself; --in-place builds there");
    if (request->from && (has_words || request->compiles || request->isolation != ISOLATION_AUTO))
        diag_fatal(
            "--from runs no make, so it takes no goal, --compile, --in-place or --isolation");
    if (request->from && (request->build || request->each.count > 0))
        diag_fatal("--from runs no build, so it takes no --build or --each");
    if (request->is_clean && (request->from || request->isolation == ISOLATION_NONE))
        diag_fatal("--clean hides files in a sandbox, and %s has none",
                   request->from ? "--from" : "--in-place");
    if (request->build && has_words)
        diag_fatal("--build takes its whole command as one word; put '%s' inside the quotes",
                   request->make_words.items[0]);
    if (request->build && !request->build[strspn(request->build, " \t\n")])
        diag_fatal("the command of --build is empty");
    if (request->each.count > 0 && request->isolation == ISOLATION_NONE)
        diag_fatal("with --in-place, each board would be built over the last; leave it out");
}

void run_options_read(int argc, char **argv, struct request *request)
{
    struct command_line line = {.argc = argc, .argv = argv, .letters = "C:j:v", .options = options};
    const char *jobs = NULL;

    *request = (struct request){.tree = "."};
    strvec_add(&request->command, "run");
    for (int option; (option = command_option(&line)) != -1;)
        if (option == 'j')
            jobs = optarg;
        else
            take(option, request);
    request->out = line.choice.out;
    request->config = command_config(&line);
    if (request->each.count > 0 && line.choice.configs.count == 0)
        request->config = NULL;
    else if (request->each.count > 0 && request->board.count == 0)
        strvec_adopt(&request->command, mem_format("--prefix=%s", request->config));
    request->make_words = line.operands;
    check(request);
    const char *const for_make = makeflags_take_jobs(&request->make_words);
    jobs = for_make ? for_make : jobs;
    request->chose_jobs = jobs != NULL;
    jobs_open(&request->jobs, jobs ? command_jobs(jobs) : 0);
    if (jobs && command_jobs(jobs) == 1) /* the build may not be written for more */
        strvec_add(&request->command, "-j1");
}
