/* A shell command or script as a tree. Its words are those of probe/word.h. */
#ifndef PROBE_SHELL_H
#define PROBE_SHELL_H

#include "base/map.h"
#include "base/strvec.h"
#include "inject/probe/word.h"

/* A longer or deeper text is not understood. The first is Linux's limit for one argument. */
enum { SHELL_MOST_BYTES = 128 * 1024, SHELL_MOST_DEPTH = 100 };

enum shell_kind {
    SHELL_SIMPLE,     /* words; for eval, first lists what it may run */
    SHELL_GROUP,      /* { first } */
    SHELL_SUBSHELL,   /* ( first ) */
    SHELL_BACKGROUND, /* first & */
    SHELL_NOT,        /* ! first */
    SHELL_PIPELINE,   /* first lists its commands */
    SHELL_IF,         /* if first; then second; else third; fi */
    SHELL_WHILE,      /* while first; do second; done. For a for loop, first is NULL. */
    SHELL_CASE        /* on words; first lists a group for each arm */
};

/* Where the stdout of a simple command is sent, as far as the text says. */
enum shell_output {
    SHELL_TO_CALLER,
    SHELL_TO_SHARED_FILE, /* through a pipe, or with other commands' output */
    SHELL_TO_OWN_FILE     /* command >file */
};

struct shell_node {
    enum shell_kind kind;
    enum { SHELL_THEN, SHELL_AND, SHELL_OR } joint; /* to the node before it in a list */
    struct shell_node *next, *first, *second, *third;
    struct strvec assignments, words;
    enum shell_output output;
    bool is_substituted; /* it is inside $(...) or backquotes */
};

struct shell {
    struct shell_node *list;
    struct shell_node **nodes; /* all of them, in the order of the text */
    size_t count;
    struct map functions; /* from a name to its body */
};

/* Parses a text. False if it is not understood; shell must be freed either way. */
bool shell_parse(struct shell *shell, const char *text);
/* Frees a tree. */
void shell_free(struct shell *shell);

#endif
