#include "lang/cc/carried.h"

#include "base/mem.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

/* An option's value may come in a later carrier, as in -Xpreprocessor -MD -Xpreprocessor x.d. */
struct awaited {
    size_t words;
    struct option_match option;
};

bool carried_by(enum option_class class)
{
    return class == OPTION_FOR_CPP || class == OPTION_FOR_CLANG || class == OPTION_FOR_ASSEMBLER;
}

static bool is_list(const struct invocation *call, const struct argument *carrier)
{
    return text_after(call->words.items[carrier->at], "-W");
}

static struct carried classify(enum option_class carrier, char *word, struct awaited *awaited)
{
    const unsigned special = CLASSES_DEPEND | CLASSES_SHAPE | CLASS_BIT(OPTION_SIDE_OUTPUT);
    const enum option_reader reader =
        carrier == OPTION_FOR_ASSEMBLER ? READER_ASSEMBLER : READER_CPP;
    struct option_match *const option = &awaited->option;
    const char *value = word;

    if (awaited->words > 0) {
        awaited->words--;
    } else {
        *option = word[0] == '-' ? option_classify(reader, word) : (struct option_match){0};
        awaited->words = option->following;
        value = option->following > 0 ? NULL : option->joined;
    }
    if (special & CLASS_BIT(option->class))
        return (struct carried){word, option->class, value, option->side_file};
    return (struct carried){.word = word,
                            .class = carrier == OPTION_FOR_CPP ? OPTION_PREPROCESS : OPTION_OTHER};
}

void carried_parse(struct invocation *call)
{
    struct awaited awaited[OPTION_FOR_ASSEMBLER + 1] = {0};

    for (size_t i = 0; i < call->argument_count; i++) {
        struct argument *const carrier = &call->arguments[i];
        struct strvec words = {0};

        if (!carried_by(carrier->class))
            continue;
        strvec_split(&words, carrier->value, is_list(call, carrier) ? "," : "");
        for (size_t w = 0; w < words.count; w++) {
            const struct carried carried =
                classify(carrier->class, words.items[w], &awaited[carrier->class]);
            *MEM_APPEND(carrier->carried, carrier->carried_count) = carried;
            call->classes |= CLASS_BIT(carried.class) & ~CLASSES_DEPEND;
        }
        free(words.items);
    }
}

void carried_add(const struct invocation *call, const struct argument *carrier, unsigned classes,
                 struct strvec *argv)
{
    char *const *const words = &call->words.items[carrier->at];
    struct strvec kept = {0};

    for (size_t i = 0; i < carrier->carried_count; i++)
        if (classes & CLASS_BIT(carrier->carried[i].class))
            strvec_add(&kept, carrier->carried[i].word);
    if (kept.count == carrier->carried_count) {
        for (size_t i = 0; i < carrier->count && kept.count > 0; i++)
            strvec_add(argv, words[i]);
    } else if (kept.count > 0) {
        char *const list = strvec_join(&kept, ",");
        const size_t name = carrier->count > 1 ? strlen(*words) : (size_t)(carrier->value - *words);
        strvec_adopt(argv, mem_format("%.*s%s", (int)name, *words, list));
        free(list);
    }
    strvec_free(&kept);
}
