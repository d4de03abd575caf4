/* Preprocesses the units of one compiler call into the stage, and tells the journal. */
#ifndef SHIM_CAPTURE_H
#define SHIM_CAPTURE_H

#include "base/jobs.h"
#include "base/proc.h"
#include "inject/journal/captured.h"
#include "lang/cc/compiler.h"

struct capture {
    struct session *session;
    int64_t line;
    const struct compiler *compiler;
    const struct invocation *call;
    unsigned evidence; /* the signs of probe/probe.h */
    enum unit_kind kind;
    /* For a script, what the build's own command printed. It becomes the text, and the capture
     * fails unless the call prints the same code. */
    const struct buf *printed;
    /* If that command was the same call and was watched, what it looked for since that time. The
     * compiler then need not run again. */
    struct lookups *seen;
    time_t start;
    bool writes_depfile; /* and shows the messages, since no real compile will */
    int64_t first_id;    /* set by capture_all: argument i, if a unit, has the id first_id + i */
    int64_t *places;     /* likewise: where its entry is in the journal */
};

/* Captures each source, from the current folder and environment. Where the evidence is certain,
 * a failure goes to the journal. False if any failed. */
bool capture_all(struct capture *capture, const struct jobs *jobs);
/* Tells whether all that the unit at one of those places found, or missed, is still so. */
bool capture_is_current(const struct session *session, int64_t place);
/* Tells whether a tool's script or specs, found at path, take a variable that the tool is given. */
bool capture_takes_variables(struct session *session, const struct lookup *lookup, const char *path,
                             const struct proc *proc);
/* Adds that unit's command and text to key, and the files that the build wrote for it to written,
 * and appends its source. False if those cannot stand for the unit. */
bool capture_identify(const struct session *session, int64_t place, struct entry *key,
                      struct entry *written, struct strvec *sources);

#endif
