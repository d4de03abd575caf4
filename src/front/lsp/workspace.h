/* What the editor has told the server. A worker has it as it was when that worker was forked. */
#ifndef LSP_WORKSPACE_H
#define LSP_WORKSPACE_H

#include "base/buf.h"
#include "base/json.h"

struct document {
    char *uri, *path;
    struct buf text;
    json_int_t version;
    bool needs_dimming, needs_lint;
    json_t *dimmed, *warnings; /* the diagnostics that were last sent, of each kind */
};

struct workspace {
    char *root;                 /* as the editor spells it; the server works there */
    char *out;                  /* the output folder; NULL: the nearest to the root or a document */
    char *config, *target;      /* the chosen board; either may be NULL */
    char *temporary;            /* for texts that the editor is to open */
    struct document *documents; /* the one that was last touched comes last */
    size_t document_count;
    /* What the editor can do: */
    bool takes_regions, takes_markdown, takes_status, shows_documents, refreshes_hints;
};

/* Takes in the parameters of `initialize`. */
void workspace_start(struct workspace *workspace, const json_t *params);
/* Chooses the board that an object's config and target name; with neither, all boards. */
void workspace_choose(struct workspace *workspace, const json_t *board);
/* Returns the open document that some parameters' textDocument names, or NULL. */
struct document *workspace_document(const struct workspace *workspace, const json_t *params);
/* Takes in a didOpen or a didChange, and returns the document; NULL if it is no open file. */
struct document *workspace_edit(struct workspace *workspace, const json_t *params);
/* Forgets a document. */
void workspace_close(struct workspace *workspace, struct document *document);
/* Returns the URI by which the editor knows a file. */
json_t *workspace_uri(const struct workspace *workspace, const char *path);
/* Writes a text for the editor to open, and returns its URI. That ends in a base name or, for a
 * copy of a file, in the file's absolute path. */
json_t *workspace_show(const struct workspace *workspace, const char *name, const struct buf *text);
/* Returns that path if a document is such a copy, and otherwise NULL. */
const char *workspace_original(const struct document *document);

#endif
