/* #pragma GCC target and optimize change macros such as __AVX2__ when GCC compiles, and not always
 * under -E. So the unit is compiled once, with a #pragma message on each side of each such pragma
 * that prints those macros. Whatever changed there is then defined there in the marked copy. */
#ifndef TRACE_RETARGET_H
#define TRACE_RETARGET_H

#include "query/trace/assemble.h"
#include "query/trace/launch.h"

/* Gives a plan the patches for the live pragmas, and tells whether there are any. is_laid_out is as
 * in struct launch. If the compiler's word cannot be had for a pragma, *notice says so, to free. */
bool retarget_plan(struct plan *plan, struct filemap *filemap, const struct remarks *remarks,
                   bool is_laid_out, char **notice);

#endif
