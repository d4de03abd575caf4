/* A *study* is one open document as the units of some boards read it. A board is a target of a
 * configuration. A worker keeps its last study, with the traces, so that a hover runs nothing. */
#ifndef LSP_STUDY_H
#define LSP_STUDY_H

#include "front/lsp/workspace.h"
#include "query/groups.h"
#include "query/subject.h"
#include "query/trace/trace.h"

/* Some boards' records. */
struct fleet {
    struct selection selection;
    struct groups boards;
    bool has_choice;
    bool *is_chosen;       /* for each board */
    char *error;           /* why there are none; the selection is then empty */
    const char *staleness; /* why they may not be what the build would do now; or NULL */
    struct study *last;
};

struct study {
    const struct fleet *fleet;
    const struct document *document;
    struct subject subject; /* has no units if no board reads the file */
    unsigned needs;
    struct trace *traces; /* for each of the subject's units; one that is not held is {0} */
    bool *reads, *fails;  /* for each unit of the selection */
    char *failure;        /* the first of those failures, or NULL */
};

/* One time that a unit, by its index in the selection, read the document. */
struct visit {
    const struct trace *trace;
    const struct inclusion *inclusion;
    size_t unit;
};

/* Notes how a path stands now, before it is read. It may be absent. A worker remembers what it has
 * read, so it must end when such a file changes. Fleets and studies watch their own files. */
void study_watch(const char *path);
/* Tells whether a watched file has changed. */
bool study_is_outdated(void);
/* Returns the output folder. */
const char *study_out(const struct workspace *workspace);
/* Returns the chosen boards or, if all are wanted or none is chosen, all. Each is loaded once. */
const struct fleet *study_fleet(const struct workspace *workspace, bool wants_all);
/* Returns the path under which the records have a document, to free. */
char *study_path(const struct fleet *fleet, const struct document *document);
/* Traces a document's units, with the TRACE_ parts that are needed. It lasts until the fleet's
 * next. */
struct study *study_of(const struct fleet *fleet, const struct document *document, unsigned needs);
/* Calls a function for each reading by a unit that preprocesses. */
void study_each(struct study *study, void (*call)(const struct visit *, void *), void *context);
/* Appends the label of each board that has a marked unit. */
void study_boards(const struct fleet *fleet, const bool *marked, struct strvec *labels);
/* Tells whether a line that those units compile is skipped by the chosen boards, or else by all. */
bool study_is_dimmed(const struct study *study, const bool *live);
/* Returns "live in 3 of 40 boards", to free, for a line that those units compile, and appends the
 * three labels. */
char *study_tally(const struct study *study, const bool *live, struct strvec *labels);

#endif
