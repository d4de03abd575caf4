/* Where /tmp can have no layer, the build really writes there, and that is undone afterwards. */
#ifndef SANDBOX_BORROWED_H
#define SANDBOX_BORROWED_H

/* Makes the folders in which the hook marks what the build borrows. */
void borrowed_prepare(const char *scratch);
/* Waits until no other run for an output folder uses /tmp, and keeps the turn until we exit. */
void borrowed_take_turn(const char *out);
/* Puts back each file that the build changed, and removes what it added. */
void borrowed_return(const char *scratch);

#endif
