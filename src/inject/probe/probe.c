#include "inject/probe/probe.h"

#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <string.h>
#include <unistd.h>

/* Each reason to do a compile for real. The first that holds is the one that is given. */
static const struct reason {
    enum sign sign;
    unsigned unless; /* any of these signs outweighs it */
    bool is_doubt;   /* the compile may be a probe */
    const char *text;
} reasons[] = {
    {SIGN_ASKED, 0, false, "this run compiles everything"},
    {SIGN_SHELL, 0, true, "it runs under $(shell)"},
    {SIGN_TESTED, 0, true, "the build goes on another way if it fails"},
    {SIGN_SCRIPT_TESTS, 0, true, "a script goes on another way if it fails"},
    {SIGN_HIDDEN, 0, true, "its messages are thrown away or kept for reading"},
    {SIGN_LOGGED, SIGN_OWN, true,
     "its messages go to a pipe or a log, and it is not its rule's target"},
    {SIGN_UNSEEN, SIGN_OWN | SIGN_MANY, true,
     "a program that gmpp cannot follow may test its status"},
    {SIGN_FOR_TEXT, SIGN_OWN | SIGN_MANY, true, "its rule makes a header, a source or a makefile"},
    {SIGN_SIDE_FILE, 0, false, "it writes side files that placeholders cannot stand for"},
    {SIGN_OTHER_CODE, 0, false, "its command also compiles what is no unit"},
    {SIGN_OUTSIDE, 0, false, "its output is outside the sandbox"},
};

/* Where CMake and Meson put their probes. Autoconf calls its own conftest. */
static const char *const probe_paths[] = {
    "*/CMakeFiles/CMakeScratch/*",
    "*/CMakeFiles/CMakeTmp/*",
    "*/CMakeFiles/*/CompilerId*",
    "*/meson-private/*",
};

bool probe_is_named(const struct session *session, const struct invocation *call)
{
    for (size_t i = 0; i < call->argument_count; i++) {
        const struct argument *const argument = &call->arguments[i];
        struct stat status;
        if (!argument->language && argument->class != OPTION_OUTPUT)
            continue;
        if (stat(argument->value, &status) == 0 && !session_wrote(session, &status))
            continue;
        const char *const path = path_locate(argument->value);
        if (text_after(path_base(path), "conftest"))
            return true;
        for (size_t p = 0; p < COUNT_OF(probe_paths); p++)
            if (fnmatch(probe_paths[p], path, 0) == 0)
                return true;
    }
    return false;
}

static bool is_text(const char *target)
{
    const struct language *const language = language_of_file(target);
    const char *const name = path_base(target);

    return (language && (language->kind == LANGUAGE_HEADER || language->preprocessed)) ||
           text_among(path_suffix(name), ".mk .mak .make .inc .conf .config .cfg .def .flags") ||
           text_after(name, "config") || text_after(name, ".config") ||
           text_after(name, "Makefile");
}

/* For the object a.o or a.lo, builds compile to a.tmp, .libs/a.o or .tmp_a.o, and rename that. */
static bool has_stem(const char *name, const char *target)
{
    const char *const base = path_base(target), *const bare = text_after(name, ".tmp_");
    const size_t length = (size_t)(path_suffix(base) - base) + 1; /* with the dot */

    return strncmp(bare ? bare : name, base, length) == 0;
}

bool probe_is_own(const char *target, const char *output)
{
    const size_t length = strlen(target);

    if (length == 0)
        return false;
    if (language_is_object(target))
        return has_stem(path_base(output), target);
    /* A target is relative if its folder was not made yet. */
    if (*target != '/' && text_ends(output, target) && strlen(output) > length)
        return output[strlen(output) - length - 1] == '/';
    const char *const rest = text_after(output, target);
    return rest && (!*rest || (!is_text(target) && text_among(rest, ".tmp .new .t -t ~")));
}

