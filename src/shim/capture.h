/* Preprocesses the units of one compiler call into the stage, and tells the journal. */
#ifndef SHIM_CAPTURE_H
#define SHIM_CAPTURE_H

#include "base/jobs.h"
#include "cc/compiler.h"
#include "journal/entry.h"
#include "store/config.h"

/* What was known, at the time of a compile, about whether it is a unit or a feature probe. */
enum evidence {
    EVIDENCE_CERTAIN = 1,  /* it is a unit */
    EVIDENCE_OWN = 2,      /* its output is its rule's target */
    EVIDENCE_SHELL = 4,    /* it ran under $(shell) */
    EVIDENCE_QUIET = 8,    /* its messages were hidden */
    EVIDENCE_TESTED = 16,  /* something may have looked at its status */
    EVIDENCE_FOR_TEXT = 32 /* its rule makes a header, a makefile or the like */
};

struct capture {
    struct session *session;
    int64_t line;
    const struct compiler *compiler;
    const struct invocation *call;
    unsigned evidence;
    bool writes_depfile; /* and shows the messages, since no real compile will */
    int64_t first_id;    /* set by capture_all: argument i, if a unit, has the id first_id + i */
};

/* Captures each source, from the current folder and environment. Where the evidence is certain,
 * a failure goes to the journal. False if any failed. */
bool capture_all(struct capture *capture, const struct jobs *jobs);
/* Returns the name of a unit's text, to free. There is no such file if its capture failed. */
char *capture_text_path(const struct session *session, int64_t id);

/* A unit as its entry has it. Paths are absolute, and its reads are still to be taken. */
struct captured {
    int64_t id;
    enum pass pass;
    unsigned evidence;
    struct unit unit;
};

/* Takes an ENTRY_UNIT apart, up to its list of reads. */
struct captured capture_take(struct entry *entry);

#endif
