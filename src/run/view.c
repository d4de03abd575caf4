/* An overlay on the tree's own path keeps absolute paths and __FILE__ true. It is in a mount
 * namespace, so it ends with the last process in it, however that ends. */
#include "run/view.h"

#include "base/buf.h"
#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "run/setup.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <mntent.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/xattr.h>
#include <unistd.h>

static const char *const project_files[] = {"Makefile",  "makefile",    "GNUmakefile",
                                            "configure", "Makefile.in", "CMakeLists.txt"};
static const char *const source_variables[] = {
    "\nabs_top_srcdir = ", "\nCMAKE_SOURCE_DIR = ", "\ninclude "};

static bool is_project(const char *folder)
{
    for (size_t i = 0; i < COUNT_OF(project_files); i++)
        if (fs_exists(path_join(folder, project_files[i])))
            return true;
    return false;
}

/* Returns where the sources of a build folder are, as automake, CMake and kbuild write it. */
static char *find_sources(const char *tree)
{
    struct buf makefile = {0};
    char *found = NULL;

    if (!buf_read_file(&makefile, path_join(tree, "Makefile")))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(source_variables) && !found; i++) {
        const char *const line = strstr(makefile.data, source_variables[i]);
        const char *const value = line ? line + strlen(source_variables[i]) : "";
        found = *value == '/' ? realpath(mem_strndup(value, strcspn(value, "\r\n")), NULL) : NULL;
        if (found && !fs_is_folder(found))
            found = text_is(path_base(found), "Makefile") ? path_parent(found) : NULL;
    }
    buf_free(&makefile);
    return found;
}

void view_choose(struct session *session, const char *tree, const char *scratch)
{
    const char *root = tree, *const sources = find_sources(tree);

    for (const char *above; !path_below(above = path_parent(root), scratch) && is_project(above);)
        root = above;
    const bool has_sources = sources && !path_below(sources, scratch) && !path_below(root, sources);
    SETUP_FIELD(session->views[0], has_sources && path_below(sources, root) ? sources : root);
    if (has_sources && !path_below(sources, root))
        SETUP_FIELD(session->views[1], sources);
}

static bool write_text(const char *path, const char *text)
{
    return fs_write_file(path, text, strlen(text));
}

/* Lets the build write in the view of a read-only tree. The right covers the user's own files. */
static void keep_right_to_write(void)
{
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct sets[2] = {0};

    syscall(SYS_capget, &header, sets);
    sets[0].inheritable |= 1U << CAP_DAC_OVERRIDE;
    syscall(SYS_capset, &header, sets);
    prctl(PR_CAP_AMBIENT, PR_CAP_AMBIENT_RAISE, CAP_DAC_OVERRIDE, 0, 0);
}

static bool enter_user_namespace(void)
{
    const unsigned user = geteuid(), group = getegid();

    return unshare(CLONE_NEWUSER | CLONE_NEWNS) == 0 &&
           write_text("/proc/self/setgroups", "deny") &&
           write_text("/proc/self/uid_map", mem_format("%u %u 1", user, user)) &&
           write_text("/proc/self/gid_map", mem_format("%u %u 1", group, group));
}

/* An overlay shows an empty folder where something else is mounted. */
static bool holds_mount(const char *root)
{
    FILE *const mounts = setmntent("/proc/self/mounts", "re");
    bool found = false;

    for (const struct mntent *entry; mounts && (entry = getmntent(mounts));)
        found |= path_below(root, entry->mnt_dir) && !text_is(root, entry->mnt_dir);
    if (mounts)
        endmntent(mounts);
    return found;
}

/* Folders are given by descriptor, so that no byte of their names can be taken for an option. */
static bool mount_overlay(const char *root, const char *layers, bool is_unprivileged)
{
    const char *const upper = path_join(layers, "upper"), *const work = path_join(layers, "work");
    struct stat status;

    if (!fs_make_folders(upper) || !fs_make_folders(work) || stat(root, &status) != 0 ||
        chmod(upper, (status.st_mode & 07777) | S_IRWXU) != 0 ||
        utimensat(AT_FDCWD, upper, (struct timespec[]){status.st_atim, status.st_mtim}, 0) != 0)
        return false;
    const char *const options = mem_format(
        "lowerdir=/proc/self/fd/%d,upperdir=/proc/self/fd/%d,workdir=/proc/self/fd/%d,volatile%s",
        open(root, O_PATH | O_CLOEXEC), open(upper, O_PATH | O_CLOEXEC),
        open(work, O_PATH | O_CLOEXEC), is_unprivileged ? ",userxattr" : "");
    return mount("gmpp", root, "overlay", 0, options) == 0;
}

/* Without extended attributes in its upper layer, an overlay mounts and then misbehaves. */
static bool takes_attributes(const char *scratch, bool is_unprivileged)
{
    return setxattr(scratch, is_unprivileged ? "user.gmpp" : "trusted.gmpp", "", 0, 0) == 0;
}

static const char *refusal(const char *what)
{
    return mem_format("%s: %s", what, strerror(errno));
}

static const char *overlay(const struct session *session, const char *scratch, const char *stage,
                           const char *bound)
{
    const bool is_unprivileged = unshare(CLONE_NEWNS) != 0;
    struct stat status;

    for (size_t i = 0; i < SESSION_MOST_VIEWS && *session->views[i]; i++) {
        if (holds_mount(session->views[i]))
            return "another file system is mounted inside the tree";
        if (is_unprivileged && (stat(session->views[i], &status) != 0 ||
                                status.st_uid != geteuid() || status.st_gid != getegid()))
            return "the tree belongs to another user or group";
    }
    if (is_unprivileged && !enter_user_namespace())
        return refusal("no user namespace");
    if (!takes_attributes(scratch, is_unprivileged))
        return refusal("the temporary folder takes no extended attributes");
    if (mount(NULL, "/", NULL, MS_REC | MS_SLAVE, NULL) != 0 || !fs_make_folders(bound) ||
        mount(stage, bound, NULL, MS_BIND, NULL) != 0)
        return refusal("cannot mount");
    for (size_t i = 0; i < SESSION_MOST_VIEWS && *session->views[i]; i++)
        if (!mount_overlay(session->views[i], mem_format("%s/layers%zu", scratch, i),
                           is_unprivileged))
            return refusal("cannot mount an overlay");
    if (is_unprivileged)
        keep_right_to_write();
    return NULL;
}

char *view_overlay(const struct session *session, const char *scratch, const char *stage,
                   const char **why)
{
    char *const bound = path_join(scratch, "stage");

    *why = overlay(session, scratch, stage, bound);
    return *why ? NULL : bound;
}

void view_leave(const struct session *session)
{
    for (size_t i = 0; i < SESSION_MOST_VIEWS && *session->views[i]; i++)
        if (umount2(session->views[i], MNT_DETACH) != 0)
            diag_fatal("cannot leave the view of %s:", session->views[i]);
}
