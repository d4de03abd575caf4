/* The record goes into the store first, where it harms nobody. Once that and the stage are on the
 * disk, one rename makes its manifest the configuration's. Last, the store drops what no manifest
 * names any more. */
#include "record/publish.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/proc.h"
#include "base/text.h"
#include "record/compile_commands.h"
#include "record/layout.h"
#include "record/manifest.h"
#include "record/privacy.h"
#include "record/save.h"
#include "record/settle.h"
#include "record/share.h"
#include "record/store.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

static const char turn_name[] = ".gmpp/publishing";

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

static int start_writing(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    const int fd = kind == FTW_F ? open(path, O_RDONLY | O_CLOEXEC) : -1;

    (void)status, (void)place;
    if (fd >= 0) {
        sync_file_range(fd, 0, 0, SYNC_FILE_RANGE_WRITE);
        close(fd);
    }
    return 0;
}

static bool wait_for(const char *path)
{
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    const bool is_safe = fd >= 0 && (fsync(fd) == 0 || errno == EINVAL);

    if (fd >= 0)
        close(fd);
    return is_safe;
}

static int finish_writing(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)place;
    return kind != FTW_SL && !wait_for(path);
}

/* All files are sent on their way before any is waited for. syncfs would wait for other people's.
 */
static bool put_on_disk(const char *folder)
{
    return nftw(folder, start_writing, 1, FTW_PHYS) == 0 &&
           nftw(folder, finish_writing, 1, FTW_PHYS) == 0;
}

/* The texts and their links are most of a stage, and are waited for while the record is written. */
static const char bulk[] = "units targets";

static bool put_part_on_disk(const char *stage, bool is_bulk)
{
    struct strvec names = {0};
    bool is_safe = fs_list(stage, &names);

    for (size_t i = 0; i < names.count && is_safe; i++)
        if (text_among(names.items[i], bulk) == is_bulk)
            is_safe = put_on_disk(path_join(stage, names.items[i]));
    strvec_free(&names);
    return is_safe;
}

static bool put_bulk_on_disk(const char *stage)
{
    return put_part_on_disk(stage, true);
}

static char *cannot_place(const struct folder *folder)
{
    return mem_format("cannot put the results in %s: %s", folder->shown, strerror(errno));
}

static void outdate_report(const struct folder *folder)
{
    unlink(path_join(folder->out, "report/" FOLDER_REPORT_STAMP));
}

static char *replace(const struct folder *folder, const char *place)
{
    const char *const aside = folder_place(folder, FOLDER_INCOMPLETE);
    char *error = NULL;
    sigset_t all, before;

    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    if (swap_in(folder_stage(folder), place, folder_old_place(folder)) && wait_for(folder->out)) {
        outdate_report(folder);
        unlink(folder_place(folder, FOLDER_FAILED_LOG));
        if (strcmp(place, aside) != 0) {
            unlink(folder_objection(folder->out, folder->config));
            rename(aside, folder_old_place(folder));
        }
    } else {
        error = cannot_place(folder);
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
    return error;
}

/* False if a record may have been missed. */
static bool add_records(const char *parent, struct digest **records, size_t *count)
{
    struct strvec names = {0};
    bool is_whole = fs_list(parent, &names);

    for (size_t i = 0; i < names.count; i++) {
        char *const folder = path_join(parent, names.items[i]);
        const struct digest record = manifest_head_in(folder).record;
        if (digest_is_known(record))
            *MEM_APPEND(*records, *count) = record;
        else
            is_whole &= digest_file(path_join(folder, "manifest.json"), &(struct digest){0}) ||
                        errno == ENOENT || errno == ENOTDIR;
        free(folder);
    }
    strvec_free(&names);
    return is_whole;
}

/* The folders that queries still hold count too. */
static void collect(const struct folder *folder)
{
    struct digest *records = NULL;
    size_t count = 0;

    if (add_records(folder->out, &records, &count) &&
        add_records(path_join(folder->out, ".gmpp"), &records, &count))
        store_collect(store_of(folder->out), records, count);
    free(records);
}

/* An empty units/ stays, as a sign of whose the folder is. */
static char *drop_texts(const struct config *config)
{
    const char *const units = path_join(config->folder, "units");

    return fs_remove_tree(units) && fs_make_folders(units)
               ? NULL
               : mem_format("cannot clear %s: %s", units, strerror(errno));
}

/* The stage has been ours alone. It gets the mode that a new folder in it has. */
static bool open_stage(const char *stage)
{
    struct stat usual;

    return stat(path_join(stage, "units"), &usual) == 0 &&
           chmod(stage, usual.st_mode & ALLPERMS) == 0;
}

/* Writes the record and the rest of the stage, and waits for the disk to have it all. */
static char *fill_stage(const struct config *config, const struct folder *folder, const char *place)
{
    const char *const stage = config->folder;
    const bool has_texts = !config_is_record_only(config);

    if (!privacy_guard(config, folder->out))
        return cannot_place(folder);
    const pid_t texts = has_texts ? proc_meanwhile(put_bulk_on_disk, stage) : 0;
    char *error = save_config(config);
    if (!error)
        error = has_texts ? compile_commands_write(config, place) : drop_texts(config);
    if (!error && has_texts)
        share_texts(config, folder->out);
    fs_remove_tree(path_join(stage, "raw"));
    if (!error && !(open_stage(stage) && privacy_guard(config, folder->out) &&
                    put_part_on_disk(stage, false) && wait_for(stage)))
        error = cannot_place(folder);
    return proc_join(texts) || error ? error : cannot_place(folder);
}

/* Runs of different configurations take turns, so that none drops what another has just put in. */
static char *record_and_replace(const struct config *config, const struct folder *folder,
                                const char *place)
{
    const int turn = open(path_join(folder->out, turn_name), O_RDWR | O_CREAT | O_CLOEXEC, 0666);

    if (turn < 0)
        return cannot_place(folder);
    flock(turn, LOCK_EX);
    char *error = fill_stage(config, folder, place);
    futimens(turn, NULL);
    if (!error)
        error = replace(folder, place);
    if (!error) {
        folder_retire(folder, place);
        collect(folder);
    }
    close(turn);
    return error;
}

char *publish_config(struct config *config, const struct folder *folder)
{
    const char *const usual = folder_place(folder, "");
    const bool is_set_aside = config->problems.count > 0 && manifest_head_in(usual).is_complete;
    const char *const place = is_set_aside ? folder_place(folder, FOLDER_INCOMPLETE) : usual;

    config->name = mem_strdup(path_base(place));
    config->folder = folder_stage(folder);
    config->store = store_of(folder->out);
    config->other_tree = config_other_tree(config, folder->out);
    settle_config(config);
    char *const error = layout_place_texts(config);
    return error ? error : record_and_replace(config, folder, place);
}

int64_t publish_last(const char *out)
{
    struct stat status;

    return stat(path_join(out, turn_name), &status) == 0 ? fs_nanoseconds(status.st_mtim) : 0;
}

bool publish_log(const struct folder *folder)
{
    const char *const log = path_join(folder_stage(folder), "make.log");

    outdate_report(folder);
    /* With no record, nothing tells which files it quotes. */
    return privacy_narrow(log, S_IRWXG | S_IRWXO) &&
           rename(log, folder_place(folder, FOLDER_FAILED_LOG)) == 0;
}

char *publish_mend(const struct config *config)
{
    if (!privacy_guard(config, path_parent(config->folder)))
        return mem_format("cannot change %s: %s", path_for_user(config->folder), strerror(errno));
    return layout_link_targets(config);
}
