#include "query/trace/scratch.h"

#include "base/fs.h"
#include "base/map.h"
#include "base/mem.h"
#include "base/proc.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>

static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
static struct sigaction before[COUNT_OF(signals)];
static volatile sig_atomic_t noted;
static char *folder;
static struct map kept; /* from a key to a name */

static void note(int number)
{
    noted = number;
    proc_interrupt(scratch_close);
}

static void remove_folder(void)
{
    if (folder)
        fs_remove_tree(folder);
    free(folder);
    folder = NULL;
}

const char *scratch_folder(void)
{
    static bool registered;

    if (folder)
        return folder;
    if (!registered)
        registered = atexit(remove_folder) == 0;
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        sigaction(signals[i], NULL, &before[i]);
        if (before[i].sa_handler != SIG_IGN)
            sigaction(signals[i], &(struct sigaction){.sa_handler = note, .sa_flags = SA_RESTART},
                      NULL);
    }
    return folder = fs_make_temporary();
}

char *scratch_new_name(void)
{
    static unsigned long serial;
    return mem_format("%s/%lu_", scratch_folder(), serial++);
}

const char *scratch_find(const char *key)
{
    return map_get(&kept, key);
}

const char *scratch_keep(const char *key, const char *suffix, const struct buf *bytes,
                         int64_t mtime)
{
    const struct timespec time = {mtime / 1000000000, mtime % 1000000000};
    char *const stem = scratch_new_name(), *const name = mem_format("%s%s", stem, suffix);

    free(stem);
    if ((*suffix == '/' && !fs_make_parents(name)) ||
        !fs_write_file(name, bytes->data, bytes->length)) {
        free(name);
        return NULL;
    }
    utimensat(AT_FDCWD, name, (struct timespec[]){time, time}, 0);
    return map_enter(&kept, key)->value = name;
}

void scratch_heed_signals(void)
{
    if (noted)
        scratch_close();
}

void scratch_close(void)
{
    if (!folder)
        return;
    remove_folder();
    map_free_all(&kept);
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        sigaction(signals[i], &before[i], NULL);
    if (noted)
        raise(noted);
}
