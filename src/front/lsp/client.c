#include "front/lsp/client.h"

#include <string.h>
#include <unistd.h>

enum { SEVERITY_HINT = 4, TAG_UNNECESSARY = 1, MOST_TOLD_BYTES = 2000 };

/* An editor that has gone is noticed at the end of its input. */
static void send_message(json_t *message)
{
    json_object_set_new(message, "jsonrpc", json_string("2.0"));
    message_write(STDOUT_FILENO, message);
}

void client_reply(const json_t *id, json_t *result)
{
    send_message(json_pack("{sO so}", "id", id, "result", result));
}

void client_refuse(const json_t *id, enum message_error code, const char *text)
{
    send_message(json_pack("{sO? s{si so}}", "id", id, "error", "code", (int)code, "message",
                           json_text(text)));
}

void client_notify(const char *method, json_t *params)
{
    send_message(json_pack("{ss so}", "method", method, "params", params));
}

json_int_t client_ask(const char *method, json_t *params)
{
    static json_int_t serial;

    send_message(json_pack("{sI ss so*}", "id", ++serial, "method", method, "params", params));
    return serial;
}

/* VS Code makes a link of [text](address), which a compiler's message may quote from a source. */
void client_tell(enum client_tone tone, const char *text)
{
    struct buf plain = {0};

    buf_add_text(&plain, strncmp(text, "gmpp", strlen("gmpp")) == 0 ? "" : "gmpp: ");
    for (const char *at = text; *at && plain.length < MOST_TOLD_BYTES; at++)
        buf_format(&plain, at[0] == ']' && at[1] == '(' ? "%c " : "%c", *at);
    client_notify("window/showMessage",
                  json_pack("{si so}", "type", (int)tone, "message", json_text(plain.data)));
    buf_free(&plain);
}

/* Both kinds go in one list, which replaces the last. */
static void publish(struct document *document, json_t **kind, json_t *diagnostics)
{
    json_t *const all = json_array();

    json_decref(*kind);
    *kind = diagnostics;
    json_array_extend(all, document->dimmed);
    json_array_extend(all, document->warnings);
    client_notify("textDocument/publishDiagnostics",
                  json_pack("{ss sI so}", "uri", document->uri, "version", document->version,
                            "diagnostics", all));
}

void client_dim(const struct workspace *workspace, struct document *document, json_t *ranges)
{
    if (workspace->takes_regions) {
        client_notify("textDocument/inactiveRegions",
                      json_pack("{s{ss sI} so}", "textDocument", "uri", document->uri, "version",
                                document->version, "regions", ranges));
        return;
    }
    json_t *const hints = json_array();
    for (size_t i = 0; i < json_array_size(ranges); i++)
        json_array_append_new(hints, json_pack("{sO si s[i] ss ss}", "range",
                                               json_array_get(ranges, i), "severity", SEVERITY_HINT,
                                               "tags", TAG_UNNECESSARY, "source", "gmpp", "message",
                                               workspace->config || workspace->target
                                                   ? "the chosen board does not compile this"
                                                   : "no recorded board compiles this"));
    json_decref(ranges);
    publish(document, &document->dimmed, hints);
}

void client_warn(struct document *document, json_t *warnings)
{
    if (json_array_size(warnings) + json_array_size(document->warnings) > 0)
        publish(document, &document->warnings, warnings);
    else
        json_decref(warnings);
}

void client_show(const struct workspace *workspace, json_t *result)
{
    const char *const uri = message_text(result, "uri");

    if (uri && workspace->shows_documents)
        client_ask("window/showDocument", json_pack("{ss sb}", "uri", uri, "takeFocus", true));
    else
        client_tell(TONE_INFO, message_text(result, "text"));
    json_decref(result);
}
