#include "lang/cc/forwarded.h"

#include "base/mem.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

/* An option's value may come in a later forwarder, as in -Xpreprocessor -MD -Xpreprocessor x.d. */
struct awaited {
    size_t words;
    struct option_match option;
};

bool forwarded_by(enum option_class class)
{
    return class == OPTION_FOR_CPP || class == OPTION_FOR_CLANG || class == OPTION_FOR_ASSEMBLER;
}

static bool is_list(const struct invocation *call, const struct argument *forwarder)
{
    return text_after(call->words.items[forwarder->at], "-W");
}

static struct forwarded classify(enum option_class forwarder, char *word, struct awaited *awaited)
{
    const unsigned special = CLASSES_DEPEND | CLASSES_SHAPE | CLASS_BIT(OPTION_SIDE_OUTPUT);
    const enum option_reader reader =
        forwarder == OPTION_FOR_ASSEMBLER ? READER_ASSEMBLER : READER_CPP;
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
        return (struct forwarded){word, option->class, value, option->side_file};
    return (struct forwarded){
        .word = word, .class = forwarder == OPTION_FOR_CPP ? OPTION_PREPROCESS : OPTION_OTHER};
}

void forwarded_parse(struct invocation *call)
{
    struct awaited awaited[OPTION_FOR_ASSEMBLER + 1] = {0};

    for (size_t i = 0; i < call->argument_count; i++) {
        struct argument *const forwarder = &call->arguments[i];
        struct strvec words = {0};

        if (!forwarded_by(forwarder->class))
            continue;
        strvec_split(&words, forwarder->value, is_list(call, forwarder) ? "," : "");
        for (size_t w = 0; w < words.count; w++) {
            const struct forwarded forwarded =
                classify(forwarder->class, words.items[w], &awaited[forwarder->class]);
            *MEM_APPEND(forwarder->forwarded, forwarder->forwarded_count) = forwarded;
            call->classes |= CLASS_BIT(forwarded.class) & ~CLASSES_DEPEND;
        }
        free(words.items);
    }
}

void forwarded_add(const struct invocation *call, const struct argument *forwarder,
                   unsigned classes, struct strvec *argv)
{
    char *const *const words = &call->words.items[forwarder->at];
    struct strvec kept = {0};

    for (size_t i = 0; i < forwarder->forwarded_count; i++)
        if (classes & CLASS_BIT(forwarder->forwarded[i].class))
            strvec_add(&kept, forwarder->forwarded[i].word);
    if (kept.count == forwarder->forwarded_count) {
        for (size_t i = 0; i < forwarder->count && kept.count > 0; i++)
            strvec_add(argv, words[i]);
    } else if (kept.count > 0) {
        char *const list = strvec_join(&kept, ",");
        const size_t name =
            forwarder->count > 1 ? strlen(*words) : (size_t)(forwarder->value - *words);
        strvec_adopt(argv, mem_format("%.*s%s", (int)name, *words, list));
        free(list);
    }
    strvec_free(&kept);
}
