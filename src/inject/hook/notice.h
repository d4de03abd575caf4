/* Notes what the build looks at of the files that were there before it, so that a later change to
 * any of them can be seen. judge/build_inputs.c decides which of the notes matter. */
#ifndef HOOK_NOTICE_H
#define HOOK_NOTICE_H

#include "inject/wire/look.h"

#include <stdbool.h>
#include <sys/stat.h>

/* Decides, before a program's main, which of its looks count. */
void notice_start(char **argv);
/* Notes a look at path, from the folder with that descriptor, unless it has been noted. */
void notice(enum look look, int folder, const char *path);
/* Notes that this program makes a symbolic link, which what it has read may have chosen. */
void notice_link(void);
/* Notes that the build may have made a path, had that not been there before the run. */
void notice_asked(int folder, const char *path);
/* The same for a call that cannot make a path because it is there, with that status. */
void notice_in_the_way(int folder, const char *path, const struct stat *status);
/* Returns what it comes to when this program, which is no driver, finds a file by stat. */
enum look notice_status_look(const char *path);
/* Tells whether this program goes through folders for their files' sizes, as du does. */
bool notice_walks_for_sizes(void);
/* Tells of a file that fstatat did not find, as in `cp board/x.h . || cp common/x.h .`. */
void notice_missed(const char *path);
/* Tells whether this program is a make whose rules rules.c will have. */
bool notice_gets_rules(void);

#endif