static unsigned message_signs(const struct line *line, enum shell_output output)
{
    struct stat status;

    if (fstat(STDERR_FILENO, &status) != 0)
        return SIGN_HIDDEN;
    if (status.st_ino == line->errors || status.st_ino == line->output)
        return 0;
    const bool is_log = S_ISFIFO(status.st_mode)
                            ? output == SHELL_TO_CALLER
                            : S_ISREG(status.st_mode) && (fcntl(STDERR_FILENO, F_GETFL) & O_APPEND);
    return is_log ? SIGN_LOGGED : SIGN_HIDDEN;
}

unsigned probe_signs(const struct session *session, const struct line *line, const char *output)
{
    if (line->flags & LINE_SHELL)
        return SIGN_SHELL | message_signs(line, SHELL_TO_CALLER);
    const struct listeners listeners = listener_find(session, line, output);
    const bool own = probe_is_own(line->target, output);
    /* libtool hides the messages of its second compile. */
    const bool repeats = own && text_ends(line->target, ".lo");

    return (own ? SIGN_OWN : 0U) | (listeners.recipe ? SIGN_TESTED : 0U) |
           (listeners.afar ? SIGN_FORGIVEN : 0U) | (listeners.script ? SIGN_SCRIPT_TESTS : 0U) |
           (listeners.unknown ? SIGN_UNSEEN : 0U) |
           (repeats ? 0U : message_signs(line, listeners.output)) |
           (is_text(line->target) ? SIGN_FOR_TEXT : 0U);
}

static bool holds(const struct reason *reason, unsigned signs)
{
    return (signs & reason->sign) && !(signs & reason->unless);
}

unsigned probe_weigh(unsigned signs)
{
    for (size_t i = 0; i < COUNT_OF(reasons); i++)
        if (reasons[i].is_doubt && holds(&reasons[i], signs))
            return signs;
    return signs | SIGN_CERTAIN;
}

const char *probe_reason(unsigned signs)
{
    for (size_t i = 0; i < COUNT_OF(reasons); i++)
        if (holds(&reasons[i], signs))
            return reasons[i].text;
    return NULL;
}

/* BusyBox links its program in a script, which then tries leaving out each library. To do that
 * for real would compile everything. So the final link of a script is taken to succeed. */
enum link_way probe_link(unsigned signs, size_t placeholders)
{
    const bool is_final = (signs & SIGN_OWN) && (signs & (SIGN_SCRIPT_TESTS | SIGN_UNSEEN));

    if (signs & SIGN_CERTAIN)
        return LINK_DEFERRED;
    if (placeholders == 1 || (signs & (SIGN_SHELL | SIGN_TESTED)))
        return LINK_REAL;
    return !is_final && (signs & (SIGN_SCRIPT_TESTS | SIGN_HIDDEN)) ? LINK_REAL : LINK_GUESSED;
}

bool probe_may_be_script(unsigned signs)
{
    return (signs & SIGN_OWN) ||
           !(signs & (SIGN_SHELL | SIGN_TESTED | SIGN_SCRIPT_TESTS | SIGN_HIDDEN));
}

/* A probe's output is thrown away unused, and its source usually is too. */
bool probe_was_unit(unsigned signs, struct sequel sequel)
{
    const bool is_open = !(signs & (SIGN_SHELL | SIGN_HIDDEN | SIGN_LOGGED));
    const bool is_tested = signs & (SIGN_TESTED | SIGN_SCRIPT_TESTS | SIGN_UNSEEN);

    if ((signs & SIGN_CERTAIN) || sequel.wanted)
        return true;
    if (sequel.compiled && (signs & SIGN_OWN) && (sequel.source_lasts || is_open))
        return true;
    if (sequel.used && sequel.source_lasts && !is_tested && !(signs & SIGN_SHELL))
        return true;
    if (sequel.used && is_open && (sequel.source_lasts || !is_tested))
        return true;
    return sequel.lasts && sequel.source_lasts &&
           (sequel.used || !(signs & (SIGN_SHELL | SIGN_FOR_TEXT)));
}
