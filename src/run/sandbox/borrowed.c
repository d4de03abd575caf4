/* Before the build first changes /tmp/NAME, the hook makes SCRATCH/borrowed/tmp/NAME: a copy of the
 * file, or a folder if there was none. */
#include "run/sandbox/borrowed.h"

#include "base/diag.h"
#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "inject/wire/session.h"

#include <fcntl.h>
#include <sys/file.h>

static const char *const temporaries[] = {SESSION_TEMPORARIES};

static char *marks_of(const char *scratch, const char *folder)
{
    return mem_format("%s/borrowed%s", scratch, folder);
}

void borrowed_prepare(const char *scratch)
{
    for (size_t i = 0; i < COUNT_OF(temporaries); i++)
        if (!fs_make_folders(marks_of(scratch, temporaries[i])))
            diag_fatal("cannot write to the temporary folder %s:", scratch);
}

void borrowed_take_turn(const char *out)
{
    static int lock = -1;

    if (lock < 0)
        lock = open(out, O_RDONLY | O_CLOEXEC);
    flock(lock, LOCK_EX);
}

/* A file keeps its inode if it can, since another program may have it open or locked. */
static bool put_back(const char *mark, const char *path)
{
    struct stat old, now;

    if (stat(mark, &old) != 0)
        return false;
    if (S_ISDIR(old.st_mode))
        return fs_remove_tree(path);
    const bool stays = lstat(path, &now) == 0 && S_ISREG(now.st_mode) && now.st_nlink == 1 &&
                       now.st_uid == old.st_uid && (now.st_mode & S_IWUSR);
    return (stays || fs_remove_tree(path)) && fs_copy_file(mark, path) &&
           chmod(path, old.st_mode & ALLPERMS) == 0;
}

void borrowed_return(const char *scratch)
{
    for (size_t i = 0; i < COUNT_OF(temporaries); i++) {
        const char *const marks = marks_of(scratch, temporaries[i]);
        struct strvec names = {0};
        fs_list(marks, &names);
        for (size_t n = 0; n < names.count; n++) {
            const char *const path = path_join(temporaries[i], names.items[n]);
            const char *const mark = path_join(marks, names.items[n]);
            if (!put_back(mark, path) || !fs_remove_tree(mark))
                diag_warn("cannot undo what the build did to %s:", path);
        }
    }
}
