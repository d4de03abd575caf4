/* The sandbox can be written, so git simply checks the revision out there. It gets an index of its
 * own and is asked for nothing that writes to the repository, which for a linked worktree lies
 * outside the sandbox.
 *
 * The result is what `git stash; git checkout` would leave: files that differ are new to make, and
 * untracked ones such as .config stay. Untracked sources and headers that git does not ignore are
 * taken for part of the patch, and go; otherwise a $(wildcard *.c) would find them on both sides.
 */
#include "run/sandbox/revision.h"

#include "base/env.h"
#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "inject/journal/fill.h"
#include "lang/cc/language.h"
#include "run/sandbox/git.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

char *revision_resolve(const char *tree, const char *name, const char **why)
{
    struct git git = git_at(tree);

    git_run(&git, "rev-parse --show-toplevel", NULL);
    if (git.why) {
        *why = mem_format("%s is not in a git checkout that can be read (%s)", tree, git.why);
        return NULL;
    }
    char *const commit = git_run(&git, "rev-parse --verify --quiet --end-of-options",
                                 mem_format("%s^{commit}", name));
    *why = git.why ? mem_format("the checkout of %s has no revision '%s'", tree, name) : NULL;
    return git.why ? NULL : commit;
}

/* `git diff` would write the index. */
const char *revision_changes(const char *tree, const char *commit, char **top, struct strvec *paths)
{
    struct git git = git_at(tree);

    git.folder = *top = mem_strdup(git_run(&git, "rev-parse --show-toplevel", NULL));
    git_add_paths(&git, "diff-index --name-only -z", commit, paths);
    git_add_paths(&git, "ls-files -z --others --exclude-standard", NULL, paths);
    strvec_sort_unique(paths);
    return git.why;
}

void revision_read(const char *top, const char *commit, const char *name, struct buf *text)
{
    struct git git = git_at(top);
    char *const blob = mem_format("%s:%s", commit, name);

    git_run(&git, "cat-file --filters", blob);
    *text = git.out;
    strvec_free(&git.env);
    free(blob);
}

static void remove_new_sources(struct git *git)
{
    struct strvec paths = {0};

    git_add_paths(git, "ls-files -z --others --exclude-standard", NULL, &paths);
    for (size_t i = 0; i < paths.count; i++)
        if (language_of_file(paths.items[i]))
            unlink(paths.items[i]);
    strvec_free(&paths);
}

static const char *check_out(const struct session *session, const char *index, const char *folder,
                             const char *commit);

/* Each submodule that is checked out goes to the commit that the revision has for it. */
static void check_out_submodules(const struct session *session, const char *index, const char *top,
                                 struct git *git)
{
    const struct strvec staged = git_list(git, "ls-files -z --stage", NULL);

    for (size_t i = 0; i < staged.count && !git->why; i++) {
        const char *const entry = text_after(staged.items[i], "160000 "); /* COMMIT 0\tNAME */
        const char *const folder = entry ? path_join(top, strchr(entry, '\t') + 1) : NULL;
        if (folder && fs_exists(path_join(folder, ".git")))
            git->why = check_out(session, index, folder, mem_strndup(entry, strcspn(entry, " ")));
    }
}

static const char *check_out(const struct session *session, const char *index, const char *folder,
                             const char *commit)
{
    struct git git = git_at(folder);
    const char *const top = git_run(&git, "rev-parse --show-toplevel", NULL);
    const char *const repository = git_run(&git, "rev-parse --absolute-git-dir", NULL);

    if (git.why)
        return git.why;
    git.folder = mem_format("%s%s", session->prefix, top);
    if (session->in_place || !session_holds(session, git.folder))
        return mem_format("a revision is built in the sandbox, and none covers %s", top);
    if (!fs_copy_file(path_join(repository, "index"), index))
        unlink(index);
    env_set(&git.env, "GIT_DIR", repository);
    env_set(&git.env, "GIT_WORK_TREE", git.folder);
    env_set(&git.env, "GIT_INDEX_FILE", index);
    /* Files in a sandbox have other inodes, and would all be taken for edited. */
    git_run(&git, "update-index -q --unmerged --refresh", NULL);
    remove_new_sources(&git);
    git_run(&git, "read-tree --reset -u", commit);
    check_out_submodules(session, index, top, &git);
    return git.why;
}

const char *revision_present(struct session *session, const char *scratch, const char *tree,
                             const char *name)
{
    const char *why;
    const char *const commit = revision_resolve(tree, name, &why);

    /* The user's tree lacks the revision's files, so they are kept as the build's own are. */
    fill_start(session);
    return commit ? check_out(session, path_join(scratch, "git-index"), tree, commit) : why;
}
