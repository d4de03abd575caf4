/* The answers of `gmpp why`, as text and as JSON. */
#ifndef CLI_WHY_PRINT_H
#define CLI_WHY_PRINT_H

#include "base/json.h"
#include "query/how/boards.h"

/* Returns a verdict in words. */
const char *why_verdict_text(enum verdict verdict);
/* Returns what stands under an explanation's headings, to free. */
char *why_text(const struct explanation *explanation);
/* Returns an explanation as an object. */
json_t *why_json(const struct explanation *explanation);
/* Prints a heading, such as a target, with its verdict. */
void why_print_heading(const char *heading, const char *verdict);
/* Prints the answer of --how. */
void why_print_how(const struct boards *boards);
/* Adds the same to an object. */
void why_add_how_json(json_t *object, const struct boards *boards);

#endif
