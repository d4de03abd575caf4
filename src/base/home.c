#include "base/home.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

/* The link still names the right folder once the program has been replaced, as it may be under a
 * language server. */
char *home_path(const char *path)
{
    char program[PATH_MAX] = "";

    if (readlink("/proc/self/exe", program, sizeof program - 1) < 0)
        diag_fatal("cannot read /proc/self/exe:");
    char *const above_bin = mem_format("../../%s", path);
    char *const result = path_clean(program, above_bin);

    if (!fs_exists(result))
        diag_fatal("%s is missing; build or install gmpp again", result);
    free(above_bin);
    return result;
}
