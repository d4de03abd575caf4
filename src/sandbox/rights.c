#include "sandbox/rights.h"

#include <ftw.h>
#include <unistd.h>

enum { MOST_OPEN_FOLDERS = 16 };

bool rights_read_only(const char *folder)
{
    return access(folder, W_OK) != 0;
}

static int unlock(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)place;
    if ((kind == FTW_F || kind == FTW_D) && !(status->st_mode & S_IWUSR))
        chmod(path, (status->st_mode & ALLPERMS) | S_IWUSR);
    return 0;
}

void rights_unlock(const char *folder)
{
    nftw(folder, unlock, MOST_OPEN_FOLDERS, FTW_PHYS);
}

mode_t rights_for_copy(const char *path, const struct stat *status)
{
    if (status->st_uid == geteuid() || geteuid() == 0)
        return status->st_mode & ACCESSPERMS;
    return (status->st_mode & (S_IRWXG | S_IRWXO)) | (access(path, R_OK) == 0 ? S_IRUSR : 0) |
           (access(path, W_OK) == 0 ? S_IWUSR : 0) | (access(path, X_OK) == 0 ? S_IXUSR : 0);
}
