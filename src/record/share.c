#include "record/share.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/fs.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* More would make a sweep's time grow with the square of its boards. */
enum { MOST_NEIGHBOURS = 16 };

enum sharing { SHARING_DONE, SHARING_UNEQUAL, SHARING_IMPOSSIBLE };

static enum sharing share(const char *path, const char *other)
{
    struct stat ours, theirs;

    if (stat(path, &ours) != 0 || stat(other, &theirs) != 0 || ours.st_size != theirs.st_size ||
        !S_ISREG(theirs.st_mode))
        return SHARING_UNEQUAL;
    struct file_dedupe_range *const range = mem_alloc(1, sizeof *range + sizeof *range->info);
    const int from = open(other, O_RDONLY | O_CLOEXEC), to = open(path, O_RDWR | O_CLOEXEC);
    range->src_length = (uint64_t)ours.st_size;
    range->dest_count = 1;
    range->info->dest_fd = to;
    const int status = ioctl(from, FIDEDUPERANGE, range) == 0 ? range->info->status : -errno;
    close(from);
    close(to);
    free(range);
    return status == FILE_DEDUPE_RANGE_SAME ? SHARING_DONE
           : status < 0                     ? SHARING_IMPOSSIBLE
                                            : SHARING_UNEQUAL;
}

/* Boards with like names are likely to be alike, so the neighbours are those next by name. */
void share_texts(const struct config *config, const char *out)
{
    struct strvec names = {0};
    enum sharing sharing = SHARING_UNEQUAL;
    size_t first = 0;

    fs_list(out, &names);
    while (first + MOST_NEIGHBOURS < names.count &&
           strcmp(names.items[first + MOST_NEIGHBOURS - 1], config->name) < 0)
        first++;
    for (size_t u = 0; u < config->unit_count && sharing != SHARING_IMPOSSIBLE; u++) {
        char *const path = config_output_path(&config->units[u]);
        sharing = SHARING_UNEQUAL;
        for (size_t i = first;
             i < names.count && i < first + MOST_NEIGHBOURS && sharing == SHARING_UNEQUAL; i++) {
            char *const other =
                mem_format("%s/%s/%s", out, names.items[i], config->units[u].output);
            sharing = text_is(names.items[i], config->name) ? sharing : share(path, other);
            free(other);
        }
        free(path);
    }
    strvec_free(&names);
}
