/* git is given an index of its own for each repository, and so writes nothing in the user's. Only
 * the files that differ are ever unpacked, and in a sandbox those alone are new to make. */
#include "run/sandbox/revision.h"

#include "base/env.h"
#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "inject/journal/fill.h"
#include "record/repository.h"
#include "run/sandbox/checkout.h"
#include "run/sandbox/git.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The checkout's own, or a submodule's, as the revision has it. */
struct repository {
    char *folder;       /* of its files; a submodule's may be gone */
    char *store;        /* git's folder */
    char *commit;       /* NULL for a submodule that the revision lacks */
    char *scratch;      /* a folder of ours, with its index */
    struct strvec olds; /* the files that differ and that the revision has, from folder */
};

struct walk {
    struct revision *revision;
    const char *tree, *scratch;
};

static const char submodule_mode[] = "160000";
static const char *top_refusal;

/* Returns a path that git prints, which may hold a newline; NULL on a failure. */
static char *ask_path(struct git *git, const char *words)
{
    git_run(git, words, NULL);
    return git->why || git->out.length == 0 ? NULL
                                            : mem_strndup(git->out.data, git->out.length - 1);
}

static const char *top_above(const struct config *config, const char *folder)
{
    static struct map tops;
    const size_t known = tops.count;
    struct map_entry *const entry = map_enter(&tops, folder);

    if (tops.count > known && checkout_top(folder)) {
        struct git git = git_at(repository_enter(config, folder));
        entry->value = ask_path(&git, "rev-parse --show-toplevel");
        top_refusal = git.why ? git.why : top_refusal;
    }
    return entry->value;
}

const char *revision_top(const struct config *config)
{
    const char *top = top_above(config, config->tree);

    for (size_t i = 0; !top && i < config->unit_count; i++)
        if (config->units[i].source[0] == '/')
            top = top_above(config, path_parent(config->units[i].source));
    return top;
}

char *revision_why_no_top(const struct config *config)
{
    return top_refusal ? mem_format("cannot read the checkout of %s: %s", config->tree, top_refusal)
                       : mem_format("%s is not in a git checkout", config->tree);
}

static bool is_shallow(struct git *git)
{
    git->why = NULL;
    return text_is(git_run(git, "rev-parse --is-shallow-repository", NULL), "true");
}

static char *find_commit(struct git *git, const char *name)
{
    char *const commit = git_run(git, "rev-parse --verify --quiet --end-of-options",
                                 mem_format("%s^{commit}", name));
    return git->why ? NULL : commit;
}

char *revision_resolve(const char *top, const char *name, const char **why)
{
    struct git git = git_at(top);
    char *const commit = find_commit(&git, name);

    *why = commit ? NULL
                  : mem_format("the checkout %s has no revision '%s'%s", top, name,
                               is_shallow(&git) ? "; its history is shallow, so fetch more of it, "
                                                  "as with `git fetch --unshallow`"
                                                : "");
    return commit;
}

static struct git git_for(const struct repository *repository, const char *folder)
{
    struct git git = git_at(folder);

    env_set(&git.env, "GIT_OPTIONAL_LOCKS", "0"); /* for the status of a submodule */
    env_set(&git.env, "GIT_DIR", repository->store);
    env_set(&git.env, "GIT_WORK_TREE", folder);
    env_set(&git.env, "GIT_INDEX_FILE", path_join(repository->scratch, "index"));
    return git;
}

static void note(const struct walk *walk, const char *path, enum revision_change change)
{
    struct map_entry *const entry = map_enter(&walk->revision->changes, path);

    if (entry->value) /* one repository has lost it, and another has it or none does */
        change = REVISION_RESHAPED;
    entry->value = mem_alloc(1, sizeof change);
    *(enum revision_change *)entry->value = change;
}

/* Returns the output folder that holds a path in a folder, or NULL. */
static const char *results_above(const char *folder, const char *path)
{
    const char *const above = path_parent(path);

    return text_is(above, folder)     ? NULL
           : fs_holds(above, ".gmpp") ? above
                                      : results_above(folder, above);
}

static void add_untracked(const struct walk *walk, struct git *git)
{
    const char *const inside = path_below(git->folder, walk->tree);
    const bool is_apart =
        inside && *inside && git_list(git, "--literal-pathspecs ls-files -z --", inside).count == 0;
    const char *results = NULL;
    struct strvec paths = {0};
    struct stat status;

    git_add_paths(git, "ls-files -z --others --exclude-standard", NULL, &paths);
    for (size_t i = 0; i < paths.count; i++) {
        const char *const path = paths.items[i];
        if (!results || !path_below(results, path))
            results = results_above(git->folder, path);
        /* A folder is listed only if it is a repository of its own. */
        if (!results && !(is_apart && path_below(walk->tree, path)) && lstat(path, &status) == 0 &&
            !S_ISDIR(status.st_mode))
            note(walk, path, S_ISREG(status.st_mode) ? REVISION_ADDED : REVISION_RESHAPED);
    }
    strvec_free(&paths);
}

