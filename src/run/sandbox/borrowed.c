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

static bool put_back(const char *mark, const char *path)
{
    struct stat status;

    return stat(mark, &status) == 0 && fs_remove_tree(path) &&
           (S_ISDIR(status.st_mode) ||
            (fs_copy_file(mark, path) && chmod(path, status.st_mode & ALLPERMS) == 0)) &&
           fs_remove_tree(mark);
}

void borrowed_return(const char *scratch)
{
    for (size_t i = 0; i < COUNT_OF(temporaries); i++) {
        const char *const marks = marks_of(scratch, temporaries[i]);
        struct strvec names = {0};
        fs_list(marks, &names);
        for (size_t n = 0; n < names.count; n++) {
            const char *const path = path_join(temporaries[i], names.items[n]);
            if (!put_back(path_join(marks, names.items[n]), path))
                diag_warn("cannot undo what the build did to %s:", path);
        }
    }
}
