#include "inject/wire/tool.h"

#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

static const struct {
    enum tool_kind kind;
    bool prefixed; /* it may follow a prefix such as arm-none-eabi- or llvm- */
    const char *names;
} tools[] = {
    {TOOL_COMPILER, true, "gcc cc g++ c++ clang clang++ xgcc xg++ sdcc"},
    {TOOL_LAUNCHER, false, "ccache sccache distcc icecc buildcache"},
    {TOOL_COPY, false, "cp install"},
    {TOOL_STAMP, false, "git date hostname whoami"},
    {TOOL_EDITOR, false, "objtool recordmcount"},
    {TOOL_ASSEMBLER, true, "as"},
    {TOOL_LINKER, true, "ld ld.bfd ld.gold ld.lld"},
    {TOOL_POSITIONAL_ASSEMBLER, true, "sdas sdasgb sdaspdk sdasrab sdasstm sdastlcs sdasz"},
    {TOOL_POSITIONAL_LINKER, true, "sdld sdldgb sdldpdk sdldstm sdldz"},
    {TOOL_CONVERTER, true, "packihx makebin"},
    {TOOL_ARCHIVER, true, "ar sdar"},
    {TOOL_STRIP, true, "strip ranlib sdranlib"},
    {TOOL_OBJCOPY, true, "objcopy sdobjcopy"},
    {TOOL_INSPECTOR, true, "nm objdump readelf size sdnm"},
    {TOOL_PREPROCESSOR, true, "cpp sdcpp"},
};

static enum tool_kind kind_of(const char *base)
{
    char name[NAME_MAX + 1];
    size_t length = strnlen(base, NAME_MAX);

    if (text_is(base, "cc1")) /* GCC's own part, and no version of cc */
        return TOOL_NONE;
    if (length == strlen(base) && (text_ends(base, "-posix") || text_ends(base, "-win32")))
        length -= strlen("-posix");
    while (length > 0 && strchr("0123456789.-", base[length - 1]))
        length--;
    *(char *)mempcpy(name, base, length) = '\0';
    const char *const dash = strrchr(name, '-');
    for (size_t i = 0; i < COUNT_OF(tools); i++)
        if (text_among(dash && tools[i].prefixed ? dash + 1 : name, tools[i].names))
            return tools[i].kind;
    return TOOL_NONE;
}

/* Tells whether base is to the pattern as lanai-strip is to lanai-gcc. */
static bool comes_with(const char *pattern, const char *base)
{
    char family[SESSION_PATTERN + 2];
    const char *const name = path_base(pattern), *const ending = strstr(name, "-gcc");
    const char *const dash = ending ? ending : strrchr(name, '-');

    if (!dash || isdigit((unsigned char)dash[1]) || text_after(name, "*-"))
        return false;
    snprintf(family, sizeof family, "%.*s-*", (int)(dash - name), name);
    return fnmatch(family, base, 0) == 0;
}

struct tool tool_identify(const struct session *session, const char *path)
{
    const char *const base = path_base(path);
    const enum tool_kind kind = kind_of(base);

    for (size_t i = 0; i < session->compiler_count; i++) {
        const struct named_compiler *const named = &session->compilers[i];
        const bool fits =
            fnmatch(named->pattern, strchr(named->pattern, '/') ? path : base, 0) == 0;
        if (kind >= TOOL_ASSEMBLER ? fits || comes_with(named->pattern, base) : fits)
            return (struct tool){kind >= TOOL_ASSEMBLER ? kind : TOOL_COMPILER, named};
    }
    return (struct tool){kind, NULL};
}

bool tool_has_profile(const struct session *session, const char *path)
{
    /* A wide pattern must not make lanai.h seem to exist. */
    const char *const suffix = path_suffix(path);
    if (*suffix && isalpha((unsigned char)suffix[1]) && !text_is(suffix, ".exe"))
        return false;
    const struct tool tool = tool_identify(session, path);
    return tool.named && *tool.named->profile;
}
