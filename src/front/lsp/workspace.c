#include "front/lsp/workspace.h"

#include "base/digest.h"
#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "front/lsp/position.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const json_t *member(const json_t *object, const char *group, const char *key)
{
    return json_object_get(json_object_get(object, group), key);
}

static void replace(char **text, const char *other)
{
    free(*text);
    *text = other && *other ? mem_strdup(other) : NULL;
}

static void note_abilities(struct workspace *workspace, const json_t *can)
{
    const json_t *const texts = json_object_get(can, "textDocument");
    const json_t *const formats = member(texts, "hover", "contentFormat");

    workspace->takes_regions =
        json_is_true(member(texts, "inactiveRegionsCapabilities", "inactiveRegions"));
    for (size_t i = 0; i < json_array_size(formats); i++) {
        const char *const format = json_string_value(json_array_get(formats, i));
        workspace->takes_markdown |= format && text_is(format, "markdown");
    }
    workspace->takes_status = json_is_true(member(can, "experimental", "gmppStatus"));
    workspace->shows_documents =
        json_is_true(member(json_object_get(can, "window"), "showDocument", "support"));
    workspace->refreshes_hints =
        json_is_true(member(json_object_get(can, "workspace"), "inlayHint", "refreshSupport"));
}

void workspace_start(struct workspace *workspace, const json_t *params)
{
    const json_t *const options = json_object_get(params, "initializationOptions");
    const json_t *const folder = json_array_get(json_object_get(params, "workspaceFolders"), 0);

    workspace->root =
        position_path(folder ? json_string_at(folder, "uri") : json_string_at(params, "rootUri"));
    if (!workspace->root || chdir(workspace->root) != 0) {
        free(workspace->root);
        workspace->root = path_resolve(".");
    }
    if (json_string_at(options, "config") || json_string_at(options, "target"))
        workspace_choose(workspace, options);
    note_abilities(workspace, json_object_get(params, "capabilities"));
}

void workspace_choose(struct workspace *workspace, const json_t *board)
{
    replace(&workspace->config, json_string_at(board, "config"));
    replace(&workspace->target, json_string_at(board, "target"));
}

struct document *workspace_document(const struct workspace *workspace, const json_t *params)
{
    const char *const uri = json_string_value(member(params, "textDocument", "uri"));

    for (size_t i = 0; uri && i < workspace->document_count; i++)
        if (text_is(workspace->documents[i].uri, uri))
            return &workspace->documents[i];
    return NULL;
}

/* With no range, the change is the whole text. */
static void apply(struct buf *text, const json_t *change)
{
    const json_t *const start = member(change, "range", "start");
    const json_t *const end = member(change, "range", "end");
    const json_t *const added = json_object_get(change, "text");
    const bool is_part = text->data && position_is_sound(start) && position_is_sound(end);
    const size_t to = is_part ? position_offset(text, end) : text->length;
    struct buf changed = {0};

    if (!json_is_string(added))
        return;
    buf_add(&changed, text->data, is_part ? position_offset(text, start) : 0);
    buf_add(&changed, json_string_value(added), json_string_length(added));
    buf_add(&changed, text->data + to, text->length - to);
    buf_free(text);
    *text = changed;
}

static struct document take_out(struct workspace *workspace, struct document *document)
{
    const struct document taken = *document;
    const struct document *const last = &workspace->documents[--workspace->document_count];

    memmove(document, document + 1, (size_t)(last - document) * sizeof *document);
    return taken;
}

struct document *workspace_edit(struct workspace *workspace, const json_t *params)
{
    const json_t *const item = json_object_get(params, "textDocument");
    const json_t *const changes = json_object_get(params, "contentChanges");
    struct document *const known = workspace_document(workspace, params);
    struct document document = {0};

    if (known) {
        document = take_out(workspace, known);
    } else {
        if (!json_string_at(item, "text") ||
            !(document.path = position_path(json_string_at(item, "uri"))))
            return NULL;
        document.uri = mem_strdup(json_string_at(item, "uri"));
        buf_add_text(&document.text, "");
    }
    apply(&document.text, item);
    for (size_t i = 0; i < json_array_size(changes); i++)
        apply(&document.text, json_array_get(changes, i));
    document.version = json_integer_value(json_object_get(item, "version"));
    workspace->documents =
        mem_resize(workspace->documents, workspace->document_count + 1, sizeof document);
    workspace->documents[workspace->document_count] = document;
    return &workspace->documents[workspace->document_count++];
}

void workspace_close(struct workspace *workspace, struct document *document)
{
    struct document closed = take_out(workspace, document);

    free(closed.uri);
    free(closed.path);
    buf_free(&closed.text);
    json_decref(closed.dimmed);
    json_decref(closed.warnings);
}

/* An editor takes two spellings of one file for two files. */
json_t *workspace_uri(const struct workspace *workspace, const char *path)
{
    char *const root = path_resolve(workspace->root);
    const char *const below = path_below(root, path);
    char *const spelt = path_clean(workspace->root, below ? below : path);
    json_t *const uri = position_uri(spelt);

    free(root);
    free(spelt);
    return uri;
}

/* Returns "/DIGEST/", to free. */
static char *folder_of(const struct buf *text)
{
    return mem_format("/%016" PRIx64 "/", digest_bytes(text->data, text->length).low);
}

/* The editor may start another server for a copy, so the path alone must tell. */
const char *workspace_original(const struct document *document)
{
    char *const folder = folder_of(&document->text);
    const char *const found = strstr(document->path, folder);
    const size_t length = strlen(folder);

    free(folder);
    return found ? found + length - 1 : NULL;
}

/* A file that is whole is left alone, since the editor may have it open. */
json_t *workspace_show(const struct workspace *workspace, const char *name, const struct buf *text)
{
    char *const folder = folder_of(text);
    char *const path = mem_format("%s%s%s", workspace->temporary, folder, name + (*name == '/'));
    json_t *const uri = position_uri(path);
    struct stat status;

    if (stat(path, &status) != 0 || (size_t)status.st_size != text->length) {
        unlink(path);
        if (!fs_make_parents(path) || !fs_write_file(path, text->data, text->length))
            diag_fatal("cannot write %s:", path);
        chmod(path, S_IRUSR);
    }
    free(folder);
    free(path);
    return uri;
}
