/* Does a run's work in a child process, so that whatever stops it, something cleans up. */
#ifndef RUN_WORKER_H
#define RUN_WORKER_H

#include "inject/wire/session.h"
#include "record/folder.h"
#include "run/request.h"

/* From this on, a result below 128 asks for another attempt at the same run. */
enum { WORKER_AGAIN = 10 };

/* Claims the configuration's place that a request names; fatal on failure. */
void worker_claim(struct folder *folder, const struct request *request);
/* Calls work with a new scratch folder and a new stage, in a child, and returns its result. After
 * SIGINT, SIGTERM or SIGHUP it cleans up and ends by that signal. */
int worker_run(const struct folder *folder, int (*work)(const char *scratch, void *context),
               void *context);
/* In the child: makes worker_run return that result, and waits, in place of any child that waited
 * before. If worker_resume is called, it returns the number that was given. */
unsigned worker_hold(int result);
/* Lets that child finish, and returns as worker_run does. */
int worker_resume(const struct folder *folder, unsigned number);
/* In the child: until the next call, a first SIGINT or SIGTERM ends only the build of that session,
 * if that is waiting for real compiles. It may be NULL. */
void worker_spare(const struct session *session);
/* Tells whether that has happened. */
bool worker_is_cut_short(void);
/* In the child: ends every process that it started, and theirs. */
void worker_reap(void);
/* In a process that the child has forked: leaves the child's process group, for the one that gmpp
 * was started in if there is a terminal. */
void worker_rejoin_group(void);

#endif
