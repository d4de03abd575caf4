/* gm-route's commands. Each returns the exit status. Bad input is fatal. */
#ifndef GM_CLI_COMMAND_H
#define GM_CLI_COMMAND_H

#include "base/strvec.h"
#include "gm/route/gmroute_text.h"

/* A command line, taken apart. */
struct request {
    struct strvec operands; /* those after the command's name */
    const char *map, *via;  /* NULL if not given */
    struct strvec down;
    unsigned unit, port_id, most, count;
    bool json;
};

/* Reads a route that a user typed. */
struct gmroute request_route(const char *text);
/* The same for all operands after the first, so that 87 be needs no quotes. */
struct gmroute request_last_route(const struct request *request);

/* Prints the card's table. */
int command_table(const struct request *request);
/* Sets one route. */
int command_set(const struct request *request);
/* Sends one message, by the table's route or another. */
int command_send(const struct request *request);
/* Prints the messages that arrive. */
int command_listen(const struct request *request);
/* Writes the table as a .routes file. */
int command_save(const struct request *request);
/* Sets every route of a .routes file, or none. */
int command_load(const struct request *request);

/* Follows a route through the map. */
int command_trace(const struct request *request);
/* Lists the routes between two hosts. */
int command_paths(const struct request *request);
/* Checks a .routes file. */
int command_verify(const struct request *request);
/* Draws the map. */
int command_dot(const struct request *request);

#endif
