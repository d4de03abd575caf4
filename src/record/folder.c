/* Under OUT/.gmpp, a configuration has a lock, a stage, and a link to its temporary folder by
 * which the next run cleans up after a killed one. A folder that a run has replaced waits there
 * too, for as long as a query holds it. */
#include "record/folder.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "record/destination.h"
#include "record/manifest.h"
#include "record/privacy.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_NAME_BYTES = 200 };

static char *private_path(const struct folder *folder, const char *suffix)
{
    return mem_format("%s/.gmpp/%s.%s", folder->out, folder->config, suffix);
}

char *folder_place(const struct folder *folder, const char *suffix)
{
    return mem_format("%s/%s%s", folder->out, folder->config, suffix);
}

char *folder_name_fault(const char *name)
{
    bool plain = *name && !strchr(".-", *name) && strlen(name) <= MOST_NAME_BYTES;

    for (const char *byte = name; *byte; byte++)
        plain &= (unsigned char)*byte >= ' ' && !strchr("/:", *byte);
    if (!plain)
        return mem_format(
            "'%s' cannot name a configuration: use up to %d bytes, with no '/' or ':', and "
            "no '.' or '-' first",
            name, MOST_NAME_BYTES);
    if (text_is(name, "report") || text_ends(name, FOLDER_INCOMPLETE) ||
        text_ends(name, FOLDER_FAILED_LOG))
        return mem_format("'%s' cannot name a configuration: gmpp uses that name itself", name);
    return NULL;
}

/* Returns a message if a configuration's place holds something else. */
static char *refuse_strangers(const char *path)
{
    struct strvec names = {0};
    struct stat status;

    if (lstat(path, &status) != 0 ||
        (S_ISDIR(status.st_mode) &&
         (manifest_exists(path) || (fs_list(path, &names) && names.count == 0))))
        return NULL;
    return mem_format("%s is not gmpp's, so it is left alone; choose another -o or --config",
                      path_for_user(path));
}

static char *cannot_write(const char *out)
{
    return mem_format("cannot write to the output folder %s: %s", out, strerror(errno));
}

/* The folder above may be the user's tree, whose timestamps are to stay as they are. */
static bool make_unnoticed(const char *path)
{
    char *above = path_parent(path);
    struct stat status;

    if (fs_is_folder(path))
        return true;
    while (stat(above, &status) != 0)
        above = path_parent(above);
    if (!fs_make_folders(path))
        return false;
    if (!(status.st_mode & S_ISVTX))
        utimensat(AT_FDCWD, above, (struct timespec[]){status.st_atim, status.st_mtim}, 0);
    return true;
}

char *folder_claim(struct folder *folder, const char *out, const char *config)
{
    char *error =
        *out ? folder_name_fault(config) : mem_strdup("the output folder's name is empty");

    if (error)
        return error;
    *folder = (struct folder){.out = path_resolve(out), .config = config};
    folder->shown = path_for_user(folder->out);
    if ((error = refuse_strangers(folder_place(folder, ""))) ||
        (error = refuse_strangers(folder_place(folder, FOLDER_INCOMPLETE))))
        return error;

    const char *const lock_path = private_path(folder, "lock");
    const bool made =
        make_unnoticed(folder->out) && fs_make_parents(lock_path) && access(folder->out, W_OK) == 0;
    const int lock = made ? open(lock_path, O_RDWR | O_CREAT | O_CLOEXEC, 0666) : -1;
    if (lock < 0)
        return cannot_write(out);
    if (flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        diag_warn("waiting for another run that is writing %s/%s", folder->shown, config);
        flock(lock, LOCK_EX);
    }
    fs_remove_tree(folder_attempts(folder)); /* of a run that was killed */
    return NULL;
}

bool folder_holds_results(const char *path)
{
    return text_is(path_base(path), ".gmpp") || manifest_exists(path);
}

