#include "record/real.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* A run that is made aside shares the folder of the record that it repeats. */
static char *place_of(const struct folder *folder)
{
    return path_join(folder->reuse_from ? folder->reuse_from : folder->out, ".gmpp/real");
}

/* An object may hold any file that the build could read, so no other user is let in. A folder from
 * elsewhere may have a link in this place. */
char *real_open(const struct folder *folder)
{
    char *const path = place_of(folder);
    struct stat status;

    mkdir(path, S_IRWXU);
    if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
        (!(status.st_mode & (S_IRWXG | S_IRWXO)) || chmod(path, S_IRWXU) == 0) &&
        access(path, W_OK) == 0)
        return path;
    free(path);
    return NULL;
}

struct result {
    const char *path;
    int64_t used, bytes;
};

static int newest_first(const void *left, const void *right)
{
    const struct result *const a = left, *const b = right;

    return (a->used < b->used) - (a->used > b->used);
}

void real_trim(const struct folder *folder)
{
    char *const place = place_of(folder);
    struct strvec names = {0};
    struct stat status;
    int64_t total = 0;

    if (rmdir(place) != 0 && lstat(place, &status) == 0 && S_ISDIR(status.st_mode))
        fs_list(place, &names);
    struct result *const results = mem_alloc(names.count + 1, sizeof *results);
    for (size_t i = 0; i < names.count; i++) {
        results[i].path = path_join(place, names.items[i]);
        if (lstat(results[i].path, &status) == 0) {
            results[i].used = fs_nanoseconds(status.st_mtim);
            results[i].bytes = status.st_size;
        }
    }
    qsort(results, names.count, sizeof *results, newest_first);
    for (size_t i = 0; i < names.count; i++) {
        if ((total += results[i].bytes) > REAL_MOST_BYTES)
            unlink(results[i].path);
        free((char *)results[i].path);
    }
    free(results);
    strvec_free(&names);
    free(place);
}
