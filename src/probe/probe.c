/* A probe's status decides later flags, and -E would pass where the compiler fails. So a call is
 * certain only if nobody is listening for its failure. Any other is compiled for real, and
 * judge/units.c decides afterwards whether it was a unit. */
#include "probe/probe.h"

#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "shim/capture.h"

#include <fnmatch.h>
#include <string.h>
#include <unistd.h>

/* Where autoconf and CMake put their probes. */
static const char *const probe_paths[] = {
    "*/conftest*",
    "*/CMakeFiles/CMakeScratch/*",
    "*/CMakeFiles/CMakeTmp/*",
    "*/CMakeFiles/*/CompilerId*",
};

bool probe_is_named(const struct shim *shim, const struct invocation *call)
{
    for (size_t i = 0; i < call->argument_count; i++) {
        const struct argument *const argument = &call->arguments[i];
        struct stat status;
        if (!argument->language && argument->class != OPTION_OUTPUT)
            continue;
        if (stat(argument->value, &status) == 0 && !session_wrote(shim->session, &status))
            continue;
        const char *const path = path_locate(argument->value);
        for (size_t p = 0; p < COUNT_OF(probe_paths); p++)
            if (fnmatch(probe_paths[p], path, 0) == 0 &&
                (p > 0 || text_after(path_base(path), "conftest")))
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

/* libtool, kbuild and others compile to a name like the target's, and rename that. */
static bool is_own(const char *target, const char *output)
{
    if (!*target)
        return false;
    if (text_is(target, output) || (target[0] != '/' && text_ends(output, target)))
        return true;
    if (language_is_object(target))
        return strstr(path_base(output), path_with_suffix(path_base(target), "")) != NULL;
    return !is_text(target) && text_after(output, target) &&
           text_among(output + strlen(target), ".tmp .new .t -t ~");
}

unsigned probe_evidence(const struct shim *shim, const struct invocation *call, const char *output)
{
    const struct line *const line = &shim->line;
    const bool is_shell = line->flags & LINE_SHELL, own = !is_shell && is_own(line->target, output);
    /* libtool hides the messages of its second compile. */
    const bool quiet =
        line_inode(STDERR_FILENO) != line->errors && !(own && text_ends(line->target, ".lo"));
    const bool tested = line->flags & (LINE_TESTS | LINE_FORGIVES | LINE_SCRIPT);
    const bool for_text = is_text(line->target);
    const bool certain = !is_shell && !quiet && !(line->flags & LINE_FORGIVES) &&
                         (own || call->unit_count > 1 || (!tested && !for_text));

    return (certain ? EVIDENCE_CERTAIN : 0U) | (own ? EVIDENCE_OWN : 0U) |
           (is_shell ? EVIDENCE_SHELL : 0U) | (quiet ? EVIDENCE_QUIET : 0U) |
           (tested ? EVIDENCE_TESTED : 0U) | (for_text ? EVIDENCE_FOR_TEXT : 0U);
}
