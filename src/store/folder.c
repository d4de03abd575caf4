/* Under OUT/.gmpp, a configuration has a lock, a stage, and a link to its temporary folder by
 * which the next run cleans up after a killed one. */
#include "store/folder.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "store/destination.h"
#include "store/manifest.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_NAME_BYTES = 200 };

/* What gmpp writes in a configuration's folder. Anything else there is the user's. */
static const char *const own_files[] = {
    "manifest.json", "compile_commands.json", "make.log", "units/*.i", "targets/*.i", "kept/*",
};

static char *private_path(const struct folder *folder, const char *suffix)
{
    return mem_format("%s/.gmpp/%s.%s", folder->out, folder->config, suffix);
}

static char *public_path(const struct folder *folder, const char *suffix)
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

static void check_ours(const char *path)
{
    struct strvec names = {0};
    struct stat status;

    if (lstat(path, &status) != 0)
        return;
    if (!S_ISDIR(status.st_mode) ||
        !(manifest_exists(path) || (fs_list(path, &names) && names.count == 0)))
        diag_fatal("%s is not gmpp's, so it is left alone; choose another -o or --config",
                   path_for_user(path));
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

void folder_open(struct folder *folder, const char *out, const char *config)
{
    const char *const fault = folder_name_fault(config);

    if (fault)
        diag_fatal("%s", fault);
    if (!*out)
        diag_fatal("the output folder's name is empty");
    *folder = (struct folder){.out = path_resolve(out), .config = config};
    folder->shown = path_for_user(folder->out);
    check_ours(public_path(folder, ""));
    check_ours(public_path(folder, FOLDER_INCOMPLETE));

    const char *const lock_path = private_path(folder, "lock");
    const bool made =
        make_unnoticed(folder->out) && fs_make_parents(lock_path) && access(folder->out, W_OK) == 0;
    const int lock = made ? open(lock_path, O_RDWR | O_CREAT | O_CLOEXEC, 0666) : -1;
    if (lock < 0)
        diag_fatal("cannot write to the output folder %s:", out);
    if (flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        diag_warn("waiting for another run that is writing %s/%s", folder->shown, config);
        flock(lock, LOCK_EX);
    }
}

bool folder_holds_results(const char *path)
{
    return text_is(path_base(path), ".gmpp") || manifest_exists(path);
}

char *folder_stage(const struct folder *folder)
{
    return private_path(folder, "stage");
}

/* Deletes gmpp's files from a folder that has been replaced, and moves the user's to heir. */
static void retire(const char *old, const char *heir, const char *name)
{
    char *const path = path_join(old, name);
    struct strvec entries = {0};
    struct stat status;
    bool own = false;

    if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
        if (text_among(name, "expanded active"))
            destination_clear(path);
        fs_list(path, &entries);
        for (size_t i = 0; i < entries.count; i++) {
            char *const child = mem_format("%s%s%s", name, *name ? "/" : "", entries.items[i]);
            retire(old, heir, child);
            free(child);
        }
        rmdir(path);
    } else if (*name) {
        char *const moved = path_join(heir, name);
        for (size_t i = 0; i < COUNT_OF(own_files); i++)
            own |= fnmatch(own_files[i], name, 0) == 0;
        if (own ? unlink(path) != 0 : !fs_make_parents(moved) || rename(path, moved) != 0)
            diag_warn("cannot clear away %s:", path);
        free(moved);
    }
    strvec_free(&entries);
    free(path);
}

void folder_end(const struct folder *folder)
{
    const char *const link = private_path(folder, "temporary");
    const char *const temporary = realpath(link, NULL);

    if (temporary && fnmatch("gmpp-??????", path_base(temporary), 0) == 0)
        fs_remove_tree(temporary);
    unlink(link);
    fs_remove_tree(folder_stage(folder));
    retire(private_path(folder, "old"), public_path(folder, ""), "");
}

char *folder_begin(const struct folder *folder)
{
    folder_end(folder);
    if (!fs_make_folders(path_join(folder_stage(folder), "raw")))
        diag_fatal("cannot write to the output folder %s:", folder->shown);
    char *const temporary = fs_make_temporary();
    if (symlink(temporary, private_path(folder, "temporary")) != 0) {
        rmdir(temporary);
        diag_fatal("cannot write to the output folder %s:", folder->shown);
    }
    return temporary;
}

/* Puts the stage at place, leaving what was there at old. */
static bool swap_in(const char *stage, const char *place, const char *old)
{
    if (!fs_exists(place))
        return rename(stage, place) == 0;
    if (rename(stage, old) != 0)
        return false;
    if (renameat2(AT_FDCWD, old, AT_FDCWD, place, RENAME_EXCHANGE) == 0)
        return true;
    /* NFS cannot exchange. */
    return rename(old, stage) == 0 && rename(place, old) == 0 && rename(stage, place) == 0;
}

char *folder_publish(const struct folder *folder, bool complete)
{
    const char *const usual = public_path(folder, ""), *const old = private_path(folder, "old");
    const char *const aside = public_path(folder, FOLDER_INCOMPLETE);
    const char *const place = !complete && manifest_head_in(usual).is_complete ? aside : usual;
    sigset_t all, before;

    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    if (!swap_in(folder_stage(folder), place, old))
        diag_fatal("cannot put the results in %s:", folder->shown);
    unlink(path_join(folder->out, "report/" FOLDER_REPORT_STAMP));
    retire(old, place, "");
    if (place == usual)
        retire(aside, usual, "");
    unlink(public_path(folder, FOLDER_FAILED_LOG));
    sigprocmask(SIG_SETMASK, &before, NULL);
    return mem_strdup(path_base(place));
}

char *folder_publish_log(const struct folder *folder)
{
    const char *const place = public_path(folder, FOLDER_FAILED_LOG);

    if (rename(path_join(folder_stage(folder), "make.log"), place) != 0)
        diag_fatal("cannot keep the log in %s:", folder->shown);
    return mem_strdup(path_base(place));
}
