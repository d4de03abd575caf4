#include "base/mem.h"
#include "front/cli/command.h"
#include "front/cli/run_options.h"
#include "run/typed.h"

int cmd_cc(int argc, char **argv)
{
    static const struct option options[] = {
        {"profile", required_argument, NULL, 'p'}, RUN_REPEAT_OPTIONS, {0}};
    struct command_line line = {.argc = argc, .argv = argv, .letters = "C:j:", .options = options};
    struct request request = {.tree = "."};
    const char *profile = NULL;
    unsigned slots = 0;

    for (int option; (option = command_option(&line)) != -1;)
        if (option == 'j')
            slots = command_jobs(optarg);
        else if (option == 'p')
            profile = optarg;
        else
            run_options_take(option, &request);
    command_expect(&line, 1, SIZE_MAX, "flags and files, after --");
    const struct typed typed = typed_read(&line.operands, profile);
    request.out = line.choice.out;
    request.config = command_config(&line);
    request.make_words = line.operands;
    request.files = typed.response_files;
    strvec_add(&request.command, "cc");
    if (profile)
        strvec_adopt(&request.command, mem_format("--profile=%s", profile));
    jobs_open(&request.jobs, slots);
    return direct_run(&request, typed.commands, typed.count);
}
