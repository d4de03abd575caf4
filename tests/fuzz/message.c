/* The language server's reader must find the same messages however its input is cut up, and what
 * the writer makes of each must read back as equal. */
#include "front/lsp/message.h"

#include "base/proc.h"
#include "front/lsp/workspace.h"

#include <stdint.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static json_t *read_all(const char *bytes, size_t size, size_t piece)
{
    struct message_reader reader = {0};
    json_t *const found = json_array();

    for (size_t at = 0; at < size; at += piece) {
        message_feed(&reader, bytes + at, size - at < piece ? size - at : piece);
        for (struct message message; message_next(&reader, &message); free(message.fault))
            json_array_append_new(found,
                                  message.value ? message.value : json_integer(message.code));
    }
    buf_free(&reader.bytes);
    return found;
}

static bool reads_back(json_t *messages)
{
    const int sink = proc_open_sink();
    struct buf written = {0};

    for (size_t i = 0; i < json_array_size(messages); i++)
        message_write(sink, json_incref(json_array_get(messages, i)));
    proc_drain_sink(sink, &written);
    json_t *const again = read_all(written.data, written.length, written.length);
    const bool is_same = json_equal(messages, again);
    json_decref(again);
    buf_free(&written);
    return is_same;
}

/* Whatever they hold is then taken as edits. */
static void edit(const json_t *messages)
{
    struct workspace workspace = {0};

    for (size_t i = 0; i < json_array_size(messages); i++)
        workspace_edit(&workspace, json_object_get(json_array_get(messages, i), "params"));
    while (workspace.document_count > 0)
        workspace_close(&workspace, workspace.documents);
    free(workspace.documents);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    json_t *const whole = read_all((const char *)data, size, size);
    json_t *const cut = read_all((const char *)data, size, 1 + size % 13);

    if (!json_equal(whole, cut) || !reads_back(whole))
        abort();
    edit(whole);
    json_decref(whole);
    json_decref(cut);
    return 0;
}
