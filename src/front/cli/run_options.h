/* The options of `gmpp run`, which `make preprocess` takes too. */
#ifndef CLI_RUN_OPTIONS_H
#define CLI_RUN_OPTIONS_H

#include "run/request.h"

/* What run/repeat.c gives to `gmpp run` and `gmpp cc`, as entries of their tables. No user does. */
enum { RUN_REPEAT = 0x1000, RUN_LENDER, RUN_REVISION };
#define RUN_REPEAT_OPTIONS                                                                         \
    {"repeat", no_argument, NULL, RUN_REPEAT}, {"lender", required_argument, NULL, RUN_LENDER},    \
        {"revision", required_argument, NULL, RUN_REVISION}, {"explain", no_argument, NULL, 'x'},  \
    {                                                                                              \
        "verbose", no_argument, NULL, 'v'                                                          \
    }

/* Takes one of those options, or -C, into request; ignores any other. */
void run_options_take(int option, struct request *request);
/* Fills in request, and opens its jobs. */
void run_options_read(int argc, char **argv, struct request *request);

#endif
