#include "lang/cc/invocation.h"

#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "lang/cc/forwarded.h"
#include "lang/cc/words.h"

#include <stdlib.h>
#include <string.h>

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

/* A newer compiler's `-fnew value` looks like an option and a file for the linker. Keeping the two
 * together is right either way, since a driver that does not link ignores such a file. */
static bool looks_like_value(const struct argument *input)
{
    return !input->language && !language_is_object(input->value) &&
           !text_ends(input->value, ".a") && !strstr(input->value, ".so");
}

/* Returns whether the option is unknown, and could take the next word. */
static bool parse_option(struct invocation *call, struct argument *option)
{
    const char *const word = option->value;
    const struct option_match match = option_classify(call->family->reader, word);

    option->class = match.class;
    option->value = match.joined;
    option->side_file = match.side_file;
    while (option->count <= match.following && option->at + option->count < call->words.count)
        option->value = call->words.items[option->at + option->count++];
    call->classes |= CLASS_BIT(match.class);
    if (stage_of(match.class) > call->stage)
        call->stage = stage_of(match.class);
    if (match.class == OPTION_OUTPUT)
        call->output = option->value;
    return !match.is_listed && !strchr(word, '=');
}

void invocation_parse(struct invocation *call, char *const *argv)
{
    const struct language *given = NULL;
    bool after_unknown = false;

    *call = (struct invocation){.family = family_named(argv && *argv ? *argv : "")};
    words_expand(&call->words, argv, &call->response_files);
    for (size_t at = 1; at < call->words.count;) {
        const char *const word = call->words.items[at];
        struct argument *const argument = MEM_APPEND(call->arguments, call->argument_count);

        *argument = (struct argument){.at = at, .count = 1, .value = word};
        if (word[0] != '-' || word[1] == '\0' || (call->classes & CLASS_BIT(OPTION_END))) {
            argument->is_input = true;
            argument->language = given ? given : language_of_file(word);
            argument->language_given = given != NULL;
            argument->may_be_value = after_unknown && looks_like_value(argument);
            call->unit_count += invocation_is_unit(argument);
        }
        after_unknown = !argument->is_input && parse_option(call, argument);
        if (argument->class == OPTION_LANGUAGE)
            given = text_is(argument->value, "none") ? NULL : language_named(argument->value);
        at += argument->count;
    }
    forwarded_parse(call);
}

void invocation_free(struct invocation *call)
{
    for (size_t i = 0; i < call->argument_count; i++) {
        for (size_t c = 0; c < call->arguments[i].forwarded_count; c++)
            free(call->arguments[i].forwarded[c].word);
        free(call->arguments[i].forwarded);
    }
    strvec_free(&call->words);
    strvec_free(&call->response_files);
    free(call->arguments);
}

bool invocation_is_unit(const struct argument *argument)
{
    return argument->language && argument->language->preprocessed;
}

static bool names_folder(const struct invocation *call)
{
    return call->family->takes_folder && call->output && text_ends(call->output, "/");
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
    if (call->stage != STAGE_LINK && call->output && !names_folder(call) && translated > 1)
        return "it names one output for several sources";
    return NULL;
}

/* Returns the name that a program gets with no -o. A source comes before any object. */
static char *name_program(const struct invocation *call)
{
    const struct argument *first = NULL;
    struct strvec names = {0};

    for (size_t i = 0; i < call->argument_count; i++) {
        const struct argument *const input = &call->arguments[i];
        if (input->is_input && (!first || (input->language && !first->language)))
            first = input;
    }
    if (first)
        family_add_names(call->family->program_suffixes, &call->words, path_base(first->value),
                         &names);
    char *const name = mem_strdup(names.count > 0 ? *names.items : "a.out");
    strvec_free(&names);
    return name;
}

char *invocation_output(const struct invocation *call, const struct argument *input)
{
    const struct family *const family = call->family;

    if (call->output && !names_folder(call))
        return mem_strdup(call->output);
    char *const name = call->stage == STAGE_LINK ? name_program(call)
                                                 : path_with_suffix(path_base(input->value),
                                                                    call->stage == STAGE_OBJECT
                                                                        ? family->object_suffix
                                                                        : family->assembly_suffix);
    char *const output = mem_format("%s%s", call->output ? call->output : "", name);
    free(name);
    return output;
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
        if (argument->is_input ? argument == source || argument->may_be_value : !for_linker)
            add_words(call, argument, argv);
    }
}

void invocation_add_options(const struct invocation *call, unsigned classes, struct strvec *argv)
{
    for (size_t i = 0; i < call->argument_count; i++) {
        const struct argument *const argument = &call->arguments[i];
        if (forwarded_by(argument->class))
            forwarded_add(call, argument, classes, argv);
        else if ((!argument->is_input || argument->may_be_value) &&
                 (classes & CLASS_BIT(argument->class)))
            add_words(call, argument, argv);
    }
}

char *invocation_depfile(const struct invocation *call, const struct argument *source)
{
    const char *name = NULL, *forwarded_name = NULL;

    for (size_t i = 0; i < call->argument_count; i++) {
        const struct argument *const option = &call->arguments[i];
        if (option->class == OPTION_DEPEND_FILE)
            name = option->value;
        for (size_t c = 0; c < option->forwarded_count; c++)
            if (option->forwarded[c].class == OPTION_DEPEND_FILE)
                forwarded_name = option->forwarded[c].value;
    }
    if (forwarded_name || name)
        return mem_strdup(forwarded_name ? forwarded_name : name);
    if (!(call->classes & CLASS_BIT(OPTION_DEPEND)))
        return NULL;
    char *const output =
        call->output ? invocation_output(call, source) : mem_strdup(path_base(source->value));
    char *const depfile = path_with_suffix(output, ".d");
    free(output);
    return depfile;
}

void invocation_add_depfile(const struct invocation *call, const struct argument *source,
                            struct strvec *argv)
{
    /* Such a driver has no -MF, so the preprocessor is told all that the driver would tell it. */
    if (call->family->to_cpp && (call->classes & CLASS_BIT(OPTION_DEPEND))) {
        const size_t first = argv->count;
        invocation_add_options(call, CLASS_BIT(OPTION_DEPEND), argv);
        strvec_adopt(argv, invocation_depfile(call, source));
        strvec_add(argv, "-MT");
        strvec_adopt(argv, invocation_output(call, source));
        family_respell(call->family, argv, first);
        invocation_add_options(call, CLASSES_DEPEND & ~CLASS_BIT(OPTION_DEPEND), argv);
        return;
    }
    invocation_add_options(call, CLASSES_DEPEND, argv);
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
