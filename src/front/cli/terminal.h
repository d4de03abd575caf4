/* Colour and a pager, for results that go to a terminal. Elsewhere, text is printed as it is. */
#ifndef CLI_TERMINAL_H
#define CLI_TERMINAL_H

#include <stdbool.h>
#include <stddef.h>

enum colour {
    COLOUR_NONE,
    COLOUR_BOLD,
    COLOUR_DIM,
    COLOUR_RED,
    COLOUR_GREEN,
    COLOUR_YELLOW,
    COLOUR_MAGENTA,
    COLOUR_CYAN
};

/* Sets a line for terminal_open to put above the results, where no pager hides it. */
void terminal_set_notice(const char *line);
/* If stdout is a terminal, turns colour on, unless NO_COLOR is set, and sends it to the pager. */
void terminal_open(void);
/* Returns the columns that a line may take: COLUMNS, or else the terminal's, or else SIZE_MAX. */
size_t terminal_width(void);
/* Tells whether colour is on. */
bool terminal_has_colour(void);
/* Prints bytes, in a colour if that is on. */
void terminal_write(enum colour colour, const char *text, size_t length);
/* The same for a string. */
void terminal_print(enum colour colour, const char *text);
/* Waits for the user to leave the pager, if there is one. */
void terminal_close(void);

#endif
