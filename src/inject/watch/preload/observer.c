#include "inject/watch/preload/observer.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/text.h"
#include "inject/wire/line.h"
#include "inject/wire/rawfile.h"
#include "inject/wire/session.h"

#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <spawn.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static struct channel *channel; /* NULL if there is none, when every call is passed on */

static const char *text_at(uint32_t offset)
{
    return (const char *)channel + offset;
}

static bool is_replay(void)
{
    return channel && channel->directory;
}

static bool attach(int fd)
{
    struct channel head;

    if (pread(fd, &head, sizeof head, 0) != sizeof head || head.magic != CHANNEL_MAGIC)
        return false;
    void *const mapped = mmap(NULL, head.size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    channel = mapped == MAP_FAILED ? NULL : mapped;
    return true;
}

/* Most of clang is in its libraries. */
static int note_library(struct dl_phdr_info *library, size_t size, void *context)
{
    (void)size, (void)context;
    if (*library->dlpi_name == '/' && !text_after(path_base(library->dlpi_name), "libgmpp-"))
        observer_note(AT_FDCWD, library->dlpi_name, LOOKUP_PROGRAM, true, NULL);
    return 0;
}

/* The channel's descriptor is inherited, unless a wrapper closed it on the way. */
__attribute__((constructor)) static void start(void)
{
    const char *const name = getenv(CHANNEL_VARIABLE);
    const int cause = errno;
    char program[PATH_MAX] = "";
    struct stat status;

    if (name && !attach((int)strtol(path_base(name), NULL, 10))) {
        const int fd = rawfile_open(AT_FDCWD, name, O_RDWR);
        attach(fd);
        close(fd);
    }
    if (channel && readlink("/proc/self/exe", program, sizeof program - 1) > 0 &&
        syscall(SYS_newfstatat, AT_FDCWD, program, &status, 0) == 0)
        observer_note(AT_FDCWD, program, LOOKUP_PROGRAM, true, &status);
    dl_iterate_phdr(note_library, NULL);
    errno = cause;
}

/* Follows an absolute name through the folders that the replay knows, which may be gone. With
 * /t/build known, /t/build/../x.h becomes /t/x.h. False if it does not fit in PATH_MAX bytes. */
static bool follow(const char *name, char *path)
{
    char *end = path;
    bool is_resolved = false;

    for (const char *part = name; *(part += strspn(part, "/"));) {
        const size_t length = strcspn(part, "/");
        if (is_resolved && length == 2 && text_after(part, "..")) {
            while (end > path && *--end != '/')
                continue;
        } else if (length != 1 || *part != '.') {
            if ((size_t)(end - path) + length + 2 > PATH_MAX)
                return false;
            *end++ = '/';
            *(end = mempcpy(end, part, length)) = '\0';
            const struct channel_slot *const slot = channel_slot(channel, path);
            is_resolved = slot->name && slot->kind == LOOKUP_FOLDER;
            if (is_resolved)
                end = stpcpy(path, text_is(text_at(slot->to), "/") ? "" : text_at(slot->to));
        }
        part += length;
    }
    stpcpy(end, end == path ? "/" : "");
    return true;
}

void observer_find(int folder, const char *name, struct way *way)
{
    char joined[PATH_MAX];

    way->path = name;
    way->is_folder = false;
    if (!is_replay() || !name || !*name || (folder != AT_FDCWD && *name != '/'))
        return;
    if (channel->keeps_settings && *name == '/' &&
        (text_ends(name, "specs") || text_after(path_base(name), "specs-") ||
         text_ends(name, ".spec") || text_ends(name, ".cfg")))
        return;
    const char *const directory = *name == '/' ? "" : text_at(channel->directory);
    if (snprintf(joined, sizeof joined, "%s%s%s", directory, *directory ? "/" : "", name) >=
        PATH_MAX)
        return;
    const struct channel_slot *slot = channel_slot(channel, joined);
    if (!slot->name && follow(joined, way->room)) {
        slot = channel_slot(channel, way->room);
        way->path = way->room;
    }
    if (slot->name) {
        way->path = slot->kind == LOOKUP_ABSENT ? NULL : text_at(slot->to);
        way->is_folder = slot->kind == LOOKUP_FOLDER;
    }
}

bool observer_forbids(const char *name)
{
    return is_replay() && name && !path_below(text_at(channel->scratch), name) &&
           !text_among(name, "/dev/stdout /dev/stderr");
}

const char *observer_directory(void)
{
    return is_replay() && channel->is_elsewhere ? text_at(channel->directory) : NULL;
}

void observer_note(int folder, const char *name, enum lookup_kind kind, bool opened,
                   const struct stat *status)
{
    if (!channel || !name || !*name || (folder != AT_FDCWD && *name != '/'))
        return;
    if (status && !S_ISREG(status->st_mode) && !S_ISDIR(status->st_mode))
        return;
    const size_t length = (offsetof(struct channel_note, name) + strlen(name) + 8) / 8 * 8;
    const uint64_t at = atomic_fetch_add(&channel->end, length);
    if (at + length > channel->size)
        return;
    struct channel_note *const note = (void *)((char *)channel + at);
    note->kind = status && S_ISDIR(status->st_mode) ? LOOKUP_FOLDER : kind;
    note->opened = opened;
    note->size = status ? status->st_size : 0;
    note->mtime = status ? fs_nanoseconds(status->st_mtim) : 0;
    memcpy(note->name, name, strlen(name) + 1);
    note->length = (uint32_t)length;
}

/* Returns NAME=VALUE from the environment, for a variable that is set. */
static char *setting_of(const char *variable)
{
    char *const value = getenv(variable);
    return value ? value - strlen(variable) - 1 : NULL;
}

bool observer_force(int folder, const char *name, const struct stat *status)
{
    char path[PATH_MAX];
    pid_t pid;

    if (!channel || is_replay() || !rawfile_placeholder(folder, name, status))
        return false;
    const struct session *const session = session_attach(getenv(SESSION_VARIABLE));
    if (!session || !realpath(name, path))
        return false;
    char *const argv[] = {(char *)session->shim, path, NULL};
    char *const env[] = {setting_of(SESSION_VARIABLE), setting_of(LINE_VARIABLE), NULL};
    if (posix_spawn(&pid, argv[0], NULL, NULL, argv, env) == 0)
        while (waitpid(pid, NULL, 0) < 0 && errno == EINTR)
            continue;
    return true;
}
