/* Has the kernel refuse each write that the sandbox would not throw away. */
#ifndef SANDBOX_CONFINE_H
#define SANDBOX_CONFINE_H

#include "inject/wire/session.h"

/* Confines this process and those that it starts, for good, as far as the kernel can. False, with
 * errno, if the kernel has the means and they fail. */
bool confine_self(const struct session *session);
/* Makes a mount read-only until confine_self, if the kernel can. */
void confine_lock_mount(const char *path);
/* Tells whether the kernel has any means to. */
bool confine_is_possible(const struct session *session);

#endif
