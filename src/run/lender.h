/* A process that answers the shims' questions about earlier runs; see shim/reuse.h. It stays
 * outside the sandbox, where it can read the store and the user's tree. Files named by each
 * command's key would need no process. But under --record-only they would bring back the texts that
 * the store keeps in a tenth of the room, and a sweep would write them for boards that never ask.
 */
#ifndef RUN_LENDER_H
#define RUN_LENDER_H

#include "record/folder.h"

#include <sys/types.h>

/* Starts it on a socket in scratch. Returns its id, or 0 if there is nothing to lend. */
pid_t lender_start(const struct folder *folder, const char *scratch);
/* Outside the sandbox, turns the stage into a record from which the run's later attempts borrow.
 * False if it could not be moved. */
bool lender_keep(const struct config *config, const struct folder *folder, unsigned attempt);
/* Makes that the stage again. */
void lender_take_back(const struct folder *folder, unsigned attempt);
/* Ends it, if it was started. */
void lender_stop(pid_t lender);

#endif
