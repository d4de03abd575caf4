#include "cli/command.h"
#include "cli/run_options.h"
#include "run/database.h"
#include "run/run.h"

int cmd_run(int argc, char **argv)
{
    struct request request;
    const char *const from = run_options_read(argc, argv, &request);
    size_t count;

    if (!from)
        return run_make(&request);
    const struct direct_command *const commands = database_read(from, &count);
    return direct_run(&request, commands, count);
}
