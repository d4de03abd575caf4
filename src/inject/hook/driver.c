#include "inject/hook/driver.h"

#include "base/env.h"
#include "base/path.h"
#include "base/text.h"
#include "inject/hook/hook.h"
#include "inject/hook/ninja.h"
#include "inject/wire/rawfile.h"

#include <alloca.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* GNU make exports this, whatever its file is called. */
extern char *gmk_expand(const char *text) __attribute__((weak));

/* A make may start itself again until a file is there, which we may have hidden. */
static void stop_if_endless(const char *counter)
{
    enum { MOST_STARTS = 100 };
    const char *const count = getenv(counter);

    if (count && labs(strtol(count, NULL, 10)) >= MOST_STARTS) {
        fprintf(stderr, "make: *** make has started itself %d times over, so gmpp stops it.\n",
                MOST_STARTS);
        _exit(2);
    }
}

/* The fragment is named here, before make's main, so that no recipe can lose it on the way. */
static void start_make(char **argv)
{
    const char *const old = getenv("MAKEFILES");
    const char *const own = old ? old : "";
    const size_t size = strlen(own) + SESSION_PATH + 2;
    char *const value = alloca(size);

    (void)argv;
    stop_if_endless("MAKE_RESTARTS");
    stop_if_endless("MAKELEVEL");
    hook.in_make = true;
    hook.output = line_inode(STDOUT_FILENO);
    snprintf(value, size, "%s%s%s", hook.session->fragment, *own ? " " : "", own);
    if (!strstr(own, hook.session->fragment))
        setenv("MAKEFILES", value, 1);
}

static const char *target_of_make(const char *text, char *const *env)
{
    (void)text;
    return env_get(env, TARGET_VARIABLE);
}

static const char *target_of_ninja(const char *text, char *const *env)
{
    (void)env;
    return text ? ninja_output(text) : NULL;
}

const struct driver *driver_recognise(char **argv)
{
    static const struct driver make = {target_of_make, start_make};
    static const struct driver ninja = {target_of_ninja, ninja_start};
    const char *const name = program_invocation_short_name;

    (void)argv;
    if (gmk_expand || text_among(name, "make gmake gnumake"))
        return &make;
    return text_among(name, "ninja ninja-build samu") ? &ninja : NULL;
}

void driver_forget(int folder, const char *path)
{
    const char *const name = path_base(path);
    char located[PATH_MAX];
    struct stat status;

    if ((text_is(name, ".ninja_log") ||
         (text_after(name, ".sconsign") && text_ends(name, ".dblite"))) &&
        rawfile_stat(folder, path, &status, 0) == 0 && !session_wrote(hook.session, &status) &&
        hook_locate(folder, path, false, located) && session_discards(hook.session, located))
        unlink(located);
}