/* Returns git's folder for a submodule that is no longer checked out, or NULL. */
static char *find_store(const struct repository *parent, const char *name)
{
    struct git git = git_for(parent, parent->scratch);
    const struct strvec settings =
        git_list(&git, "config -z --list --blob", mem_format("%s:.gitmodules", parent->commit));
    const char *const ending = mem_format(".path\n%s", name);

    for (size_t i = 0; i < settings.count; i++) {
        const char *const module = text_after(settings.items[i], "submodule.");
        char *const store = module && text_ends(module, ending)
                                ? mem_format("%s/modules/%.*s", parent->store,
                                             (int)(strlen(module) - strlen(ending)), module)
                                : NULL;
        if (store && fs_is_folder(store))
            return store;
    }
    return NULL;
}

static const char *add_repository(const struct walk *walk, struct repository repository,
                                  bool is_checked_out);

/* commit is the revision's, or NULL. A submodule that is still there and that the user has not
 * checked out is on neither side. */
static const char *add_submodule(const struct walk *walk, const struct repository *parent,
                                 const char *name, char *commit, bool is_still_there)
{
    char *const folder = path_join(parent->folder, name);
    const bool is_checked_out = is_still_there && fs_holds(folder, ".git");
    struct git git = git_at(folder);

    if (is_still_there && !is_checked_out) {
        note(walk, folder, REVISION_RESHAPED);
        return NULL;
    }
    struct repository repository = {folder,
                                    is_checked_out ? ask_path(&git, "rev-parse --absolute-git-dir")
                                                   : find_store(parent, name),
                                    commit, .scratch = parent->scratch};
    if (git.why)
        return git.why;
    if (repository.store)
        git = git_for(&repository, parent->scratch);
    if (commit && (!repository.store || !find_commit(&git, commit)))
        return mem_format("the revision has the submodule %s at commit %s, which is not here; "
                          "fetch it%s",
                          path_below(walk->revision->top, folder), commit,
                          repository.store && is_shallow(&git) ? ", since that clone is shallow"
                                                               : "");
    return add_repository(walk, repository, is_checked_out);
}

/* Takes an entry of git's raw diff: ":OLD-MODE NEW-MODE OLD-OBJECT NEW-OBJECT STATUS". */
static const char *add_entry(const struct walk *walk, struct repository *repository,
                             const char *entry, const char *name)
{
    struct strvec fields = {0};

    strvec_split(&fields, entry, ": ");
    const char *const old = fields.items[0], *const new = fields.items[1];
    const bool was_module = text_is(old, submodule_mode), is_module = text_is(new, submodule_mode);
    const bool was_file = text_after(old, "10"), is_file = text_after(new, "10");
    const bool was_there = !text_is(old, "000000");

    if (was_there && !was_module)
        strvec_add(&repository->olds, name);
    if (!was_module || !is_module)
        note(walk, path_join(repository->folder, name),
             was_file && text_is(old, new)        ? REVISION_EDITED
             : is_file && !was_there              ? REVISION_ADDED
             : was_file && text_is(new, "000000") ? REVISION_REMOVED
                                                  : REVISION_RESHAPED);
    return was_module || is_module ? add_submodule(walk, repository, name,
                                                   was_module ? fields.items[2] : NULL, is_module)
                                   : NULL;
}

static const char *add_repository(const struct walk *walk, struct repository repository,
                                  bool is_checked_out)
{
    struct revision *const revision = walk->revision;
    const size_t index = revision->repository_count;

    *MEM_APPEND(revision->repositories, revision->repository_count) = repository;
    repository.scratch = mem_format("%s/git-%zu", walk->scratch, index);
    if (!fs_make_folders(repository.scratch))
        return mem_format("cannot write to %s: %s", walk->scratch, strerror(errno));
    struct git git = git_for(&repository, is_checked_out ? repository.folder : repository.scratch);
    if (is_checked_out)
        fs_copy_file(path_join(repository.store, "index"), path_join(repository.scratch, "index"));
    const char *const base =
        repository.commit ? repository.commit : git_run(&git, "hash-object -t tree", "/dev/null");
    /* After a copy or in a sandbox, files have other inodes, and would all be taken for edited. */
    git_run(&git, "update-index -q --unmerged --ignore-submodules --refresh", NULL);
    const struct strvec entries =
        git_list(&git, "diff-index --raw -z --no-renames --ignore-submodules=none", base);
    for (size_t i = 0; i + 1 < entries.count && !git.why; i += 2)
        git.why = add_entry(walk, &repository, entries.items[i], entries.items[i + 1]);
    if (is_checked_out)
        add_untracked(walk, &git);
    revision->repositories[index] = repository;
    return git.why;
}

const char *revision_open(struct revision *revision, const char *top, const char *name,
                          const char *tree, const char *scratch)
{
    struct git git = git_at(top);
    const char *why;

    *revision = (struct revision){mem_strdup(top), .commit = revision_resolve(top, name, &why)};
    char *const store = ask_path(&git, "rev-parse --absolute-git-dir");
    if (why || git.why)
        return why ? why : git.why;
    return add_repository(&(struct walk){revision, tree, scratch},
                          (struct repository){revision->top, store, .commit = revision->commit},
                          true);
}

