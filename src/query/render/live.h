/* The tokens of one inclusion: as the file has them, and as the compiler printed them. A *snippet*
 * is a little code that is in no file. */
#ifndef RENDER_LIVE_H
#define RENDER_LIVE_H

#include "query/trace/trace.h"

struct tokens {
    struct token *items; /* a TOKEN_END follows the last */
    size_t count;
};

/* Returns the live text, with its comments and newlines. Directives are left out, apart from
 * those that the compiler passes on; an #include is one TOKEN_INCLUDE and a newline. */
struct tokens live_written(const struct inclusion *inclusion);
/* Returns the compiler's tokens, each with its line in the file and a gap of 0 or 1. A newline
 * stands only on each side of a #pragma. */
struct tokens live_printed(const struct trace *trace, const struct inclusion *inclusion);
/* Returns the index of the first token on that line or after it. */
size_t live_find_line(const struct tokens *tokens, uint32_t line);
/* Returns the index of the first token from at on that is no comment or newline. */
size_t live_skip_blank(const struct tokens *tokens, size_t at);
/* Returns the tokens of a text, which must outlast them, as if they all stood on that line. */
struct tokens snippet_tokens(const char *text, struct dialect dialect, uint32_t line);
/* Returns the code among some tokens as text, to free. Only a pragma keeps a line of its own. */
char *snippet_text(const struct token *tokens, size_t count);

#endif
