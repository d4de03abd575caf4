#include "trace/scratch.h"

#include "base/fs.h"
#include "base/mem.h"

#include <signal.h>
#include <stdlib.h>

static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
static struct sigaction before[COUNT_OF(signals)];
static volatile sig_atomic_t noted;
static char *folder;

static void note(int number)
{
    noted = number;
}

static void remove_folder(void)
{
    if (folder)
        fs_remove_tree(folder);
    free(folder);
    folder = NULL;
}

char *scratch_open(void)
{
    static bool registered;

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

void scratch_heed_signals(void)
{
    if (noted)
        scratch_close();
}

void scratch_close(void)
{
    remove_folder();
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        sigaction(signals[i], &before[i], NULL);
    if (noted)
        raise(noted);
}
