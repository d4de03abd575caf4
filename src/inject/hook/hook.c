#include "inject/hook/hook.h"

#include "base/path.h"
#include "base/text.h"
#include "inject/hook/demand.h"
#include "inject/hook/lineage.h"
#include "inject/hook/notice.h"
#include "inject/hook/twin.h"
#include "inject/wire/rawfile.h"
#include "inject/wire/tool.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

struct hook hook;

static bool resolve_unnoticed(const char *path, char *resolved)
{
    return HOOK_NEXT(__realpath_chk)(path, resolved, PATH_MAX) != NULL;
}

bool hook_locate(int folder, const char *path, bool follow, char *located)
{
    char whole[PATH_MAX];
    const bool is_plain = folder == AT_FDCWD || path[0] == '/';
    int length = is_plain ? snprintf(whole, sizeof whole, "%s%s", path[0] == '/' ? "/" : "./", path)
                          : snprintf(whole, sizeof whole, "/proc/self/fd/%d/%s", folder, path);

    if (length >= PATH_MAX)
        return false;
    if (follow && resolve_unnoticed(whole, located))
        return true;
    while (length > 2 && whole[length - 1] == '/')
        whole[--length] = '\0';
    char *const slash = strrchr(whole, '/');
    *slash = '\0';
    if (!resolve_unnoticed(whole, located))
        return false;
    const size_t used = located[1] ? strlen(located) : 0;
    return (size_t)snprintf(located + used, PATH_MAX - used, "/%s", slash + 1) < PATH_MAX - used;
}

/* A compiler, linker or archiver that a static program started has got past exec.c, so it starts
 * itself again. The shim runs these tools as passive, unless they are the build's own. */
static void catch_self(char **argv, char **env)
{
    const char *const path =
        (const char *)getauxval(AT_EXECFN); // NOLINT(performance-no-int-to-ptr)
    const enum tool_kind kind = path ? tool_identify(hook.session, path).kind : TOOL_NONE;
    char located[PATH_MAX];

    if ((kind == TOOL_COMPILER ||
         (kind >= TOOL_ASSEMBLER && kind <= TOOL_OBJCOPY &&
          hook_locate(AT_FDCWD, path, true, located) && !session_holds(hook.session, located))) &&
        rawfile_kind(AT_FDCWD, path) == FILE_HOOKABLE)
        execve(path, argv, env);
}

__attribute__((constructor)) static void start(int argc, char **argv, char **env)
{
    static char line[LINE_BYTES];
    const char *const name = program_invocation_short_name;
    const char *const path = getenv(SESSION_VARIABLE), *const value = getenv(LINE_VARIABLE);
    const int cause = errno;

    if (argc < 1 || !path)
        return;
    snprintf(hook.session_setting, sizeof hook.session_setting, SESSION_VARIABLE "=%s", path);
    snprintf(line, sizeof line, "%s", value ? value : "");
    hook.line = line_parse(line);
    hook.session = session_attach(path);
    hook.touches = text_is(name, "touch");
    if (hook.session)
        notice_start(argv);
    if (hook.session && !(hook.line.flags & LINE_PASSIVE)) {
        hook.driver = driver_recognise(argv);
        if (hook.driver)
            hook.driver->start(argv);
        else if (!(hook.line.flags & LINE_COPIES))
            hook.heed = heed_of(name, argv);
        lineage_start(argv);
        catch_self(argv, env);
        demand_start(argv);
        twin_hide(argv);
    }
    errno = cause;
}
