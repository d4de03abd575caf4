/* The changed macros that no board uses. */
#ifndef COMPARE_UNUSED_H
#define COMPARE_UNUSED_H

#include "query/compare/compare.h"
#include "query/compare/stretches.h"

/* Drops the stretches of macros that a traced unit of the second sides expands or tests, or that
 * one of their system headers names. Joins those that are left where they are adjacent. */
void unused_keep(struct stretches *stretches, const struct comparison *comparison);

#endif
