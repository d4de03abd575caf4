/* Runs git, with none of a repository's hooks or helpers, and without refreshing its index. */
#ifndef SANDBOX_GIT_H
#define SANDBOX_GIT_H

#include "base/buf.h"
#include "base/strvec.h"

struct git {
    const char *folder;
    struct strvec env;
    struct buf out;  /* of the last command */
    const char *why; /* the first failure; no command runs after it */
};

/* Prepares to run commands in a folder. */
struct git git_at(const char *folder);
/* Runs git with some words, and then operands that end with NULL. */
void git_run_on(struct git *git, const char *words, char *const *operands);
/* The same with one operand, which may be NULL. Returns its first line. */
char *git_run(struct git *git, const char *words, const char *operand);
/* The same with words that include -z. Returns what git lists. */
struct strvec git_list(struct git *git, const char *words, const char *operand);
/* The same for names of files, which it appends as absolute paths. */
void git_add_paths(struct git *git, const char *words, const char *operand, struct strvec *paths);

#endif
