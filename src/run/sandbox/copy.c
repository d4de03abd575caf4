/* The copy of /a/b is PREFIX/a/b. Beside it, and beside each folder above it, are links to what is
 * beside the original, so that a path with ".." in it still leads to the right place. */
#include "run/sandbox/copy.h"

#include "base/fs.h"
#include "base/map.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "inject/journal/fill.h"
#include "record/folder.h"
#include "run/sandbox/rights.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct copy {
    const char *root, *prefix, *out;
    struct map *links; /* from an inode that has several names to its first copy */
};

static bool copy_link(const struct copy *copy, const char *from, const char *to)
{
    char text[PATH_MAX] = "";

    if (readlink(from, text, sizeof text - 1) < 0)
        return false;
    char *const located = text[0] == '/' ? path_locate(text) : NULL;
    const bool is_inward = located && path_below(copy->root, located);
    char *const target =
        mem_format("%s%s", is_inward ? copy->prefix : "", is_inward ? located : text);
    const bool made = symlink(target, to) == 0;
    free(located);
    free(target);
    return made;
}

/* Hard links stay linked. What the user cannot read is there, but empty. */
static bool copy_file(const struct copy *copy, const char *from, const char *to,
                      const struct stat *status)
{
    if (status->st_nlink > 1) {
        char *const inode =
            mem_format("%ju %ju", (uintmax_t)status->st_dev, (uintmax_t)status->st_ino);
        struct map_entry *const first = map_enter(copy->links, inode);
        free(inode);
        if (first->value)
            return link(first->value, to) == 0;
        first->value = mem_strdup(to);
    }
    return fs_copy_file(from, to) || (errno == EACCES && fs_write_file(to, "", 0));
}

static void copy_entry(const struct copy *copy, const char *from)
{
    char *const to = mem_format("%s%s", copy->prefix, from);
    struct strvec names = {0};
    struct stat status;
    bool fine = lstat(from, &status) == 0;

    if (fine && S_ISLNK(status.st_mode))
        fine = copy_link(copy, from, to);
    else if (fine && S_ISREG(status.st_mode))
        fine = copy_file(copy, from, to, &status);
    else if (fine && S_ISDIR(status.st_mode))
        fine = fs_make_folders(to) && (fs_list(from, &names) || errno == EACCES);
    /* What cannot be read here, the build could not read either. */
    if (!fine && errno != EACCES && fs_exists(from))
        diag_fatal("cannot make a private copy of %s:", from);
    for (size_t i = 0; i < names.count; i++) {
        char *const child = path_join(from, names.items[i]);
        if (!text_is(from, copy->out) || !folder_holds_results(child))
            copy_entry(copy, child);
        free(child);
    }
    if (fine && !S_ISLNK(status.st_mode))
        chmod(to, rights_for_copy(from, &status));
    if (fine)
        utimensat(AT_FDCWD, to, (struct timespec[]){status.st_atim, status.st_mtim},
                  AT_SYMLINK_NOFOLLOW);
    strvec_free(&names);
    free(to);
}

static void link_siblings(const struct copy *copy, const char *path)
{
    const char *const folder = path_parent(path);
    struct strvec names = {0};

    fs_list(folder, &names);
    for (size_t i = 0; i < names.count; i++) {
        char *const sibling = path_join(folder, names.items[i]);
        char *const link = mem_format("%s%s", copy->prefix, sibling);
        if (symlink(sibling, link) != 0 && errno != EEXIST)
            diag_fatal("cannot make a private copy of %s:", copy->root);
        free(sibling);
        free(link);
    }
    strvec_free(&names);
    if (!text_is(folder, "/"))
        link_siblings(copy, folder);
}

/* A user who came in through a symbolic link has its name in PWD, and so would the real build. So
 * the first link on that way gets a twin that leads into the copy. */
static void follow_working_folder(const struct copy *copy)
{
    const char *const shown = getenv("PWD");
    const char *way = NULL;

    if (!shown || *shown != '/')
        return;
    for (const char *at = path_clean("/", shown); !text_is(path_resolve(at), at);
         at = path_parent(at))
        way = at;
    const char *const twin = way ? mem_format("%s%s", copy->prefix, way) : NULL;
    if (twin && fs_make_parents(twin) &&
        symlink(mem_format("%s%s", copy->prefix, path_resolve(way)), twin) == 0)
        link_siblings(copy, way);
    setenv("PWD", mem_format("%s%s", copy->prefix, shown), 1);
}

void copy_sandbox(struct session *session, const char *scratch, const char *out)
{
    const struct copy copy = {.root = mem_strdup(session->roots[0]),
                              .prefix = path_join(scratch, "sandbox"),
                              .out = out,
                              .links = &(struct map){0}};

    copy_entry(&copy, copy.root);
    follow_working_folder(&copy);
    link_siblings(&copy, copy.root);
    memset(session->roots, 0, sizeof session->roots);
    FILL_FIELD(session->prefix, copy.prefix);
    FILL_FIELD(session->roots[0], mem_format("%s%s", copy.prefix, copy.root));
    rights_unlock(session);
}
