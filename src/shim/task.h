/* A step that makes one file from others. It is put off if any of those is a placeholder. */
#ifndef SHIM_TASK_H
#define SHIM_TASK_H

#include "judge/graph.h"
#include "shim/node.h"

struct task {
    struct node node; /* its argv and output word are the caller's to set */
    struct made made; /* and its kind */
    bool updates;     /* the output is changed, not written afresh */
    const char *side; /* a link map that it writes, or NULL */
    size_t placeholders;
};

/* Notes an input, named by that word of the task's argv or, for 0, in another way. */
void task_add_input(struct task *task, size_t at, const char *path);
/* Notes that the word at is a source whose compile has been put off as that node. */
void task_add_compiled(struct task *task, size_t at, int64_t id);
/* Takes the output from that word of the task's argv, after skip bytes. */
void task_set_output(struct task *task, size_t at, size_t skip);
/* Tells whether the task can be put off, and there is a reason to. */
bool task_can_wait(const struct step *step, const struct task *task);
/* Leaves a placeholder, and returns the exit status. */
int task_put_off(const struct step *step, struct task *task);
/* Forces the inputs, runs argv for real, and returns the exit status. */
int task_run(const struct step *step, struct task *task, char *const *argv);
/* Puts the task off if it can wait, and otherwise runs it. */
int task_do(const struct step *step, struct task *task, char *const *argv);

#endif
