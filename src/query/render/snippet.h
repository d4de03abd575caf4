/* A little code that is in no file, as tokens and as text. */
#ifndef RENDER_SNIPPET_H
#define RENDER_SNIPPET_H

#include "query/render/live.h"

/* Returns the tokens of a text, which must outlast them, as if they all stood on that line. */
struct tokens snippet_tokens(const char *text, struct dialect dialect, uint32_t line);
/* Returns the code among some tokens as text, to free. Only a pragma keeps a line of its own. */
char *snippet_text(const struct token *tokens, size_t count);

#endif
