#include "record/privacy.h"

#include "base/fs.h"
#include "base/map.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "record/folder.h"
#include "record/inputs.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const char store_name[] = ".gmpp/store.db";
static const char ignore_all[] = "# gmpp's results, which hold copies of your files.\n*\n";

/* right is S_IROTH or S_IXOTH. Members of the copies' group may be others to the file. */
static mode_t denied_by(const char *path, mode_t right, gid_t group)
{
    struct stat status;

    if (stat(path, &status) != 0)
        return 0;
    const bool lets_group = status.st_mode & (right << 3);
    if (lets_group && (status.st_mode & right))
        return 0;
    return lets_group && status.st_gid == group ? S_IRWXO : S_IRWXG | S_IRWXO;
}

struct reckoning {
    const char *folder;
    gid_t group;
    struct map seen;
    mode_t mask;
};

static void reckon(struct reckoning *reckoning, const char *file)
{
    char *path = mem_strdup(file);

    for (mode_t right = S_IROTH;
         !path_below(path, reckoning->folder) && map_add(&reckoning->seen, path); right = S_IXOTH) {
        char *const above = path_parent(path);
        reckoning->mask |= denied_by(path, right, reckoning->group);
        free(path);
        path = above;
    }
    free(path);
}

/* Returns what to deny on copies in a folder. A folder above a file counts, unless it is above the
 * copies too. So does what the build read, since that reaches commands, the log and generated
 * files. */
static mode_t mask_of(const struct config *config, const char *out, const char *folder)
{
    struct reckoning reckoning = {.folder = folder, .group = getegid()};
    struct stat status;

    if (stat(folder, &status) == 0 && (status.st_mode & S_ISGID))
        reckoning.group = status.st_gid;
    char *const store = path_join(out, store_name);
    reckoning.mask = denied_by(store, S_IROTH, reckoning.group);
    free(store);
    for (size_t i = 0; i < config->lookup_count; i++)
        if (config->lookups[i].kind == LOOKUP_READ && config->lookups[i].place)
            reckon(&reckoning, config->lookups[i].resolved);
    for (size_t i = 0; i < config->input_count; i++)
        if (config->inputs[i].kind == INPUT_FILE)
            reckon(&reckoning, config->inputs[i].path);
    for (size_t i = 0; i < config->file_count; i++) {
        if (!config->files[i].kept)
            continue;
        char *const name = config_kept_name(&config->files[i]), *const copy =
                                                                    path_join(config->folder, name);
        reckoning.mask |= denied_by(copy, S_IROTH, reckoning.group);
        free(name);
        free(copy);
    }
    map_free(&reckoning.seen);
    return reckoning.mask;
}

static bool narrow_one(const char *path, mode_t mask)
{
    struct stat status;

    return lstat(path, &status) != 0 || S_ISLNK(status.st_mode) || !(status.st_mode & mask) ||
           chmod(path, status.st_mode & ALLPERMS & ~mask) == 0;
}

bool privacy_narrow(const char *path, mode_t mask)
{
    struct strvec names = {0};
    struct stat status;
    bool is_done = narrow_one(path, mask);

    if (mask && lstat(path, &status) == 0 && S_ISDIR(status.st_mode))
        fs_list(path, &names);
    for (size_t i = 0; i < names.count && is_done; i++) {
        char *const child = path_join(path, names.items[i]);
        is_done = privacy_narrow(child, mask);
        free(child);
    }
    strvec_free(&names);
    return is_done;
}

static bool is_hidden(const char *folder)
{
    struct buf text = {0};

    return buf_read_file(&text, path_join(folder, ".gitignore")) && text_is(text.data, ignore_all);
}

/* `-o .` and `-o build` name folders that are the user's. */
static bool is_wholly_ours(const char *out)
{
    struct strvec names = {0};

    if (is_hidden(out))
        return true;
    bool is_ours = fs_list(out, &names);
    for (size_t i = 0; i < names.count && is_ours; i++) {
        const char *const path = path_join(out, names.items[i]);
        is_ours = folder_holds_results(path) || text_ends(path, FOLDER_FAILED_LOG) ||
                  fs_holds(path, ".gmpp-export") || fs_holds(path, "overview.js");
    }
    return is_ours;
}

/* The store's file is made here, so that it is private before anything is in it. */
bool privacy_guard(const struct config *config, const char *out)
{
    const char *const store = path_join(out, store_name);
    const mode_t mask = mask_of(config, out, out);

    if (mask && is_hidden(out))
        narrow_one(out, mask); /* it may be another user's, made for us */
    if (mask && !fs_exists(store) && !fs_write_file(store, "", 0))
        return false;
    return privacy_hide(out, config->folder) && narrow_one(path_join(out, ".gmpp"), mask) &&
           narrow_one(store, mask) && privacy_narrow(config->folder, mask);
}

void privacy_adopt(const struct config *config, const char *out, const char *folder)
{
    umask(umask(0) | mask_of(config, out, folder));
}

bool privacy_hide(const char *out, const char *own)
{
    const char *const folder = is_wholly_ours(out) ? out : own;

    return fs_holds(folder, ".gitignore") ||
           (fs_make_folders(folder) &&
            fs_write_file(path_join(folder, ".gitignore"), ignore_all, sizeof ignore_all - 1));
}
