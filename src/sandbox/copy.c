/* The copy of /a/b is PREFIX/a/b. Beside it, and beside each folder above it, are links to what is
 * beside the original, so that a path with ".." in it still leads to the right place. */
#include "sandbox/copy.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "run/setup.h"
#include "store/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct copy {
    const char *root, *prefix, *out;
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

static void copy_entry(const struct copy *copy, const char *from)
{
    char *const to = mem_format("%s%s", copy->prefix, from);
    struct strvec names = {0};
    struct stat status;
    bool fine = lstat(from, &status) == 0;

    if (fine && S_ISLNK(status.st_mode))
        fine = copy_link(copy, from, to);
    else if (fine && S_ISREG(status.st_mode))
        fine = fs_copy_file(from, to);
    else if (fine && S_ISDIR(status.st_mode))
        fine = fs_make_folders(to) && fs_list(from, &names);
    /* What cannot be read here, the build could not read either. */
    if (!fine && errno != EACCES && fs_exists(from))
        diag_fatal("cannot make a private copy of %s:", from);
    for (size_t i = 0; i < names.count; i++) {
        char *const child = path_join(from, names.items[i]);
        if (!text_is(from, copy->out) || !folder_holds_results(child))
            copy_entry(copy, child);
        free(child);
    }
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

void copy_sandbox(struct session *session, const char *scratch, const char *out)
{
    const struct copy copy = {mem_strdup(session->roots[0]), path_join(scratch, "sandbox"), out};

    copy_entry(&copy, copy.root);
    link_siblings(&copy, copy.root);
    memset(session->roots, 0, sizeof session->roots);
    SETUP_FIELD(session->prefix, copy.prefix);
    SETUP_FIELD(session->roots[0], mem_format("%s%s", copy.prefix, copy.root));
}
