/* One pass of lint over a project: first the units' traces, and then the texts. */
#ifndef LINT_REVIEW_H
#define LINT_REVIEW_H

#include "base/map.h"
#include "query/lint/lint.h"
#include "query/trace/survey.h"

/* What is known of a word. */
enum {
    WORD_ASKED = 1 << 0,  /* a file that some unit reads tests it, or it is a part of such a name */
    WORD_TESTED = 1 << 1, /* some file tests it */
    WORD_SETTABLE = 1 << 2,  /* something defines it, or speaks of it */
    WORD_SWITCH = 1 << 3,    /* the project has a way to define it */
    WORD_FOREIGN = 1 << 4,   /* the compiler or a system header defines it */
    WORD_FLAG = 1 << 5,      /* the build gives it with -D */
    WORD_IN_CODE = 1 << 6,   /* some source or header has it */
    WORD_ZERO = 1 << 7,      /* it is 0 where its existence is tested */
    WORD_NUMBER = 1 << 8,    /* code uses its value, and not as a yes or a no */
    WORD_ENTRY = 1 << 9,     /* Kconfig has it, less a first part such as CONFIG_ */
    WORD_OPEN = 1 << 10,     /* a script makes names by adding to it, as in USE_$(CHIP) */
    WORD_SCRIPTED = 1 << 11, /* a file that is neither code nor prose has it */
    WORD_PREFIX = 1 << 12,   /* Kconfig's entries are defined with it before them */
    WORD_ARGUMENT = 1 << 13  /* a condition gives it to a macro */
};

struct review {
    const struct selection *selection;
    struct substitute *past; /* to review an earlier revision, the files that differed then */
    size_t past_count;
    struct map words;              /* to an unsigned of those bits */
    struct lint_findings suspects; /* from the traces; the texts may yet clear one */
};

/* Returns what is known of a word. */
unsigned review_word(const struct review *review, const char *word);
/* Adds to that. */
void review_note(struct review *review, const char *word, unsigned bits);
/* Surveys the units, and fills in the suspects. */
void review_traces(struct review *review);
/* Searches the project, and the system headers that the units read. */
void review_texts(struct review *review);
/* Replaces bytes with what a file held at the revision under review; false if it is unchanged. */
bool review_read_past(const struct review *review, const char *path, struct buf *bytes);

#endif
