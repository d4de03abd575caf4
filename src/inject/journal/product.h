/* An ENTRY_PRODUCT: a file that a step makes, and what from. */
#ifndef JOURNAL_PRODUCT_H
#define JOURNAL_PRODUCT_H

#include "inject/journal/entry.h"

enum product_kind {
    PRODUCT_OBJECT,
    PRODUCT_PARTIAL, /* from ld -r */
    PRODUCT_ARCHIVE,
    PRODUCT_PROGRAM, /* or a shared library, or an image: what links to it does not contain it */
    PRODUCT_COPY,    /* in an entry only: of its input's kind */
    PRODUCT_MEMBERS  /* in an entry only: an archive was unpacked into the folder that is its output
                      */
};

/* A product as the shim reports it to the journal. */
struct product_entry {
    enum product_kind kind;
    bool wanted;    /* it is surely no part of a feature probe */
    bool unwritten; /* its tool is absent, and no placeholder may go there */
    int64_t step;   /* the id in its placeholder; 0 if it was really made */
    const char *output;
    struct strvec inputs; /* resolved paths, of which only products matter */
    struct strvec units;  /* the ids of the units compiled straight into it */
    /* Unless it is only a unit's object or a copy: */
    struct strvec words;   /* the command */
    struct strvec linker;  /* what a driver starts for it, if that may name more files */
    bool is_noted;         /* what it read is among its line's looks; see LINE_NOTED */
    const char *directory; /* set by product_take */
};

/* Writes a product to the journal. */
void product_report(struct session *session, int64_t line, const struct product_entry *told);
/* Takes one from an entry. Its lists are the caller's to free. */
struct product_entry product_take(struct entry *entry);
/* Takes an entry apart only as far as its output, and returns that. */
const char *product_take_output(struct entry *entry);

#endif
