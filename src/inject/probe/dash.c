#include "inject/probe/dash.h"

#include "base/buf.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/strvec.h"
#include "base/text.h"
#include "inject/probe/word.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

static const char *const tool_words[] = {"*cc", "*cxx",      "*++",   "clang*",
                                         "ld",  "compile.*", "link.*"};

/* make takes these out of a simple command, and leaves them in one for the shell. */
static const char unsure[] = "'\"\\\t\n";

/* Returns a text as a pattern of probe/word.h, to free. With expands, it is a makefile's. */
static char *pattern_of(const char *text, size_t length, bool expands)
{
    struct buf pattern = {0};

    buf_add_text(&pattern, "");
    for (const char *at = text, *const end = text + length; at < end; at++) {
        if (!expands || *at != '$' || *++at == '$') {
            buf_add(&pattern, at, !strchr(unsure, *at));
            continue;
        }
        for (int open = *at == '(' || *at == '{'; open > 0 && ++at < end;)
            open += (*at == '(' || *at == '{') - (*at == ')' || *at == '}');
        buf_add_text(&pattern, WORD_GAP WORD_GAP_END);
    }
    return buf_take(&pattern);
}

/* `-$(RM) $@` could expand to anything, so a line counts only if it names a tool. */
static bool names_tool(const char *recipe)
{
    struct strvec words = {0};
    bool names = false;

    strvec_split(&words, recipe, " \t\n$(){};&|/");
    for (size_t i = 0; i < words.count; i++)
        for (size_t t = 0; t < COUNT_OF(tool_words); t++)
            names |= fnmatch(tool_words[t], words.items[i], FNM_CASEFOLD) == 0;
    strvec_free(&words);
    return names;
}

static bool may_be_for(const char *rule, const char *target)
{
    char *const pattern = pattern_of(rule, strcspn(rule, "\n"), true);
    struct strvec names = {0};
    bool may = false;

    pattern[strcspn(pattern, ":")] = '\0';
    strvec_split(&names, pattern, " ");
    for (size_t i = 0; i < names.count; i++) {
        const char *const name = path_base(names.items[i]), *const stem = strchr(name, '%');
        char *const filled =
            stem ? mem_format("%.*s" WORD_GAP WORD_GAP_END "%s", (int)(stem - name), name, stem + 1)
                 : mem_strdup(name);
        /* .c.o is a rule for any object. */
        may |= word_may_be(filled, path_base(target)) ||
               (*name == '.' && text_is(path_suffix(name), path_suffix(target)));
        free(filled);
    }
    strvec_free(&names);
    free(pattern);
    return may;
}

static bool may_forgive(const char *recipe, const char *command)
{
    const size_t prefix = strspn(recipe, "@+- \t");

    if (!memchr(recipe, '-', prefix) || !names_tool(recipe + prefix))
        return false;
    char *const pattern = pattern_of(recipe + prefix, strlen(recipe + prefix), true);
    char *const text = pattern_of(command, strlen(command), false);
    const bool may = word_may_be(pattern, text);
    free(pattern);
    free(text);
    return may;
}

/* Returns the end of a line, with those that continue it. */
static const char *end_of(const char *line)
{
    const char *end = strchrnul(line, '\n');

    while (*end && end > line && end[-1] == '\\')
        end = strchrnul(end + 1, '\n');
    return end;
}

bool dash_may_forgive(const char *makefile, const char *target, const char *command)
{
    const char *rule = "";
    bool may = false;

    for (const char *line = makefile, *end; *line && !may; line = end + (*end != '\0')) {
        end = end_of(line);
        char *const text = mem_strndup(line, (size_t)(end - line));
        const char *const colon = *text == '\t' || *text == '#' ? NULL : strchr(text, ':');
        if (colon || text_after(text, "define"))
            rule = colon ? line : "%:"; /* a variable's lines may serve any rule */
        const char *const recipe = *text == '\t' ? text : colon ? strchr(colon, ';') : NULL;
        may = recipe && may_forgive(recipe + 1, command) && may_be_for(rule, target);
        free(text);
    }
    return may;
}
