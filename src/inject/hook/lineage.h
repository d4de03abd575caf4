/* Writes this process's part of the trail (wire/trail.h), and notes how recipe lines fare: which
 * files they missed, and which of them failed. judge/race.c looks for races in those notes. */
#ifndef HOOK_LINEAGE_H
#define HOOK_LINEAGE_H

#include "inject/wire/line.h"

#include <stdbool.h>
#include <sys/types.h>

/* Readies this process, before its main. */
void lineage_start(char **argv);
/* Tells whether an exec here would be in a child, and so start a new command. */
bool lineage_is_child(void);
/* Notes a new command of this process's, and makes it line's. */
void lineage_add(struct line *line, char *const *argv);
/* Makes line's command one that a program starts out of our sight. */
void lineage_lose(struct line *line, const char *program);
/* Notes, in a driver, that a process is the first of that line. */
void lineage_expect(pid_t pid, int64_t line);
/* Notes that there is nothing at path, from the folder with that descriptor. */
void lineage_missed(int folder, const char *path);
/* Likewise for the folder of a file that is about to be created, if that is not there. */
void lineage_creates(int folder, const char *path);

#endif
