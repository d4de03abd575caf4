#include "cc/language.h"

#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"

static const struct language languages[] = {
    {"c", ".c", "cpp-output", LANGUAGE_CODE},
    {"c++", ".cc .cp .cxx .cpp .CPP .c++ .C", "c++-cpp-output", LANGUAGE_CODE},
    {"objective-c", ".m", "objective-c-cpp-output", LANGUAGE_CODE},
    {"objective-c++", ".mm .M", "objective-c++-cpp-output", LANGUAGE_CODE},
    {"assembler-with-cpp", ".S .sx", "assembler", LANGUAGE_CODE},
    {"cl", ".cl", "cl", LANGUAGE_CODE},
    {"assembler", ".s", NULL, LANGUAGE_CODE},
    {"cpp-output", ".i", NULL, LANGUAGE_CODE},
    {"c++-cpp-output", ".ii", NULL, LANGUAGE_CODE},
    {"c-header", ".h", NULL, LANGUAGE_HEADER},
    {"c++-header", ".hh .H .hp .hxx .hpp .HPP .h++ .tcc", NULL, LANGUAGE_HEADER},
    {"none", ".f .F .for .f90 .F90 .f95 .adb .ads .go .cu .ll", NULL, LANGUAGE_FOREIGN},
};

const struct language *language_named(const char *name)
{
    size_t i = 0;

    while (i + 1 < COUNT_OF(languages) && !text_is(languages[i].name, name))
        i++;
    return &languages[i];
}

const struct language *language_of_file(const char *path)
{
    const char *const suffix = path_suffix(path);

    for (size_t i = 0; i < COUNT_OF(languages); i++)
        if (text_among(suffix, languages[i].suffixes))
            return &languages[i];
    return NULL;
}

bool language_is_source(const char *path)
{
    const struct language *const language = language_of_file(path);
    return language && language->preprocessed;
}

bool language_is_object(const char *path)
{
    return text_among(path_suffix(path), ".o .obj .lo .s .os .ao .po .bc .rel");
}
