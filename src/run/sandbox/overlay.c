/* An overlay on the tree's own path keeps absolute paths and __FILE__ true. It is in a mount
 * namespace, so it ends with the last process in it, however that ends. */
#include "run/sandbox/overlay.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/proc.h"
#include "base/text.h"
#include "inject/journal/fill.h"
#include "run/sandbox/confine.h"
#include "run/sandbox/extent.h"
#include "run/sandbox/rights.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <mntent.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/vfs.h>
#include <sys/xattr.h>
#include <unistd.h>

/* What the build is to find at a path. Descriptors are opened before anything is covered, and no
 * byte of a folder's name can then be taken for an option. */
struct cover {
    enum { COVER_LAYER, COVER_EMPTY, COVER_REAL } kind;
    const char *path;
    int real;
    const char *options; /* of a layer; NULL if it could not be prepared */
    char *optional;      /* the session's field, to clear if there can be no such layer; or NULL */
    bool is_mounted;
};

static struct cover *covers;
static size_t cover_count;
static int lower_folders[SESSION_MOST_ROOTS];
static size_t lower_count;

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
bool overlay_holds_mount(const char *root)
{
    FILE *const mounts = setmntent("/proc/self/mounts", "re");
    bool found = text_is(root, "/");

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
    return index < lower_count ? mem_format("/proc/self/fd/%d/.", lower_folders[index]) : NULL;
}

static struct cover *add_cover(struct cover cover)
{
    cover.real = open(cover.path, O_PATH | O_CLOEXEC);
    *MEM_APPEND(covers, cover_count) = cover;
    return &covers[cover_count - 1];
}

static struct cover *add_layer(const char *path, const char *upper, const char *attributes)
{
    struct cover *const cover = add_cover((struct cover){.kind = COVER_LAYER, .path = path});
    const char *const work = mem_format("%s.work", upper);
    struct stat status;

    if (fs_make_folders(upper) && fs_make_folders(work) && stat(path, &status) == 0 &&
        chmod(upper, (status.st_mode & 07777) | S_IRWXU) == 0 &&
        utimensat(AT_FDCWD, upper, (struct timespec[]){status.st_atim, status.st_mtim}, 0) == 0)
        cover->options = mem_format("lowerdir=/proc/self/fd/%d,upperdir=/proc/self/fd/%d,workdir=/"
                                    "proc/self/fd/%d,volatile%s",
                                    cover->real, open(upper, O_PATH | O_CLOEXEC),
                                    open(work, O_PATH | O_CLOEXEC), attributes);
    return cover;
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