char *folder_stage(const struct folder *folder)
{
    return private_path(folder, "stage");
}

char *folder_objection(const char *out, const char *config)
{
    return mem_format("%s/.gmpp/%s.objection", out, config);
}

char *folder_attempts(const struct folder *folder)
{
    return private_path(folder, "attempts");
}

/* What gmpp writes in a configuration's folder. Anything else there is the user's. */
static const char *const own_files[] = {
    "manifest.json", "compile_commands.json", "make.log",        "units/*.i",  "targets/*.i",
    "kept/*",        "editors/*.json",        "editors/.made/*", ".gitignore",
};

struct retirement {
    char *old;
    const char *heir;
    bool is_held;
};

char *folder_old_place(const struct folder *folder)
{
    for (unsigned number = 1;; number++) {
        char *const place = mem_format("%s/.gmpp/%s.old%u", folder->out, folder->config, number);
        if (!fs_exists(place))
            return place;
        free(place);
    }
}

/* A file that cannot be dealt with stays, and the next run tries again. */
static void retire_file(const struct retirement *retirement, const char *path, const char *name)
{
    char *const moved = path_join(retirement->heir, name);
    bool own = false;

    for (size_t i = 0; i < COUNT_OF(own_files); i++)
        own |= fnmatch(own_files[i], name, 0) == 0;
    if (own ? !retirement->is_held && unlink(path) != 0
            : !fs_make_parents(moved) || rename(path, moved) != 0)
        diag_warn("cannot clear away %s:", path);
    free(moved);
}

static void retire(const struct retirement *retirement, const char *name)
{
    char *const path = path_join(retirement->old, name);
    struct strvec entries = {0};
    struct stat status;

    if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
        if (text_among(name, "expanded active"))
            destination_clear(path);
        fs_list(path, &entries);
        for (size_t i = 0; i < entries.count; i++) {
            char *const child = mem_format("%s%s%s", name, *name ? "/" : "", entries.items[i]);
            retire(retirement, child);
            free(child);
        }
        rmdir(path);
    } else if (*name) {
        retire_file(retirement, path, name);
    }
    strvec_free(&entries);
    free(path);
}

void folder_retire(const struct folder *folder, const char *heir)
{
    char *const private = path_join(folder->out, ".gmpp");
    char *const stem = mem_format("%s.old", folder->config);
    struct strvec names = {0};

    fs_list(private, &names);
    for (size_t i = 0; i < names.count; i++) {
        const char *const number = text_after(names.items[i], stem);
        if (!number || number[strspn(number, "0123456789")])
            continue;
        struct retirement retirement = {.old = path_join(private, names.items[i]), .heir = heir};
        retirement.is_held = hold_exists(folder->out, retirement.old);
        retire(&retirement, "");
        free(retirement.old);
    }
    strvec_free(&names);
    free(stem);
    free(private);
}

void folder_end(const struct folder *folder)
{
    const char *const link = private_path(folder, "temporary");
    const char *const temporary = realpath(link, NULL);

    if (temporary && fnmatch("gmpp-*??????", path_base(temporary), 0) == 0)
        fs_remove_tree(temporary);
    unlink(link);
    fs_remove_tree(folder_stage(folder));
    folder_retire(folder, folder_place(folder, ""));
}

char *folder_begin(const struct folder *folder, char **temporary)
{
    folder_end(folder);
    /* How private the results must be is not known until they are all there. */
    if (!privacy_hide(folder->out, path_join(folder->out, ".gmpp")) ||
        !fs_make_folders(path_join(folder_stage(folder), "raw")) ||
        !privacy_narrow(folder_stage(folder), S_IRWXG | S_IRWXO))
        return cannot_write(folder->shown);
    *temporary = fs_make_temporary();
    if (symlink(*temporary, private_path(folder, "temporary")) == 0)
        return NULL;
    char *const error = cannot_write(folder->shown);
    rmdir(*temporary);
    return error;
}
