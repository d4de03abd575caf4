/* The throwaway sandbox, where namespaces are allowed. */
#ifndef SANDBOX_OVERLAY_H
#define SANDBOX_OVERLAY_H

#include "inject/wire/session.h"
#include "record/folder.h"

/* Returns why a folder can have no overlay, or NULL. */
const char *overlay_obstacle(const char *folder);
/* Tells whether another file system is mounted below a folder. */
bool overlay_holds_mount(const char *folder);
/* Tells whether this process could have a mount namespace. */
bool overlay_has_namespace(void);
/* Gives this process an overlay on each root, with no results in it, unless the roots are a private
 * copy; and on each further layer that can have one. Returns a name by which the stage can still be
 * written. If that cannot be done, returns NULL and sets *why; the process is then of no use. */
char *overlay_enter(struct session *session, const struct folder *folder, const char **why);
/* Returns the folder that holds what the build wrote in the root of that index, to free. */
char *overlay_upper(const char *scratch, size_t index);
/* Returns a name, to free, by which this process still reaches the real folder under that root;
 * NULL if it has no overlay of its own. */
char *overlay_lower(size_t index);
/* Takes the overlays away again, if there are any. */
void overlay_leave(void);
/* After that, removes what the build wrote into the layers. */
bool overlay_clear(const char *scratch);

#endif