    if (overlay_holds_mount(folder))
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

/* A Makefile may take every source that it finds, and earlier results can hold exported ones. */
static void hide_results(const char *out)
{
    struct strvec names = {0};

    fs_list(out, &names);
    for (size_t i = 0; i < names.count; i++) {
        const char *const path = path_join(out, names.items[i]);
        if (folder_holds_results(path))
            add_cover((struct cover){.kind = COVER_EMPTY, .path = path});
    }
}

static const char *plan_layers(struct session *session)
{
    const char *const layers = path_join(session->scratch, "layers");
    const char *const memory = path_join(session->scratch, "memory");

    if (!fs_make_folders(layers) || !fs_make_folders(memory) ||
        mount("gmpp", memory, "tmpfs", 0, NULL) != 0)
        return refusal("cannot mount");
    const char *const in_memory = attributes_of(memory), *attributes = attributes_of(layers);
    if (!attributes && mount("gmpp", layers, "tmpfs", 0, NULL) == 0)
        attributes = in_memory;
    if (!attributes && !*session->prefix)
        return "the temporary folder takes no extended attributes";
    for (size_t i = 0; i < SESSION_MOST_ROOTS && *session->roots[i] && !*session->prefix; i++)
        lower_folders[lower_count++] =
            add_layer(session->roots[i], overlay_upper(session->scratch, i), attributes)->real;
    for (size_t i = 0; i < SESSION_MOST_ROOTS && *session->layers[i]; i++) {
        /* A layer cannot keep its writes in the folder that it covers, and memory is quicker. */
        const bool is_apart = attributes && !path_below(session->layers[i], layers) &&
                              !session_shared_temporary(session->layers[i]);
        add_layer(session->layers[i], mem_format("%s/more%zu", is_apart ? layers : memory, i),
                  is_apart    ? attributes
                  : in_memory ? in_memory
                              : ",userxattr")
            ->optional = session->layers[i];
    }
    return NULL;
}

static void plan_real(const struct session *session)
{
    const char *const agent = getenv("SSH_AUTH_SOCK"); /* no socket answers through a layer */

    add_cover((struct cover){.kind = COVER_REAL, .path = session->scratch});
    for (size_t i = 0; i < SESSION_MOST_ROOTS && *session->allowed[i]; i++)
        add_cover((struct cover){.kind = COVER_REAL, .path = session->allowed[i]});
    if (agent && fs_exists(agent) && session_discards(session, path_resolve(agent)))
        add_cover((struct cover){.kind = COVER_REAL, .path = path_resolve(agent)});
}

static int outermost_first(const void *left, const void *right)
{
    return strcmp(((const struct cover *)left)->path, ((const struct cover *)right)->path);
}

static bool mount_cover(const struct cover *cover)
{
    if (cover->kind == COVER_LAYER)
        return cover->options && mount("gmpp", cover->path, "overlay", 0, cover->options) == 0;
    if (cover->kind == COVER_EMPTY)
        return mount("gmpp", cover->path, "tmpfs", 0, NULL) == 0;
    return (fs_exists(cover->path) || fs_make_folders(cover->path)) &&
           mount(mem_format("/proc/self/fd/%d", cover->real), cover->path, NULL, MS_BIND | MS_REC,
                 NULL) == 0;
}

static bool enter_namespace(void)
{
    return (unshare(CLONE_NEWNS) == 0 || enter_user_namespace()) &&
           mount(NULL, "/", NULL, MS_REC | MS_SLAVE, NULL) == 0;
}

/* Some systems give a namespace and no rights in it, and there is no way back. */
bool overlay_has_namespace(void)
{
    const pid_t pid = fork();

    if (pid == 0)
        _exit(enter_namespace() ? STATUS_FINE : STATUS_FAILED);
    return pid > 0 && proc_wait(pid) == STATUS_FINE;
}

static const char *mount_all(struct session *session, const struct folder *folder,
                             const char *bound)
{
    const char *why = *session->prefix ? NULL : overlay_obstacle(session->roots[0]);

    if (why)
        return why;
    extent_add_layers(session);
    if (!enter_namespace())
        return refusal("no user namespace");
    if (!fs_make_folders(bound) || mount(folder_stage(folder), bound, NULL, MS_BIND, NULL) != 0)
        return refusal("cannot mount");
    const char *const real = path_join(session->scratch, "recalled");
    FILL_FIELD(session->real, *session->real && fs_make_folders(real) &&
                                      mount(session->real, real, NULL, MS_BIND, NULL) == 0
                                  ? real
                                  : "");
    if ((why = plan_layers(session)))
        return why;
    plan_real(session);
    /* A kept base lies among the results that it repeats. */
    if (session_holds(session, folder->out) &&
        !(folder->reuse_from && path_below(path_join(folder->reuse_from, ".gmpp"), folder->out)))
        hide_results(folder->out);
    if (folder->reuse_from && session_holds(session, folder->reuse_from))
        hide_results(folder->reuse_from);
    qsort(covers, cover_count, sizeof *covers, outermost_first);
    for (size_t i = 0; i < cover_count; i++) {
        if ((covers[i].is_mounted = mount_cover(&covers[i])))
            continue;
        if (!covers[i].optional)
            return refusal(mem_format("cannot mount on %s", covers[i].path));
        *covers[i].optional = '\0';
    }
    /* gmpp itself removes files from the sandbox, and must not reach real ones. */
    for (size_t i = 0; i < SESSION_MOST_ROOTS && *session->allowed[i]; i++)
        if (session_holds(session, path_parent(session->allowed[i])))
            confine_lock_mount(session->allowed[i]);
    session->has_namespace = true;
    return NULL;
}

char *overlay_enter(struct session *session, const struct folder *folder, const char **why)
{
    char *const bound = path_join(session->scratch, "stage");

    if ((*why = mount_all(session, folder, bound)))
        return NULL;
    if (!*session->prefix)
        rights_unlock(session);
    return bound;
}

bool overlay_clear(const char *scratch)
{
    return fs_remove_tree(path_join(scratch, "layers"));
}

void overlay_leave(void)
{
    for (; cover_count > 0; cover_count--) {
        const struct cover *const cover = &covers[cover_count - 1];
        /* A mount goes with its folder, which another run may have replaced. */
        if (cover->is_mounted && umount2(cover->path, MNT_DETACH) != 0 &&
            cover->kind == COVER_LAYER)
            diag_fatal("cannot leave the sandbox of %s:", cover->path);
    }
}
