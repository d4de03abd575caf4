/* Who started whom. Each command that a process of the build starts is an ENTRY_COMMAND in the
 * journal, and points to the command that its starter is. A shell adds an ENTRY_SHELL with its own
 * arguments. So for the recipe `if ./mycc a.c; then ...`, the shim can read this, from the bottom:
 *
 *     COMMAND  by the driver    sh -c 'if ./mycc a.c; then ...'
 *     COMMAND  by that shell    ./mycc a.c
 *     COMMAND  by that script   gcc -c a.c
 *
 * A process that turns into another by exec stays the same command, since its status is the new
 * program's. */
#ifndef WIRE_TRAIL_H
#define WIRE_TRAIL_H

#include "inject/wire/journal.h"

/* Who started a command. Any greater number is a shell's entry. */
enum { TRAIL_BY_DRIVER = -1, TRAIL_BY_PROGRAM = 0 };

/* The fields of these entries, with the current folder before argv. An entry's number is its
 * place in the journal, plus one. */
struct trail {
    int64_t above; /* the starter's command; 0 if there is none */
    int64_t by;
    const char *starter; /* its program's name; from a driver, the line's target instead */
    char *const *argv;   /* left out if it is very long */
};

/* Appends an entry, and returns its number. */
int64_t trail_note(struct session *session, enum entry_kind kind, int64_t line,
                   const struct trail *trail);
/* Tells whether a program's name is that of a shell with POSIX's grammar. */
bool trail_is_shell(const char *program);

#endif
