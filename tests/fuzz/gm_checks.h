/* What must hold of the two parsers for any bytes at all. Each call aborts if it does not, and
 * otherwise tells whether the bytes were accepted. libFuzzer and a seeded test both call these. */
#ifndef FUZZ_GM_CHECKS_H
#define FUZZ_GM_CHECKS_H

#include <stdbool.h>
#include <stddef.h>

/* A refusal has a place. An accepted map's cables have two ends that agree, and its routes arrive.
 */
bool check_map(const void *bytes, size_t length);
/* A refusal has a place. Each route of an accepted file reads back from both its printed forms. */
bool check_routes(const void *bytes, size_t length);

#endif
