/* What a compiler says when it fails on marked copies. It is run in English. */
#ifndef TRACE_MESSAGES_H
#define TRACE_MESSAGES_H

#include <stdbool.h>
#include <stdint.h>

struct message_place {
    bool is_fatal; /* there was a fatal error, such as a missing header */
    char *name;    /* its file as the compiler spells it, to free; or NULL */
    uint32_t line;
};

/* Returns messages, to free, without colours and without the lines that they quote: GCC takes those
 * from the copies, whose lines are not the file's. */
char *messages_tidy(const char *messages);
/* Returns the place of the fatal error in tidied messages, which may be NULL. */
struct message_place messages_fatal_place(const char *messages);
/* Returns the first line that tells of an error, to free. */
char *messages_first_error(const char *messages);

#endif
