/* gmpp run: a make build, preprocessed. */
#ifndef RUN_RUN_H
#define RUN_RUN_H

#include "run/request.h"

/* Runs make, writes the output folder and prints the summary. Returns the exit status. */
int run_make(struct request *request);

#endif
