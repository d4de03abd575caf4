#include "base/text.h"
#include "front/cli/command.h"
#include "query/trace/survey.h"
#include "run/update.h"

int cmd_update(int argc, char **argv)
{
    static const struct option options[] = {
        {"jobs", required_argument, NULL, 'j'},
        {"verbose", no_argument, NULL, 'v'},
        {"explain", no_argument, NULL, 'x'},
        {0},
    };
    struct command_line line = {.argc = argc, .argv = argv, .letters = "j:v", .options = options};
    struct jobs jobs;
    struct repeat how = {.jobs = &jobs};
    unsigned slots = 0;

    for (int option; (option = command_option(&line)) != -1;) {
        slots = option == 'j' ? command_jobs(optarg) : slots;
        how.verbose |= option == 'v';
        how.explains |= option == 'x';
    }
    command_expect(&line, 0, 0, NULL);
    jobs_open(&jobs, slots);
    how.out = text_is(line.choice.out, "preprocessed") ? selection_find_folder(line.choice.out)
                                                       : line.choice.out;
    return update_run(&line.choice.configs, &how, survey_rerun);
}
