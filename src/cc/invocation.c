#include "cc/invocation.h"

#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "cc/words.h"

#include <stdlib.h>

static enum stage stage_of(enum option_class class)
{
    switch (class) {
    case OPTION_TO_OBJECT:
        return STAGE_OBJECT;
    case OPTION_TO_ASSEMBLY:
        return STAGE_ASSEMBLY;
    case OPTION_TO_TEXT:
        return STAGE_TEXT;
    case OPTION_QUERY:
        return STAGE_QUERY;
    default:
        return STAGE_LINK;
    }
}

void invocation_parse(struct invocation *call, char *const *argv)
{
    const struct language *given = NULL;

    *call = (struct invocation){0};
    words_expand(&call->words, argv);
    for (size_t at = 1; at < call->words.count;) {
        const char *const word = call->words.items[at];
        struct argument *const argument = MEM_APPEND(call->arguments, call->argument_count);

        *argument = (struct argument){.at = at++, .count = 1, .value = word};
        if (word[0] != '-' || word[1] == '\0') {
            argument->is_input = true;
            argument->language = given ? given : language_of_file(word);
            argument->language_given = given != NULL;
            call->unit_count += invocation_is_unit(argument);
            continue;
        }
        const struct option_match match = option_classify(word);
        argument->class = match.class;
        argument->value = match.joined;
        if (match.takes_next && at < call->words.count) {
            argument->value = call->words.items[at++];
            argument->count++;
        }
        call->classes |= CLASS_BIT(match.class);
        if (stage_of(match.class) > call->stage)
            call->stage = stage_of(match.class);
        if (match.class == OPTION_OUTPUT)
            call->output = argument->value;
        if (match.class == OPTION_LANGUAGE)
            given = text_is(argument->value, "none") ? NULL : language_named(argument->value);
    }
}

void invocation_free(struct invocation *call)
{
    strvec_free(&call->words);
    free(call->arguments);
}

bool invocation_is_unit(const struct argument *argument)
{
    return argument->language && argument->language->preprocessed;
}

const char *invocation_declined(const struct invocation *call)
{
    size_t inputs = 0, translated = 0;

    if (call->stage >= STAGE_TEXT)
        return "it compiles nothing";
    if (call->output && text_is(call->output, "/dev/null"))
        return "its output is thrown away";
    for (size_t i = 0; i < call->argument_count; i++) {
        const struct argument *const input = &call->arguments[i];
        inputs += input->is_input || input->class == OPTION_LINK;
        if (!input->language)
            continue;
        translated++;
        if (text_among(input->value, "- /dev/null /dev/stdin") ||
            text_after(input->value, "/dev/fd/") || text_after(input->value, "/proc/self/fd/"))
            return "its source is not a file";
        if (input->language->kind == LANGUAGE_HEADER && call->unit_count == 0)
            return "it precompiles a header";
    }
    if (call->stage == STAGE_LINK ? inputs == 0 : translated == 0)
        return "it has no input";
    if (call->stage != STAGE_LINK && call->output && translated > 1)
        return "it names one output for several sources";
    return NULL;
}

char *invocation_output(const struct invocation *call, const struct argument *input)
{
    if (call->output)
        return mem_strdup(call->output);
    if (call->stage == STAGE_LINK)
        return mem_strdup("a.out");
    return path_with_suffix(path_base(input->value), call->stage == STAGE_OBJECT ? ".o" : ".s");
}

static void add_words(const struct invocation *call, const struct argument *argument,
                      struct strvec *argv)
{
    for (size_t i = 0; i < argument->count; i++)
        strvec_add(argv, call->words.items[argument->at + i]);
}

void invocation_for_source(const struct invocation *call, const struct argument *source,
                           struct strvec *argv)
{
    strvec_add(argv, call->words.items[0]);
    for (size_t i = 0; i < call->argument_count; i++) {
        const struct argument *const argument = &call->arguments[i];
        const bool for_linker = argument->class == OPTION_LINK && call->stage == STAGE_LINK;
        if (argument->is_input ? argument == source : !for_linker)
            add_words(call, argument, argv);
    }
}

