/* A call of the compiler driver: to compile, to link, or both. */
#ifndef SHIM_COMPILE_H
#define SHIM_COMPILE_H

#include "inject/shim/shim.h"

/* Captures the call's units, and runs it or leaves placeholders. Returns the exit status. */
int compile_call(struct shim *shim);

#endif
