/* One call that the hook has sent to the shim, and the ways to let it run for real. */
#ifndef SHIM_SHIM_H
#define SHIM_SHIM_H

#include "base/jobs.h"
#include "base/strvec.h"
#include "inject/wire/journal.h"
#include "inject/wire/line.h"
#include "lang/cc/profile.h"

struct shim {
    struct session *session;
    struct line line;
    struct jobs jobs;
    const char *program; /* what the build asked for */
    char *const *argv;
    const struct profile *profile; /* not NULL if the program cannot run */
    const char *need;              /* while it forces a placeholder, why: "runs gen" */
    bool foresees;                 /* nothing needs it yet, so a failure is nobody's concern */
};

/* Appends a note to the journal. */
void shim_note(const struct shim *shim, enum entry_kind kind, const char *text);
/* Notes that a source is really compiled, for a reason or, if that is NULL, for the need. */
void shim_note_compile(const struct shim *shim, const char *source, const char *reason);
/* Notes a file, which may be absent, that has a say in the build's commands. */
void shim_note_input(struct session *session, int64_t line, const char *path);
/* Tells whether a placeholder may be put at path. */
bool shim_may_write(const struct shim *shim, const char *path);
/* Reports a rule's output, an absolute path, if it has no folder yet or is really written. */
void shim_note_output(const struct shim *shim, const char *output);
/* Changes env so that program, if it can, loads the hook with those flags added to its line. */
void shim_hook(const struct shim *shim, const char *program, unsigned flags, struct strvec *env);
/* Runs the program with argv, out of the shim's reach, and returns the shell's status for it. */
int shim_run(const struct shim *shim, char *const *argv);
/* Becomes program, under the hook with those flags. */
_Noreturn void shim_become(const struct shim *shim, const char *program, char *const *argv,
                           unsigned flags);

#endif