/* Leaves the repository's index as the revision has it. */
static const char *unpack(const struct repository *repository, const char *prefix)
{
    enum { MOST_BYTES_AT_ONCE = 64 << 10 };
    const char *const folder = mem_format("%s%s", prefix, repository->folder);
    struct git git = git_for(repository, folder);

    if (!fs_make_folders(folder))
        return mem_format("cannot make %s: %s", folder, strerror(errno));
    git_run(&git, "read-tree --reset", repository->commit);
    for (size_t i = 0; i < repository->olds.count;) {
        struct strvec names = {0};
        for (size_t bytes = 0; i < repository->olds.count && bytes < MOST_BYTES_AT_ONCE; i++) {
            strvec_add(&names, repository->olds.items[i]);
            bytes += strlen(repository->olds.items[i]) + sizeof(char *);
        }
        git_run_on(&git, "checkout-index -f --ignore-skip-worktree-bits --", names.items);
        strvec_free(&names);
    }
    return git.why;
}

const char *revision_unpack(const struct revision *revision, const char *prefix)
{
    const char *why = NULL;

    for (size_t i = 0; i < revision->repository_count && !why; i++)
        if (revision->repositories[i].commit)
            why = unpack(&revision->repositories[i], prefix);
    return why;
}

static bool write_line(const char *path, const char *lead, const char *text)
{
    const char *const line = mem_format("%s%s\n", lead, text);

    unlink(path);
    return fs_write_file(path, line, strlen(line));
}

/* Has git in the sandbox tell of the revision. Where git's folder is elsewhere, as for a submodule
 * or a linked worktree, the scratch folder becomes one more worktree's. */
static bool point_git(const struct repository *repository, const char *prefix)
{
    const char *const own = mem_format("%s%s/.git", prefix, repository->folder);
    const char *const scratch = repository->scratch;
    struct git git = git_for(repository, scratch);

    if (fs_is_folder(own))
        return write_line(path_join(own, "HEAD"), "", repository->commit) &&
               fs_remove_tree(path_join(own, "index")) &&
               fs_copy_file(path_join(scratch, "index"), path_join(own, "index"));
    const char *const common = ask_path(&git, "rev-parse --path-format=absolute --git-common-dir");
    return common && write_line(path_join(scratch, "commondir"), "", common) &&
           write_line(path_join(scratch, "HEAD"), "", repository->commit) &&
           write_line(own, "gitdir: ", scratch);
}

/* As git does, it leaves no folder empty. */
static void remove_changed(const struct revision *revision, const char *prefix)
{
    for (size_t i = 0; i < revision->repository_count; i++)
        if (!revision->repositories[i].commit)
            fs_remove_tree(mem_format("%s%s", prefix, revision->repositories[i].folder));
    for (size_t i = 0; i < revision->changes.count; i++) {
        const char *path = mem_format("%s%s", prefix, revision->changes.entries[i].key);
        const enum revision_change *const change = revision->changes.entries[i].value;
        if (*change != REVISION_EDITED && unlink(path) == 0)
            while (rmdir(path = path_parent(path)) == 0)
                continue;
    }
}

void revision_note(struct config *config, const char *named)
{
    const char *const top =
        repository_is_trusted(config, config->tree) ? revision_top(config) : NULL;
    struct revision head;

    config->commit = named ? mem_strndup(named, strcspn(named, ":")) : NULL;
    config->edits = (struct strvec){0};
    if (named || !top)
        return;
    char *const scratch = fs_make_temporary();
    if (!revision_open(&head, top, "HEAD", config->tree, scratch))
        config->commit = head.commit;
    for (size_t i = 0; config->commit && i < head.changes.count; i++)
        strvec_adopt(&config->edits, revision_edit(head.changes.entries[i].key));
    fs_remove_tree(scratch);
    free(scratch);
}

char *revision_edit(const char *path)
{
    return mem_format("%s%s", digest_name(stamp_program(path)).text, path);
}

const char *revision_present(struct session *session, const char *scratch, const char *tree,
                             const char *named)
{
    const char *const colon = strchr(named, ':'), *const top = colon ? colon + 1 : tree;
    struct revision revision;

    if (session->in_place || !session_holds(session, mem_format("%s%s", session->prefix, top)))
        return mem_format("a revision is built in the sandbox, and none covers %s", top);
    const char *why =
        revision_open(&revision, top, mem_strndup(named, strcspn(named, ":")), tree, scratch);
    if (why)
        return why;
    /* The user's tree lacks the revision's files, so they are kept as the build's own are. */
    fill_start(session);
    remove_changed(&revision, session->prefix);
    why = revision_unpack(&revision, session->prefix);
    for (size_t i = 0; i < revision.repository_count && !why; i++)
        if (revision.repositories[i].commit &&
            !point_git(&revision.repositories[i], session->prefix))
            why = mem_format("cannot show git the revision of %s: %s",
                             revision.repositories[i].folder, strerror(errno));
    return why;
}
