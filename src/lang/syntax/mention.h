/* Each name that a file has outside its comments and strings, and what it does there. */
#ifndef SYNTAX_MENTION_H
#define SYNTAX_MENTION_H

#include "lang/syntax/source.h"

enum mention_role {
    MENTION_CODE,
    MENTION_TEST,    /* in a condition */
    MENTION_DEFINED, /* the macro of a #define */
    MENTION_BODY,    /* later in a #define */
    MENTION_UNDEF
};

/* Start one as {source}, and free its name after leaving early. */
struct mention {
    const struct source *source;
    struct buf name;
    struct token token;
    enum mention_role role;
    const struct directive *directive; /* the one that it is part of, or NULL */
    uint32_t branch;                   /* the one that holds it, or SOURCE_NONE */
    struct token before[2];            /* the token before it, and the one before that */
    struct lexer lexer;                /* just past it */
    uint32_t next;                     /* private */
};

/* Goes on to the next name; false after the last. */
bool mention_next(struct mention *mention);

#endif
