/* gm-route's commands. Each returns the exit status. */
#ifndef GM_CLI_COMMANDS_H
#define GM_CLI_COMMANDS_H

#include "gm/card/card.h"
#include "gm/cli/request.h"
#include "gm/fabric/fabric.h"

/* Prints the card's table. */
int command_table(const struct request *request, struct card *card);
/* Sets one route. */
int command_set(const struct request *request, struct card *card);
/* Sends one message, by the table's route or another. */
int command_send(const struct request *request, struct card *card);
/* Prints the messages that arrive. */
int command_listen(const struct request *request, struct card *card);
/* Writes the table as a .routes file. */
int command_save(const struct request *request, struct card *card);
/* Sets every route of a .routes file, or none. */
int command_load(const struct request *request, struct card *card);

/* Follows a route through the map. */
int command_trace(const struct request *request, const struct fabric *fabric);
/* Lists the routes between two hosts. */
int command_paths(const struct request *request, const struct fabric *fabric);
/* Checks a .routes file. */
int command_verify(const struct request *request, const struct fabric *fabric);
/* Draws the map. */
int command_dot(const struct request *request, const struct fabric *fabric);

#endif
