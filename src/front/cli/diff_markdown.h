/* The answer of `gmpp diff` as a comment for a pull request. */
#ifndef CLI_DIFF_MARKDOWN_H
#define CLI_DIFF_MARKDOWN_H

#include "base/json.h"

/* Prints at most 60,000 bytes, given what difference_to_json returns. */
void diff_print_markdown(const json_t *answer);

#endif
