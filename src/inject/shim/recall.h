/* Spares a tool a command that it has really run before, in this run or an earlier one.
 *
 * The tool runs under the watcher. What it wrote and printed is kept in one file, named by the
 * command's key, with every name that it looked for. So a kept result serves only if the assembler
 * would find the same .incbin, and the linker the same scripts and libraries. */
#ifndef SHIM_RECALL_H
#define SHIM_RECALL_H

#include "base/digest.h"
#include "base/proc.h"
#include "inject/shim/shim.h"
#include "record/lookup.h"

struct recall {
    const struct shim *shim;
    struct strvec outputs; /* all the files that the command writes */
    bool
        is_noted; /* the hook notes what the tool reads, as of a link or of -E; see hook/notice.c */
    bool is_text; /* its results may show the time, and no unit's text is in the key */
    /* Files that the build wrote count by their contents, so that boards do not share one key. */
    struct digest key;      /* {0} if nothing is to be kept */
    struct digest bare_key; /* without those, as when an earlier build had left the same files */
    struct strvec sources;  /* of its units */
    struct buf out, err;
    struct lookups *seen; /* if set, gets those of a tool that really runs under the watcher */
};

/* Tells whether a program is a compiler or a linker. Others are quicker run than recalled. */
bool recall_suits(const struct shim *shim, const char *program);
/* Sets the key: that of a command, which gives the units at those places in the journal. Its words
 * need not name the outputs as the command that is run will. */
void recall_name(struct recall *recall, const struct proc *proc, const int64_t *units,
                 size_t unit_count);
/* Makes the outputs, and fills in what the tool prints. Returns as proc_run does. */
int recall_run(struct recall *recall, const struct proc *proc);
/* Frees what a recall holds. */
void recall_free(struct recall *recall);
/* Does all three for the shim's own program, as shim_run would run it. */
int recall_run_now(struct recall *recall, const int64_t *units, size_t unit_count);

#endif
