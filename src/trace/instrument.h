/* Copies of sources that make the compiler's -dD output say which branches it took. */
#ifndef TRACE_INSTRUMENT_H
#define TRACE_INSTRUMENT_H

#include "syntax/source.h"

/* Starts the name of each macro that gmpp itself defines or undefines. */
#define INSTRUMENT_PREFIX "__gmpp_"
/* With a directive's index: the text after that directive is live. Stands on its last line. */
#define INSTRUMENT_PASSED INSTRUMENT_PREFIX "passed_"
/* With a name: the compiler has that macro, though -dD does not list it. */
#define INSTRUMENT_HAS INSTRUMENT_PREFIX "has_"

/* Appends bytes to out, changed as the copy needs. */
typedef void instrument_filter(const char *bytes, size_t length, struct buf *out, void *context);

/* Appends the copy. Each #include and #define goes through filter. */
void instrument_source(const struct source *source, instrument_filter *filter, void *context,
                       struct buf *out);
/* Appends a header that reports the macros that the compiler computes, such as __LINE__. */
void instrument_probe(struct buf *out);

#endif
