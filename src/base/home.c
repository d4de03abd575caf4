#include "base/home.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"

#include <stdlib.h>

char *home_path(const char *path)
{
    char *const program = path_resolve("/proc/self/exe");
    char *const above_bin = mem_format("../../%s", path);
    char *const result = path_clean(program, above_bin);

    if (!fs_exists(result))
        diag_fatal("%s is missing; build or install gmpp again", result);
    free(program);
    free(above_bin);
    return result;
}
