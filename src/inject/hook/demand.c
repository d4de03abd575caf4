#include "inject/hook/demand.h"

#include "base/text.h"
#include "inject/hook/hook.h"
#include "inject/wire/rawfile.h"
#include "inject/wire/tool.h"
#include "lang/cc/language.h"

#include <alloca.h>
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/wait.h>

static char *const *unopened; /* this process's arguments, until it first opens a placeholder */

static void ask_shim(char *const *words, const struct line *line)
{
    char setting[LINE_BYTES];
    char *const env[] = {hook.session_setting, setting, NULL};
    pid_t pid;

    line_format(line, setting);
    if (HOOK_NEXT(posix_spawn)(&pid, words[0], NULL, NULL, words, env) != 0)
        journal_note(hook.session, ENTRY_STUCK, line->id, "cannot start the shim", NULL, NULL);
    else /* a shell may reap the child first, which is as good */
        while (waitpid(pid, NULL, 0) < 0 && errno == EINTR)
            continue;
}

const char *demand_path(const char *word)
{
    const char *const equals = strchr(word, '=');

    return equals ? equals + 1 : word;
}

/* Starts the shim with those words, which end in NULL, and the placeholders among argv. Without
 * one, and with no word, does nothing. */
static void demand(const char *const *first, char *const *argv, const struct line *line,
                   const char *spared)
{
    char located[PATH_MAX];
    size_t count = 0, used = 1;

    while (argv[count])
        count++;
    const char **const words = alloca((count + 4) * sizeof *words);
    words[0] = hook.session->shim;
    while (*first)
        words[used++] = *first++;
    for (size_t i = 1; i < count; i++) {
        const char *const path = demand_path(argv[i]);
        if (rawfile_placeholder(AT_FDCWD, path, NULL) &&
            hook_locate(AT_FDCWD, path, true, located) && !text_is(located, spared))
            words[used++] = path;
    }
    words[used] = NULL;
    if (used > 1)
        ask_shim((char *const *)words, line);
}

void demand_arguments(char *const *argv, const struct line *line, const char *spared)
{
    demand((const char *const[]){NULL}, argv, line, spared);
}

/* A wrapper hands its arguments on, as in `python3 wrap.py cc a.o b.o`. */
static bool runs_tool(char *const *argv)
{
    for (size_t i = 1; argv[i] && !language_is_object(argv[i]); i++)
        if (tool_identify(hook.session, argv[i]).kind != TOOL_NONE)
            return true;
    return false;
}

/* The rule's own target is spared, which kbuild's fixdep is told only to print it. A script is
 * taken to go through its interpreter's calls. */
void demand_start(char *const *argv)
{
    const char *const program =
        (const char *)getauxval(AT_EXECFN); // NOLINT(performance-no-int-to-ptr)
    size_t at = 1;

    unopened = hook.driver ? NULL : argv;
    if (hook.heed != HEED_ALL || heed_only_measures(program_invocation_short_name))
        return;
    while (argv[at] && !rawfile_placeholder(AT_FDCWD, demand_path(argv[at]), NULL))
        at++;
    if (argv[at] && program && rawfile_kind(AT_FDCWD, program) != FILE_SCRIPT && !runs_tool(argv))
        demand_arguments(argv, &hook.line, hook.line.target);
}

void demand_file(const char *path)
{
    char *const *const argv = unopened ? unopened : (char *const[]){NULL};

    unopened = NULL;
    demand((const char *const[]){path, "", NULL}, argv, &hook.line, path);
}
