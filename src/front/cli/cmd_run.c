#include "front/cli/command.h"
#include "front/cli/run_options.h"
#include "run/start.h"

int cmd_run(int argc, char **argv)
{
    struct request request;

    run_options_read(argc, argv, &request);
    return start_run(&request, &(struct strvec){0});
}
