/* The files that a unit read, found from the line markers in its text. */
#ifndef SHIM_READS_H
#define SHIM_READS_H

#include "base/strvec.h"
#include "store/config.h"
#include "wire/session.h"

/* Appends a description of the source and of each file that the text entered, as they are now,
 * and keeps a copy in the stage of those that the build wrote. Names are from the current
 * folder. Fatal if a copy cannot be written. */
void reads_collect(struct session *session, const char *source, const char *text_path,
                   struct strvec *reads);
/* Takes a description apart. The result's path points into it, and is as the compiler spelt it. */
struct file reads_parse(const char *description);

#endif
