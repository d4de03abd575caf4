#include "run/sandbox/rights.h"

#include "base/mem.h"

#include <ftw.h>
#include <unistd.h>

enum { MOST_OPEN_FOLDERS = 16 };

static int unlock(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)place;
    if ((kind == FTW_F || kind == FTW_D) && !(status->st_mode & S_IWUSR))
        chmod(path, (status->st_mode & ALLPERMS) | S_IWUSR);
    return 0;
}

void rights_unlock(const struct session *session)
{
    if (*session->read_only)
        nftw(mem_format("%s%s", session->prefix, session->read_only), unlock, MOST_OPEN_FOLDERS,
             FTW_PHYS);
}

mode_t rights_for_copy(const char *path, const struct stat *status)
{
    if (status->st_uid == geteuid() || geteuid() == 0)
        return status->st_mode & ACCESSPERMS;
    return (status->st_mode & (S_IRWXG | S_IRWXO)) | (access(path, R_OK) == 0 ? S_IRUSR : 0) |
           (access(path, W_OK) == 0 ? S_IWUSR : 0) | (access(path, X_OK) == 0 ? S_IXUSR : 0);
}
