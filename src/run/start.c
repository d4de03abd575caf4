#include "run/start.h"

#include "base/diag.h"
#include "run/database.h"
#include "run/run.h"

int start_run(struct request *request, struct strvec *names)
{
    size_t count;

    if (request->each.count > 0 && request->board.count == 0)
        diag_fatal("--each needs a record that keeps its request");
    strvec_add(names, request->config);
    if (!request->from)
        return run_make(request);
    const struct direct_command *const commands = database_read(request->from, &count);
    return direct_run(request, commands, count);
}
