/* What must hold of the lexer, and of the reader of a compiler's output, for any bytes at all. The
 * first byte picks the dialect. Each call aborts if it does not hold. libFuzzer and a seeded test
 * both call these. */
#ifndef FUZZ_TEXT_CHECKS_H
#define FUZZ_TEXT_CHECKS_H

#include <stddef.h>

/* The tokens cover the text, the directives are in order and know their partners, and a marked copy
 * of a balanced text is balanced. Returns the number of directives. */
size_t check_source(const void *bytes, size_t length);
/* The parts are the text, and each event lies in its part. Returns the number of events. */
size_t check_output(const void *bytes, size_t length);

#endif
