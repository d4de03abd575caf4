#include "base/fs.h"

#include "base/mem.h"
#include "base/path.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

int64_t fs_nanoseconds(struct timespec time)
{
    return (int64_t)((uint64_t)time.tv_sec * 1000000000U + (uint64_t)time.tv_nsec);
}

bool fs_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

bool fs_holds(const char *folder, const char *name)
{
    char *const path = path_join(folder, name);
    const bool exists = fs_exists(path);

    free(path);
    return exists;
}

bool fs_is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool fs_list(const char *folder, struct strvec *names)
{
    DIR *const stream = opendir(folder);
    if (!stream)
        return false;
    for (const struct dirent *entry; (entry = readdir(stream));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            strvec_add(names, entry->d_name);
    closedir(stream);
    strvec_sort_unique(names);
    return true;
}

bool fs_make_folders(const char *path)
{
    if (mkdir(path, 0777) == 0)
        return true;
    if (errno == ENOENT && *path && strcmp(path, ".") != 0 && fs_make_parents(path) &&
        mkdir(path, 0777) == 0)
        return true;
    const int cause = errno == EEXIST ? ENOTDIR : errno;
    const bool there = fs_is_folder(path);
    errno = cause;
    return there;
}

bool fs_make_parents(const char *path)
{
    char *const parent = path_parent(path);
    const bool made = fs_make_folders(parent);
    free(parent);
    return made;
}

/* Whoever makes such a folder holds a lock on it, which ends with the process however that ends. */
static int lock_folder(const char *path, int operation)
{
    const int fd = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);

    if (fd >= 0 && flock(fd, operation) != 0 && (operation & LOCK_NB)) {
        close(fd);
        return -1;
    }
    return fd;
}

static void clear_abandoned(const char *folder, const char *stem)
{
    struct strvec names = {0};
    struct stat status;

    fs_list(folder, &names);
    for (size_t i = 0; i < names.count; i++) {
        if (strncmp(names.items[i], stem, strlen(stem)) != 0)
            continue;
        char *const path = path_join(folder, names.items[i]);
        const int fd = lock_folder(path, LOCK_EX | LOCK_NB);
        if (fd >= 0 && fstat(fd, &status) == 0 && status.st_uid == geteuid())
            fs_remove_tree(path);
        if (fd >= 0)
            close(fd);
        free(path);
    }
    strvec_free(&names);
}

char *fs_make_temporary(void)
{
    static const char stem[] = "gmpp-scratch.";
    const char *const chosen = getenv("TMPDIR");
    const char *const folder = chosen && *chosen ? chosen : "/tmp";
    char *name = NULL;

    clear_abandoned(folder, stem);
    do { /* another gmpp may clear it away before it is locked */
        free(name);
        if (!mkdtemp(name = mem_format("%s/%sXXXXXX", folder, stem)))
            diag_fatal("cannot make a temporary folder in %s:", folder);
        lock_folder(name, LOCK_SH);
    } while (!fs_exists(name));
    char *const resolved = path_resolve(name);
    free(name);
    return resolved;
}

bool fs_write_all(int fd, const void *bytes, size_t length)
{
    for (const char *next = bytes; length > 0;) {
        const ssize_t put = write(fd, next, length);
        if (put < 0 && errno != EINTR)
            return false;
        if (put > 0) {
            next += put;
            length -= (size_t)put;
        }
    }
    return true;
}

bool fs_write_file(const char *path, const void *bytes, size_t length)
{
    const int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (fd < 0)
        return false;
    const bool written = fs_write_all(fd, bytes, length);
    return close(fd) == 0 && written;
}

static bool copy_into(int in, const char *to)
{
    struct stat status;
    ssize_t sent;

    if (fstat(in, &status) != 0)
        return false;
    const int out = open(to, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (out < 0)
        return false;
    while ((sent = sendfile(out, in, NULL, 1 << 30)) > 0)
        continue;
    const bool copied = sent == 0 && fchmod(out, (status.st_mode & 0777) | S_IWUSR) == 0 &&
                        futimens(out, (struct timespec[]){status.st_atim, status.st_mtim}) == 0;
    return close(out) == 0 && copied;
}

bool fs_copy_file(const char *from, const char *to)
{
    const int in = open(from, O_RDONLY | O_CLOEXEC);
    if (in < 0)
        return false;
    const bool copied = copy_into(in, to);
    close(in);
    return copied;
}

bool fs_same_contents(const char *a, const char *b)
{
    FILE *const first = fopen(a, "re"), *const second = fopen(b, "re");
    bool same = first && second;

    for (size_t got = 1; same && got > 0;) {
        char one[1 << 14], other[sizeof one];
        got = fread(one, 1, sizeof one, first);
        same = fread(other, 1, sizeof other, second) == got && memcmp(one, other, got) == 0;
    }
    if (first)
        fclose(first);
    if (second)
        fclose(second);
    return same;
}

bool fs_remove_tree(const char *path)
{
    struct strvec names = {0};
    struct stat status;

    if (unlink(path) == 0 || errno == ENOENT)
        return true;
    if (lstat(path, &status) != 0 || !S_ISDIR(status.st_mode))
        return false;
    if ((status.st_mode & S_IRWXU) != S_IRWXU)
        chmod(path, S_IRWXU);
    fs_list(path, &names);
    for (size_t i = 0; i < names.count; i++) {
        char *const child = path_join(path, names.items[i]);
        fs_remove_tree(child);
        free(child);
    }
    strvec_free(&names);
    return rmdir(path) == 0;
}
