#include "run/sandbox/git.h"

#include "base/env.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/proc.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

/* A hook that runs gmpp hands down git's own variables, which are relative to another folder. */
struct git git_at(const char *folder)
{
    struct git git = {.folder = folder};

    strvec_add_all(&git.env, environ);
    env_set(&git.env, "GIT_DIR", NULL);
    env_set(&git.env, "GIT_WORK_TREE", NULL);
    env_set(&git.env, "GIT_INDEX_FILE", NULL);
    return git;
}

void git_run_on(struct git *git, const char *words, char *const *operands)
{
    struct strvec argv = {0};
    struct buf said = {0};

    buf_free(&git->out);
    buf_add_text(&git->out, "");
    if (git->why)
        return;
    strvec_split(&argv,
                 "git -c core.hooksPath=/dev/null -c core.fsmonitor=false -c core.splitIndex=false "
                 "-c submodule.recurse=false -c diff.autoRefreshIndex=false -c gc.auto=0 "
                 "--no-optional-locks",
                 " ");
    strvec_split(&argv, words, " ");
    strvec_add_all(&argv, operands);
    const int status = proc_capture(
        &(struct proc){.argv = argv.items, .directory = git->folder, .env = git->env.items},
        &git->out, &said);
    if (status == PROC_NOT_STARTED)
        git->why = mem_format("cannot run git: %s", strerror(errno));
    else if (status != 0)
        git->why = mem_format("git: %.*s", (int)strcspn(said.data, "\n"), said.data);
    strvec_free(&argv);
    buf_free(&said);
}

char *git_run(struct git *git, const char *words, const char *operand)
{
    git_run_on(git, words, (char *const[]){(char *)operand, NULL});
    return mem_strndup(git->out.data, strcspn(git->out.data, "\n"));
}

struct strvec git_list(struct git *git, const char *words, const char *operand)
{
    struct strvec items = {0};

    git_run(git, words, operand);
    strvec_split_nul(&items, git->out.data, git->out.length);
    return items;
}

void git_add_paths(struct git *git, const char *words, const char *operand, struct strvec *paths)
{
    struct strvec names = git_list(git, words, operand);

    for (size_t i = 0; i < names.count; i++)
        strvec_adopt(paths, path_join(git->folder, names.items[i]));
    strvec_free(&names);
}
