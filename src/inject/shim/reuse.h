/* Spares the compiler a unit that an earlier run has seen with the same command and inputs.
 *
 * The shim cannot read the store, so it asks gmpp's lender (run/lender.c) over a socket. The lender
 * offers a unit with that command whose files in the user's tree are unchanged. Only the shim can
 * see the build's own files, so it checks the offer. If, say, gen/config.h differs, it asks again
 * and says what that file holds, until an offer is right or there is none. */
#ifndef SHIM_REUSE_H
#define SHIM_REUSE_H

#include "inject/gather/gather.h"

/* In a run's scratch folder, if there is anything to lend. */
#define REUSE_SOCKET "lender"

#define REUSE_MESSAGE_VARIABLES "LANGUAGE LC_MESSAGES GCC_COLORS" /* which shape messages */

/* What a run of the compiler gives, besides its text. */
struct yield {
    struct lookups lookups;
    struct buf messages;
};

struct reuse {
    struct session *session;
    struct unit *unit;
    const char *text_path;
    const char *depfile_path; /* NULL if none is to be written */
};

/* Appends the settings of the variables among some names. A small program is a wrapper, and those
 * that it names count too. */
void reuse_add_variables(const char *program, char *const *env, const char *names,
                         struct strvec *asked);
/* Returns the key under which the unit is asked for; {0} if it cannot be used again. */
struct digest reuse_key(const struct reuse *reuse, const struct strvec *depfile_options);
/* Writes the text and the depfile that the compiler would, and completes the unit and the yield;
 * false if no earlier run can tell. */
bool reuse_take(const struct reuse *reuse, struct yield *yield);
/* Once the depfile is written, puts in the stage what a later run would need. */
void reuse_keep(const struct reuse *reuse, const struct buf *messages);
/* Returns a socket that listens or is connected in a scratch folder; -1 on failure. */
int reuse_socket(const char *scratch, bool listens);

#endif
