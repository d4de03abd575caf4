/* Cuts a shell's text into words and operators, for shell.c. */
#ifndef PROBE_SCAN_H
#define PROBE_SCAN_H

#include "base/buf.h"
#include "inject/probe/shell.h"

enum scan_kind { SCAN_END, SCAN_WORD, SCAN_OPERATOR, SCAN_REDIRECTION };

struct scan {
    struct shell *shell;
    const char *at; /* past the token in hand */
    unsigned depth;
    bool failed; /* from then on, every token is SCAN_END */

    enum scan_kind kind;
    struct buf text;
    bool is_bare; /* a word has no quote and no gap, so it may be a keyword */
    int fd;       /* the descriptor that a redirection is for */

    struct strvec here_ends; /* of the here-documents that start on the next line */
};

/* Takes the next token. */
void scan_next(struct scan *scan);
/* Parses the commands of a substitution, from text up to its end or to a ) that closes it, and
 * returns what follows. The grammar's half of scan_next, which shell.c provides. */
const char *scan_substitution(struct scan *outer, const char *text);

#endif
