#include "lang/cc/side.h"

#include "base/buf.h"
#include "base/path.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

struct naming {
    bool is_clang;
    const char *stem; /* of the output; NULL if side files are not named after it */
    const char *source_suffix;
    struct strvec *names;
};

/* Adds the name that a pattern of options.def gives: "%o.su" is obj/x.su for -o obj/x.o. */
static bool add_name(const struct naming *naming, const char *pattern, const char *value)
{
    struct buf name = {0};

    if (!pattern || (!naming->stem && strstr(pattern, "%o")))
        return false;
    if (naming->is_clang && strchr(pattern, '|'))
        pattern = strchr(pattern, '|') + 1;
    for (; *pattern && *pattern != '|'; pattern++) {
        if (*pattern != '%')
            buf_add_char(&name, *pattern);
        else if (*++pattern == 'v')
            buf_add_text(&name, value);
        else
            buf_add_text(&name, *pattern == 'o' ? naming->stem : naming->source_suffix);
    }
    if (name.length > 0 && !strvec_has(naming->names, name.data))
        strvec_add(naming->names, name.data);
    buf_free(&name);
    return true;
}

/* Returns the output less its suffix, to free. With -dumpdir, or in a compile that links at once,
 * the names differ from one release of a compiler to the next, and the result is NULL. */
static char *stem_of(const struct invocation *call, const struct argument *source)
{
    if (call->stage == STAGE_LINK)
        return NULL;
    for (size_t i = 1; i < call->words.count; i++)
        if (text_among(call->words.items[i], "-dumpdir -dumpbase --dumpdir --dumpbase"))
            return NULL;
    char *const output = invocation_output(call, source);
    char *const stem = path_with_suffix(output, "");
    free(output);
    return stem;
}

bool side_files(const struct compiler *compiler, const struct invocation *call,
                const struct argument *source, struct strvec *names)
{
    const char *const usual = call->stage == STAGE_ASSEMBLY ? NULL : call->family->compile_sides;

    if (!usual && !(call->classes & CLASS_BIT(OPTION_SIDE_OUTPUT)))
        return true;
    char *const stem = stem_of(call, source);
    const struct naming naming = {compiler->family->names_sides_as_clang, stem,
                                  path_suffix(source->value), names};
    char *const output = invocation_output(call, source);
    bool named = true;

    if (stem)
        family_add_names(usual, &call->words, output, names);
    free(output);
    for (size_t i = 0; i < call->argument_count; i++) {
        const struct argument *const option = &call->arguments[i];
        if (option->class == OPTION_SIDE_OUTPUT)
            named &= add_name(&naming, option->side_file, option->value);
        for (size_t c = 0; c < option->forwarded_count; c++) {
            const struct forwarded *const forwarded = &option->forwarded[c];
            if (forwarded->class == OPTION_SIDE_OUTPUT && forwarded->value)
                named &= add_name(&naming, forwarded->side_file, forwarded->value);
        }
    }
    free(stem);
    return named && names->count > 0; /* a listing with no name goes to stdout */
}
