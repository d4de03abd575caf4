/* A smallest set of boards that has every distinct change of a patch. */
#ifndef COMPARE_COVER_H
#define COMPARE_COVER_H

#include "query/compare/verdict.h"

/* Keeps only such a set of the verdicts, and leaves each the changes that no earlier one has. No
 * other board can stand for one that is new or unknown. Returns false if the search gave up before
 * it had proved that no smaller set will do. */
bool cover_reduce(struct verdicts *verdicts);

#endif
