/* One call that the hook has sent to the shim, and the ways to let it run for real. */
#ifndef SHIM_STEP_H
#define SHIM_STEP_H

#include "base/jobs.h"
#include "base/strvec.h"
#include "cc/profile.h"
#include "wire/journal.h"
#include "wire/line.h"

struct step {
    struct session *session;
    struct line line;
    struct jobs jobs;
    const char *program; /* what the build asked for */
    char *const *argv;
    const struct profile *profile; /* not NULL if the program cannot run */
};

/* Appends a note to the journal. */
void step_note(const struct step *step, enum entry_kind kind, const char *text);
/* Tells whether a placeholder may be put at path. */
bool step_may_write(const struct step *step, const char *path);
/* Reports a rule's output, an absolute path, if it is outside the sandbox. Then false if the step
 * must not go on, because the run will start again with a sandbox there. */
bool step_may_go_on(const struct step *step, const char *output);
/* Changes env so that program, if it can, loads the hook with those flags added to its line. */
void step_hook(const struct step *step, const char *program, unsigned flags, struct strvec *env);
/* Runs the program with argv, out of the shim's reach, and returns the shell's status for it. */
int step_run(const struct step *step, char *const *argv);
/* Becomes program, under the hook with those flags. */
_Noreturn void step_become(const struct step *step, const char *program, char *const *argv,
                           unsigned flags);

#endif
