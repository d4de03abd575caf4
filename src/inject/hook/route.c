#include "inject/hook/route.h"

#include "base/path.h"
#include "base/text.h"
#include "inject/hook/demand.h"
#include "inject/hook/lineage.h"
#include "inject/hook/notice.h"
#include "inject/hook/twin.h"
#include "inject/wire/look.h"
#include "inject/wire/rawfile.h"
#include "inject/wire/tool.h"
#include "inject/wire/trail.h"
#include "lang/cc/language.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void find_program(const char *file, bool search, char *program)
{
    const char *const chosen = getenv("PATH");
    const char *rest = chosen ? chosen : "/bin:/usr/bin";
    struct stat status;

    for (bool more = search && !strchr(file, '/'); more;) {
        const int length = (int)strcspn(rest, ":");
        snprintf(program, PATH_MAX, "%.*s%s/%s", length, rest, length > 0 ? "" : ".", file);
        if (rawfile_stat(AT_FDCWD, program, &status, 0) == 0 && S_ISREG(status.st_mode) &&
            (status.st_mode & 0111))
            return;
        if (*program != '/' || session_holds(hook.session, program))
            notice(LOOK_TESTED, AT_FDCWD, program);
        more = rest[length] == ':';
        rest += length + 1;
    }
    snprintf(program, PATH_MAX, "%s", file);
}

/* Returns the text of a command such as sh -ec TEXT, or NULL. */
static const char *shell_text(char *const *argv)
{
    size_t count = 0;

    while (argv[count])
        count++;
    if (count < 3 || !trail_is_shell(argv[0]))
        return NULL;
    return argv[count - 2][0] == '-' && text_ends(argv[count - 2], "c") ? argv[count - 1] : NULL;
}

static void begin_line(struct route *route, const char *text, char *const *env, bool is_captured)
{
    const char *const target = hook.driver->target(text, env);

    route->line = (struct line){
        .id = session_new_id(hook.session),
        .flags = hook.line.flags | (is_captured ? LINE_SHELL | LINE_HEARD : 0U) |
                 (hook.in_make && hook.output != hook.line.output ? LINE_HEARD : 0U),
        .target = "",
    };
    if (is_captured || !target || !*target)
        return;
    if (!hook_locate(AT_FDCWD, target, false, route->target)) /* its folder is not made yet */
        snprintf(route->target, PATH_MAX, "%s", target);
    route->line.target = route->target;
}

/* Notes a program that is given a source, to see later whether it was a compiler. */
static void note_stranger(const struct route *route, char *const *argv)
{
    const char *source = NULL, *output = NULL;
    char located_source[PATH_MAX], located_output[PATH_MAX];
    bool has_options = false;
    struct stat status;

    for (size_t i = 1; argv[i]; i++) {
        has_options |=
            text_is(argv[i], "-c") || text_after(argv[i], "-D") || text_after(argv[i], "-I");
        if (text_after(argv[i], "-o") && (argv[i][2] || argv[i + 1]))
            output = argv[i][2] ? argv[i] + 2 : argv[++i];
        else if (language_is_source(argv[i]) && rawfile_stat(AT_FDCWD, argv[i], &status, 0) == 0)
            source = argv[i];
    }
    if (!source || !hook_locate(AT_FDCWD, source, false, located_source))
        return;
    /* The hook does not see what a static program writes. */
    const bool names_output = output && hook_locate(AT_FDCWD, output, false, located_output);
    journal_note(hook.session, has_options ? ENTRY_STRANGER : ENTRY_GIVEN, route->line.id,
                 path_base(route->program), located_source,
                 names_output ? located_output : route->line.target);
    if (!hook.driver && hook_locate(AT_FDCWD, "/proc/self/fd/1", true, located_output))
        journal_note(hook.session, ENTRY_PRINTED, route->line.id, located_output, NULL, NULL);
}

static void note_unseen(const struct route *route, const char *path)
{
    static const char letters[] = {LOOK_COMPARED, LOOK_UNSEEN, '\0'};
    char located[PATH_MAX];
    struct stat status;

    if (rawfile_stat(AT_FDCWD, path, &status, 0) != 0 || !S_ISREG(status.st_mode) ||
        !hook_locate(AT_FDCWD, path, true, located))
        return;
    twin_spare(&status);
    journal_note(hook.session, ENTRY_LOOKED, route->line.id, letters, located, NULL);
    if (session_wrote(hook.session, &status) && !rawfile_placeholder(AT_FDCWD, path, &status))
        journal_note(hook.session, ENTRY_READ, route->line.id, located, NULL, NULL);
}

/* A wrapper script is let through, so that the compiler is caught with its final flags. */
static bool is_for_shim(const struct route *route, enum file_kind kind)
{
    const struct tool tool = tool_identify(hook.session, route->program);

    if (tool.named &&
        (*tool.named->profile || (kind != FILE_MISSING && tool.kind == TOOL_COMPILER)))
        return true;
    return tool.kind != TOOL_NONE && kind != FILE_MISSING && kind != FILE_SCRIPT &&
           kind != FILE_TEXT;
}

static void note_run(const struct route *route)
{
    char located[PATH_MAX];
    struct stat status;

    if (rawfile_stat(AT_FDCWD, route->program, &status, 0) == 0 &&
        session_wrote(hook.session, &status) &&
        hook_locate(AT_FDCWD, route->program, true, located))
        journal_note(hook.session, ENTRY_READ, route->line.id, located, NULL, NULL);
}

void route_choose(struct route *route, const struct route_request *request)
{
    char *const *const argv = request->argv;
    const char *const text = shell_text(argv);
    const bool is_active = !(hook.line.flags & LINE_PASSIVE);

    find_program(request->file, request->search, route->program);
    const enum file_kind kind = rawfile_kind(AT_FDCWD, route->program);
    route->line = hook.line;
    if (hook.driver && request->is_new)
        begin_line(route, text, request->env, request->is_captured);
    route->to_shim = kind == FILE_PLACEHOLDER || (is_active && is_for_shim(route, kind));
    route->preloads = !route->to_shim && kind != FILE_FOREIGN;
    if (is_active && request->is_new)
        lineage_add(&route->line, argv);
    if (is_active && !route->to_shim && (kind == FILE_STATIC || kind == FILE_FOREIGN))
        lineage_lose(&route->line, path_base(route->program));
    if (is_active)
        note_run(route);
    if (route->to_shim || kind == FILE_MISSING)
        return;
    if (is_active && heed_of(path_base(route->program), argv) == HEED_ALL)
        note_stranger(route, argv);
    if (kind != FILE_STATIC && kind != FILE_FOREIGN)
        return;
    note_unseen(route, route->program);
    for (size_t i = 1; argv[i]; i++) /* what it reads cannot be seen, but is likely to be named */
        note_unseen(route, demand_path(argv[i]));
    demand_arguments(argv, &route->line, "");
}