/* Sorts the pieces of a -Wp, list into the dependency options and the rest. cpp's own -MD takes
 * the file's name, unlike the driver's. */
static void sort_passed_on(const char *list, struct strvec *depend, struct strvec *rest)
{
    struct strvec pieces = {0};

    strvec_split(&pieces, list, ",");
    for (size_t i = 0; i < pieces.count; i++) {
        const char *const piece = pieces.items[i];
        strvec_add(text_after(piece, "-M") ? depend : rest, piece);
        if (text_among(piece, "-MD -MMD -MF -MT -MQ") && i + 1 < pieces.count)
            strvec_add(depend, pieces.items[++i]);
    }
    strvec_free(&pieces);
}

static void add_passed_on(const struct argument *argument, bool dependencies, struct strvec *argv)
{
    struct strvec depend = {0}, rest = {0};

    strvec_add(&depend, "-Wp");
    strvec_add(&rest, "-Wp");
    sort_passed_on(argument->value, &depend, &rest);
    if ((dependencies ? depend.count : rest.count) > 1)
        strvec_adopt(argv, strvec_join(dependencies ? &depend : &rest, ","));
    strvec_free(&depend);
    strvec_free(&rest);
}

void invocation_add_options(const struct invocation *call, unsigned classes, struct strvec *argv)
{
    for (size_t i = 0; i < call->argument_count; i++) {
        const struct argument *const argument = &call->arguments[i];
        if (argument->is_input || !(classes & CLASS_BIT(argument->class)))
            continue;
        if (argument->class == OPTION_PASS_ON)
            add_passed_on(argument, false, argv);
        else
            add_words(call, argument, argv);
    }
}

char *invocation_depfile(const struct invocation *call, const struct argument *source)
{
    struct strvec depend = {0}, rest = {0};
    const char *name = NULL;
    char *result = NULL;

    for (size_t i = 0; i < call->argument_count; i++) {
        if (call->arguments[i].class == OPTION_DEPEND_FILE)
            name = call->arguments[i].value;
        if (call->arguments[i].class == OPTION_PASS_ON)
            sort_passed_on(call->arguments[i].value, &depend, &rest);
    }
    for (size_t i = 0; i + 1 < depend.count; i++)
        if (text_among(depend.items[i], "-MD -MMD -MF"))
            name = depend.items[i + 1];
    if (name)
        result = mem_strdup(name);
    else if (call->classes & CLASS_BIT(OPTION_DEPEND))
        result = path_with_suffix(call->output ? call->output : path_base(source->value), ".d");
    strvec_free(&depend);
    strvec_free(&rest);
    return result;
}

void invocation_add_depfile(const struct invocation *call, const struct argument *source,
                            struct strvec *argv)
{
    invocation_add_options(call,
                           CLASS_BIT(OPTION_DEPEND) | CLASS_BIT(OPTION_DEPEND_FILE) |
                               CLASS_BIT(OPTION_DEPEND_TARGET) | CLASS_BIT(OPTION_DEPEND_DETAIL),
                           argv);
    for (size_t i = 0; i < call->argument_count; i++)
        if (call->arguments[i].class == OPTION_PASS_ON)
            add_passed_on(&call->arguments[i], true, argv);
    if (!(call->classes & CLASS_BIT(OPTION_DEPEND)))
        return;
    /* The driver would derive both of these from -o, which -E does not get. */
    if (!(call->classes & CLASS_BIT(OPTION_DEPEND_FILE))) {
        strvec_add(argv, "-MF");
        strvec_adopt(argv, invocation_depfile(call, source));
    }
    if (!(call->classes & CLASS_BIT(OPTION_DEPEND_TARGET)) && call->output) {
        strvec_add(argv, "-MQ");
        strvec_add(argv, call->output);
    }
}
