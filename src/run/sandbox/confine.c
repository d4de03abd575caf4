/* There are two means, and both are used if both are there. In a namespace, every mount but the
 * sandbox's own is made read-only. Landlock needs no namespace and no privilege, but lets a file's
 * mode, owner and times be changed, and before Linux 6.2 its length too.
 *
 * The calls are declared here, since the oldest C library that gmpp runs on lacks them. */
#include "run/sandbox/confine.h"

#include "base/mem.h"
#include "base/strvec.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <unistd.h>

enum { CALL_SET_MOUNT = 442, CALL_NEW_RULESET = 444, CALL_ADD_RULE = 445, CALL_RESTRICT = 446 };
enum { MOUNT_READ_ONLY = 1, MOUNT_AND_BELOW = 0x8000 };
enum { ASK_VERSION = 1, RULE_BENEATH = 1 };

/* Landlock's first version forbids every rename and link between folders, which no build can bear.
 */
enum { VERSION_RENAMES = 2, VERSION_TRUNCATES = 3 };

enum {
    RIGHT_WRITE = 1 << 1,
    RIGHTS_OVER_NAMES = (1 << 14) - (1 << 4), /* to make, remove and move each kind of file */
    RIGHT_TRUNCATE = 1 << 14
};

struct mount_change {
    uint64_t set, clear, propagation, user_namespace;
};

struct __attribute__((packed)) rule {
    uint64_t rights;
    int32_t fd;
};

static struct strvec writable_places(const struct session *session)
{
    struct strvec places = {0};

    strvec_add(&places, session->scratch);
    strvec_add(&places, session->stage);
    if (*session->real)
        strvec_add(&places, session->real);
    strvec_add(&places, "/dev/shm");
    if (session->opens_temporary)
        strvec_split(&places, "/tmp /var/tmp", " ");
    for (size_t i = 0; i < SESSION_MOST_ROOTS; i++) {
        const char *const paths[] = {session->roots[i], session->layers[i], session->allowed[i]};
        for (size_t p = 0; p < COUNT_OF(paths); p++)
            if (*paths[p] && access(paths[p], F_OK) == 0)
                strvec_add(&places, paths[p]);
    }
    return places;
}

static bool change_mount(const char *path, unsigned flags, struct mount_change change)
{
    return syscall(CALL_SET_MOUNT, AT_FDCWD, path, flags, &change, sizeof change) == 0;
}

void confine_lock_mount(const char *path)
{
    change_mount(path, 0, (struct mount_change){.set = MOUNT_READ_ONLY});
}

/* A place that stays read-only shows in the build's own errors. */
static void make_rest_read_only(const struct session *session, const struct strvec *places)
{
    const struct mount_change opening = {.clear = MOUNT_READ_ONLY};

    if (unshare(CLONE_NEWNS) != 0 ||
        !change_mount("/", MOUNT_AND_BELOW, (struct mount_change){.set = MOUNT_READ_ONLY}))
        return;
    for (size_t i = 0; i < places->count; i++) {
        const char *const path = places->items[i];
        /* Only the top of a mount can be changed. One more inside a layer would hinder renames. */
        if (!change_mount(path, 0, opening) && !session_discards(session, path) &&
            mount(path, path, NULL, MS_BIND | MS_REC, NULL) == 0)
            change_mount(path, 0, opening);
    }
}

static long landlock_version(void)
{
    return syscall(CALL_NEW_RULESET, NULL, (size_t)0, ASK_VERSION);
}

/* False, with errno, only for want of a descriptor. */
static bool grant(int ruleset, const char *path, uint64_t rights)
{
    struct rule rule = {rights, open(path, O_PATH | O_CLOEXEC)};

    if (rule.fd < 0)
        return errno != EMFILE;
    if (syscall(CALL_ADD_RULE, ruleset, RULE_BENEATH, &rule, 0) != 0 && errno == EINVAL) {
        rule.rights &= ~(uint64_t)RIGHTS_OVER_NAMES; /* it is no folder */
        syscall(CALL_ADD_RULE, ruleset, RULE_BENEATH, &rule, 0);
    }
    close(rule.fd);
    return true;
}

bool confine_self(const struct session *session)
{
    const struct strvec places = writable_places(session);
    const long version = landlock_version();
    const uint64_t writing = RIGHT_WRITE | (version >= VERSION_TRUNCATES ? RIGHT_TRUNCATE : 0);
    const uint64_t all = writing | RIGHTS_OVER_NAMES;

    if (session->has_namespace)
        make_rest_read_only(session, &places);
    if (version < VERSION_RENAMES)
        return true;
    const int ruleset = (int)syscall(CALL_NEW_RULESET, &all, sizeof all, 0);
    bool is_ready = ruleset >= 0 && grant(ruleset, "/dev", writing);
    for (size_t i = 0; i < places.count && is_ready; i++)
        is_ready = grant(ruleset, places.items[i], all);
    return is_ready && prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L) == 0 &&
           syscall(CALL_RESTRICT, ruleset, 0) == 0;
}

bool confine_is_possible(const struct session *session)
{
    /* A change of nothing is a success wherever the call is known. */
    return landlock_version() >= VERSION_RENAMES ||
           (session->has_namespace && change_mount("/", 0, (struct mount_change){0}));
}
