/* What a worker can be asked. Each returns the result as the protocol has it. */
#ifndef LSP_JOB_H
#define LSP_JOB_H

#include "front/lsp/workspace.h"

struct job {
    const struct workspace *workspace;
    const struct document *document; /* NULL if the parameters name none */
    const json_t *params;
    /* Set by the job: */
    char *notice;          /* what keeps it from answering, for the user; or NULL */
    const char *topic;     /* the user is told once of each; NULL stands for the notice itself */
    const char *successor; /* a method of a slower lane, which is to answer instead; or NULL */
};

/* Returns the ranges of the document that the chosen board, or else every board, skips. */
json_t *job_dimming(struct job *job);
/* Returns an inlay hint for each conditional, with the boards that take it. */
json_t *job_hints(struct job *job);
/* Returns the findings of `gmpp lint` in the document, as diagnostics. */
json_t *job_lint(struct job *job);
/* Returns the hover at a position. */
json_t *job_hover(struct job *job);
/* Returns the places of the definitions that are in force at a position. */
json_t *job_definition(struct job *job);
/* If none is, returns all of the macro's; for a -D, the lines of the build that name it. */
json_t *job_definition_in_tree(struct job *job);
/* Tells by its successor whether the name at a position may be a macro. */
json_t *job_references(struct job *job);
/* Returns the places that use or test that macro. */
json_t *job_references_in_tree(struct job *job);
/* Returns the code actions for a line. */
json_t *job_actions(struct job *job);
/* Returns {boards, chosen, problem}. A board is {label, config, target, database}. */
json_t *job_status(struct job *job);
/* Runs the gmpp command behind a code action. Returns {text, uri}; `gmpp update` has no uri. */
json_t *job_command(struct job *job);
/* Returns the names of the commands that job_command takes. */
const struct strvec *job_command_names(void);

#endif
