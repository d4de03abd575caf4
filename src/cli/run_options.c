#include "cli/run_options.h"

#include "base/diag.h"
#include "base/text.h"
#include "cli/command.h"
#include "run/makeflags.h"

enum { COMPILER = 256, COMPILE, IN_PLACE, ISOLATION, FROM, EXPLAIN };

static const struct option options[] = {
    {"compiler", required_argument, NULL, COMPILER},
    {"compile", no_argument, NULL, COMPILE},
    {"in-place", no_argument, NULL, IN_PLACE},
    {"isolation", required_argument, NULL, ISOLATION},
    {"from", required_argument, NULL, FROM},
    {"explain", no_argument, NULL, EXPLAIN},
    {"jobs", required_argument, NULL, 'j'},
    {"verbose", no_argument, NULL, 'v'},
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

const char *run_options_read(int argc, char **argv, struct request *request)
{
    struct command_line line = {.argc = argc, .argv = argv, .letters = "C:j:v", .options = options};
    const char *from = NULL, *jobs = NULL;

    *request = (struct request){.tree = "."};
    for (int option; (option = command_option(&line)) != -1;) {
        if (option == 'C')
            request->tree = optarg;
        else if (option == 'j')
            jobs = optarg;
        else if (option == COMPILER)
            strvec_add(&request->compilers, optarg);
        else if (option == IN_PLACE || option == ISOLATION)
            choose_isolation(request,
                             option == IN_PLACE ? ISOLATION_NONE : isolation_named(optarg));
        else if (option == FROM)
            from = optarg;
        request->verbose |= option == 'v';
        request->explains |= option == EXPLAIN;
        request->compiles |= option == COMPILE;
    }
    if (from &&
        (line.operands.count > 0 || request->compiles || request->isolation != ISOLATION_AUTO))
        diag_fatal(
            "--from runs no make, so it takes no goal, --compile, --in-place or --isolation");
    request->out = line.out;
    request->config = command_config(&line);
    request->make_words = line.operands;
    const char *const for_make = makeflags_take_jobs(&request->make_words);
    jobs = for_make ? for_make : jobs;
    request->chose_jobs = jobs != NULL;
    jobs_open(&request->jobs, jobs ? command_jobs(jobs) : 0);
    return from;
}
