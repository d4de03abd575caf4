/* The options of `gmpp run`, which `make preprocess` takes too. */
#ifndef CLI_RUN_OPTIONS_H
#define CLI_RUN_OPTIONS_H

#include "run/request.h"

/* Fills in request, and opens its jobs. Returns the value of --from, or NULL. */
const char *run_options_read(int argc, char **argv, struct request *request);

#endif
