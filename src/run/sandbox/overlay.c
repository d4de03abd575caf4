/* An overlay on the tree's own path keeps absolute paths and __FILE__ true. It is in a mount
 * namespace, so it ends with the last process in it, however that ends. */
#include "run/sandbox/overlay.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "run/sandbox/rights.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <mntent.h>
#include <sched.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/vfs.h>
#include <sys/xattr.h>
#include <unistd.h>

static int lower_folders[SESSION_MOST_ROOTS];

static bool write_text(const char *path, const char *text)
{
    return fs_write_file(path, text, strlen(text));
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
        found |= path_below(root, entry->mnt_dir) && !text_is(root, entry->mnt_dir) &&
                 !text_is(entry->mnt_fsname, "gmpp");
    if (mounts)
        endmntent(mounts);
    return found;
}

char *overlay_upper(const char *scratch, size_t index)
{
    return mem_format("%s/layers/%zu", scratch, index);
}

char *overlay_lower(size_t index)
{
    return mem_format("/proc/self/fd/%d/.", lower_folders[index]);
}

/* Folders are given by descriptor, so that no byte of their names can be taken for an option. */
static bool mount_overlay(const char *root, const char *scratch, size_t index,
                          const char *attributes)
{
    const char *const upper = overlay_upper(scratch, index), *const work =
                                                                 mem_format("%s.work", upper);
    struct stat status;

    if (!fs_make_folders(upper) || !fs_make_folders(work) || stat(root, &status) != 0 ||
        chmod(upper, (status.st_mode & 07777) | S_IRWXU) != 0 ||
        utimensat(AT_FDCWD, upper, (struct timespec[]){status.st_atim, status.st_mtim}, 0) != 0)
        return false;
    lower_folders[index] = open(root, O_PATH | O_CLOEXEC);
    const char *const options = mem_format(
        "lowerdir=/proc/self/fd/%d,upperdir=/proc/self/fd/%d,workdir=/proc/self/fd/%d,volatile%s",
        lower_folders[index], open(upper, O_PATH | O_CLOEXEC), open(work, O_PATH | O_CLOEXEC),
        attributes);
    return mount("gmpp", root, "overlay", 0, options) == 0;
}

/* Returns the options for the extended attributes that a folder takes; NULL if it is no place for
 * an upper layer. With none, an overlay mounts and then misbehaves. */
static const char *attributes_of(const char *folder)
{
    struct statfs system;

    if (statfs(folder, &system) != 0 || system.f_type == OVERLAYFS_SUPER_MAGIC)
        return NULL;
    if (setxattr(folder, "trusted.gmpp", "", 0, 0) == 0)
        return ",redirect_dir=on"; /* so that folders can be renamed */
    return setxattr(folder, "user.gmpp", "", 0, 0) == 0 ? ",userxattr" : NULL;
}

const char *overlay_obstacle(const char *folder)
{
    struct stat status;

    if (holds_mount(folder))
        return "another file system is mounted inside the tree";
    if (geteuid() != 0 &&
        (stat(folder, &status) != 0 || status.st_uid != geteuid() || status.st_gid != getegid()))
        return "the tree belongs to another user or group";
    return NULL;
}

static const char *refusal(const char *what)
{
    return mem_format("%s: %s", what, strerror(errno));
}

static const char *mount_all(const struct session *session, const char *scratch, const char *stage,
                             const char *bound)
{
    const char *const layers = path_join(scratch, "layers");
    const char *const obstacle = overlay_obstacle(session->roots[0]);

    if (obstacle)
        return obstacle;
    if (unshare(CLONE_NEWNS) != 0 && !enter_user_namespace())
        return refusal("no user namespace");
    if (mount(NULL, "/", NULL, MS_REC | MS_SLAVE, NULL) != 0 || !fs_make_folders(bound) ||
        mount(stage, bound, NULL, MS_BIND, NULL) != 0 || !fs_make_folders(layers))
        return refusal("cannot mount");
    const char *attributes = attributes_of(layers);
    if (!attributes &&
        (mount("gmpp", layers, "tmpfs", 0, NULL) != 0 || !(attributes = attributes_of(layers))))
        return "the temporary folder takes no extended attributes";
    for (size_t i = 0; i < SESSION_MOST_ROOTS && *session->roots[i]; i++)
        if (!mount_overlay(session->roots[i], scratch, i, attributes))
            return refusal("cannot mount an overlay");
    rights_unlock(session);
    return NULL;
}

/* A Makefile may take every source that it finds, and earlier results can hold exported ones. */
static void hide_results(const char *out)
{
    struct strvec names = {0};

    fs_list(out, &names);
    for (size_t i = 0; i < names.count; i++) {
        const char *const path = path_join(out, names.items[i]);
        if (folder_holds_results(path) && mount("gmpp", path, "tmpfs", 0, NULL) != 0)
            diag_fatal("cannot hide %s from the build:", path);
    }
}

char *overlay_enter(const struct session *session, const char *scratch, const struct folder *folder,
                    const char **why)
{
    char *const bound = path_join(scratch, "stage");

    if ((*why = mount_all(session, scratch, folder_stage(folder), bound)))
        return NULL;
    for (size_t i = 0; i < SESSION_MOST_ROOTS && *session->roots[i]; i++)
        if (path_below(session->roots[i], folder->out))
            hide_results(folder->out);
    return bound;
}

void overlay_leave(const struct session *session)
{
    for (size_t i = 0; i < SESSION_MOST_ROOTS && *session->roots[i]; i++)
        if (umount2(session->roots[i], MNT_DETACH) != 0)
            diag_fatal("cannot leave the sandbox of %s:", session->roots[i]);
}
