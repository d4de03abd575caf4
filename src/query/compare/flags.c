#include "query/compare/flags.h"

#include "base/mem.h"
#include "base/text.h"
#include "lang/cc/option.h"
#include "query/compare/fingerprint.h"

#include <stdlib.h>
#include <string.h>

/* Returns the compiler and each option, with its values as one item. */
static struct strvec options_of(const struct unit *unit, unsigned ignored)
{
    const unsigned left_out = CLASS_BIT(OPTION_OUTPUT) | CLASSES_DEPEND | ignored;
    const struct strvec *const words = &unit->arguments;
    const char *const source = unit->preprocess.items[unit->preprocess.count - 1];
    struct strvec options = {0};

    for (size_t i = 0; i < words->count; i++) {
        const char *const word = words->items[i];
        const struct option_match match =
            *word == '-' ? option_classify(READER_DRIVER, word) : (struct option_match){0};
        const bool is_wanted = !(left_out & CLASS_BIT(match.class)) && !text_is(word, source) &&
                               !text_after(word, "-Wp,-M"); /* kbuild names its depfile so */
        struct buf option = {0};
        fingerprint_relocate(&option, word, strlen(word), unit->config);
        for (size_t n = 0; n < match.following && i + 1 < words->count; n++) {
            const char *const value = words->items[++i];
            buf_add_char(&option, ' ');
            fingerprint_relocate(&option, value, strlen(value), unit->config);
        }
        if (is_wanted)
            strvec_add(&options, option.data);
        buf_free(&option);
    }
    return options;
}

/* Returns the options of some that others lacks, as one text to free. */
static char *beyond(const struct strvec *some, const struct strvec *others)
{
    struct buf text = {0};

    for (size_t i = 0; i < some->count; i++)
        if (!strvec_has(others, some->items[i]))
            buf_format(&text, "%s%s", text.length > 0 ? " " : "", some->items[i]);
    return buf_take(&text);
}

static bool same_lists(const struct strvec *a, const struct strvec *b)
{
    for (size_t i = 0; i < a->count && a->count == b->count; i++)
        if (!text_is(a->items[i], b->items[i]))
            return false;
    return a->count == b->count;
}

char *flags_list_difference(const struct strvec *before, const struct strvec *after)
{
    char *const gone = beyond(before, after), *const come = beyond(after, before);
    char *const text = *gone && *come              ? mem_format("%s became %s", gone, come)
                       : *gone                     ? mem_format("removed %s", gone)
                       : *come                     ? mem_format("added %s", come)
                       : same_lists(before, after) ? NULL
                                                   : mem_strdup("reordered or repeated");
    free(gone);
    free(come);
    return text;
}

/* PATH may lead one name to another compiler. */
static char *difference_less(const struct unit *first, const struct unit *second, unsigned ignored)
{
    char *text = NULL;

    if (!same_lists(&first->arguments, &second->arguments)) {
        struct strvec before = options_of(first, ignored), after = options_of(second, ignored);
        text = flags_list_difference(&before, &after);
        strvec_free(&before);
        strvec_free(&after);
    }
    if (!text && !text_is(config_short_path(first->config, first->compiler),
                          config_short_path(second->config, second->compiler)))
        text = mem_format("%s became %s", first->compiler, second->compiler);
    return text;
}

char *flags_difference(const struct unit *first, const struct unit *second)
{
    return difference_less(first, second, 0);
}

bool flags_change_code(const struct unit *first, const struct unit *second)
{
    char *const text = difference_less(first, second, CLASS_BIT(OPTION_PREPROCESS));

    free(text);
    return text != NULL;
}
