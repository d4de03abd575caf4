#include "trace/dialect.h"

#include "base/path.h"
#include "base/text.h"
#include "cc/compiler.h"
#include "cc/language.h"

#include <stdlib.h>
#include <string.h>

static bool is_clang(const struct unit *unit)
{
    const struct compiler compiler = compiler_at(unit->compiler, NULL);

    free(compiler.program);
    return compiler.is_clang;
}

/* Returns the year of a standard such as "gnu++14" or "iso9899:1999". */
static long year_of(const char *standard)
{
    const char *const colon = strchr(standard, ':');
    const char *const digits = colon ? colon + 1 : standard + strcspn(standard, "0123456789");
    const long number = strtol(digits, NULL, 10);

    if (colon)
        return number > 9999 ? number / 100 : number;
    if (text_among(digits, "1y 1z"))
        return digits[1] == 'y' ? 2014 : 2017;
    if (digits[0] && digits[1] > '9') /* a draft: 9x, 0x, 1x, 2a */
        return number == 9 ? 1999 : number < 2 ? 2011 : 2020;
    return number + (number > 80 ? 1900 : 2000);
}

struct dialect dialect_of(const struct unit *unit)
{
    char *const *const words = unit->preprocess.items;
    const size_t last = unit->preprocess.count - 1;
    const struct language *language = language_of_file(words[last]);
    const char *standard = "gnu17";

    if (language && text_is(language->name, "c") && strstr(path_base(words[0]), "++"))
        language = language_named("c++");
    for (size_t i = 1; i < last; i++) {
        if (text_is(words[i], "-x"))
            language = language_named(words[i + 1]);
        else if (text_is(words[i], "-ansi"))
            standard = "c89";
        else if (text_after(words[i], "-std=") || text_after(words[i], "--std="))
            standard = strchr(words[i], '=') + 1;
    }
    if (language && text_after(language->name, "assembler"))
        return (struct dialect){.assembler = true};
    const bool plus = language && strstr(language->name, "++");
    const bool clang = is_clang(unit);
    const bool gnu = text_after(standard, "gnu");
    const long year = year_of(standard);
    return (struct dialect){
        .raw_strings = plus ? year >= 2011 : gnu && year >= 1999 && !clang,
        .clang = clang,
        .digit_separators = year >= (plus ? 2014 : 2020),
        .trigraphs =
            strvec_has(&unit->preprocess, "-trigraphs") || (!gnu && year < (plus ? 2017 : 2023)),
    };
}
