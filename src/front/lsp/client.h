/* What the server sends to the editor. Each call releases the values that it is given. */
#ifndef LSP_CLIENT_H
#define LSP_CLIENT_H

#include "front/lsp/message.h"
#include "front/lsp/workspace.h"

enum client_tone { TONE_WARNING = 2, TONE_INFO = 3 };

/* Answers a request. */
void client_reply(const json_t *id, json_t *result);
/* Refuses one. id is NULL if it is not known. */
void client_refuse(const json_t *id, enum message_error code, const char *text);
/* Sends a notification. */
void client_notify(const char *method, json_t *params);
/* Sends a request, whose params may be NULL, and returns its id. */
json_int_t client_ask(const char *method, json_t *params);
/* Shows the user a message. */
void client_tell(enum client_tone tone, const char *text);
/* Dims some ranges of a document, and no others, in the way that the editor knows. */
void client_dim(const struct workspace *workspace, struct document *document, json_t *ranges);
/* Replaces a document's warnings. */
void client_warn(struct document *document, json_t *warnings);
/* Shows the result of job_command. */
void client_show(const struct workspace *workspace, json_t *result);

#endif
