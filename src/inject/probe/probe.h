/* The one rule for feature probes.
 *
 * Builds often try a compile just to see whether it works: `cc -c test.c && echo yes`. -E would
 * pass where the compiler fails, and the build would then go a way that the real one does not.
 * So whatever may be a probe is really done. Once the build is over, what became of its output
 * tells whether it was a probe or a unit. */
#ifndef PROBE_PROBE_H
#define PROBE_PROBE_H

#include "inject/probe/listener.h"
#include "lang/cc/invocation.h"

/* What is known of a compile or a link when it starts. probe.c has a table of what each means. */
enum sign {
    SIGN_CERTAIN = 1 << 0, /* it is no probe: probe_weigh's conclusion */
    SIGN_OWN = 1 << 1,     /* its output is its rule's target */
    SIGN_MANY = 1 << 2,    /* it has several sources */
    SIGN_SHELL = 1 << 3,
    SIGN_TESTED = 1 << 4,
    SIGN_SCRIPT_TESTS = 1 << 5,
    SIGN_UNSEEN = 1 << 6,
    SIGN_HIDDEN = 1 << 7,
    SIGN_LOGGED = 1 << 8,
    SIGN_FOR_TEXT = 1 << 9,
    SIGN_FORGIVEN = 1 << 10, /* the build would go on without it; see run/judge/doubts.c */
    SIGN_ASKED = 1 << 11,
    SIGN_SIDE_FILE = 1 << 12,
    SIGN_OTHER_CODE = 1 << 13,
    SIGN_OUTSIDE = 1 << 14
};

/* What is to be done with a link of placeholders. */
enum link_way { LINK_DEFERRED, LINK_REAL, LINK_GUESSED };

/* What became of a compile's output, or of anything that it went into. */
struct sequel {
    bool compiled;     /* there was an output */
    bool wanted;       /* it went into a step that is no probe */
    bool used;         /* it was run or read */
    bool lasts;        /* it is still there */
    bool source_lasts; /* and so is the source */
};

/* Tells whether a call is a probe by its files' names alone. */
bool probe_is_named(const struct session *session, const struct invocation *call);
/* Tells whether an absolute output is a rule's target, or a passing name for it. */
bool probe_is_own(const char *target, const char *output);
/* Returns the signs that this process's line, streams and listeners give, for an absolute output.
 */
unsigned probe_signs(const struct session *session, const struct line *line, const char *output);
/* Returns signs, with SIGN_CERTAIN if none of them raises a doubt. */
unsigned probe_weigh(unsigned signs);
/* Returns why a compile with those signs is really done; NULL if it is put off. */
const char *probe_reason(unsigned signs);
/* Decides for a link with those weighed signs, of that many placeholders. */
enum link_way probe_link(unsigned signs, size_t placeholders);
/* Tells whether preprocessing with those signs may be a script's, and is no probe. */
bool probe_may_be_script(unsigned signs);
/* Tells, after the build, whether a compile with those weighed signs was a unit. */
bool probe_was_unit(unsigned signs, struct sequel sequel);

#endif
