/* Messages for the user. All go to stderr, led by the program's name. */
#ifndef BASE_DIAG_H
#define BASE_DIAG_H

#define DIAG_PRINTF(n) __attribute__((format(printf, n, (n) + 1)))

enum exit_status {
    STATUS_FINE = 0,
    STATUS_FAILED = 1, /* incomplete, a check failed, or a difference */
    STATUS_CANNOT_START = 2
};

/* The name that leads each message; "gmpp" until main sets another. */
extern const char *diag_program;

/* How many warnings there have been. */
extern unsigned long diag_warning_count;

/* Prints one line. A format that ends in ':' is followed by errno's text. */
void diag_warn(const char *format, ...) DIAG_PRINTF(1);
/* Prints as diag_warn does, and exits with STATUS_CANNOT_START. */
_Noreturn void diag_fatal(const char *format, ...) DIAG_PRINTF(1);
/* Flushes stdout and returns status; fatal if any result could not be written. */
int diag_finish(int status);

#endif
