#include "lang/cc/language.h"

#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"

static const struct language languages[] = {
    {"c", ".c", "cpp-output", LANGUAGE_CODE},
    {"c++", ".cc .cp .cxx .cpp .CPP .c++ .C .CC .CXX .C++", "c++-cpp-output", LANGUAGE_CODE},
    {"c++-module", ".cppm .ccm .cxxm .c++m", "c++-module-cpp-output", LANGUAGE_CODE},
    {"objective-c", ".m", "objective-c-cpp-output", LANGUAGE_CODE},
    {"objective-c++", ".mm .M", "objective-c++-cpp-output", LANGUAGE_CODE},
    {"assembler-with-cpp", ".S .sx", "assembler", LANGUAGE_CODE},
    {"cl", ".cl", "cl", LANGUAGE_CODE},
    {"clcpp", ".clcpp", "clcpp", LANGUAGE_CODE},
    {"assembler", ".s .asm", NULL, LANGUAGE_CODE},
    {"cpp-output", ".i", NULL, LANGUAGE_CODE},
    {"c++-cpp-output", ".ii", NULL, LANGUAGE_CODE},
    {"c++-module-cpp-output", ".iim", NULL, LANGUAGE_CODE},
    {"objective-c-cpp-output", ".mi", NULL, LANGUAGE_CODE},
    {"objective-c++-cpp-output", ".mii", NULL, LANGUAGE_CODE},
    {"c-header", ".h", NULL, LANGUAGE_HEADER},
    {"c++-header", ".hh .H .hp .hxx .hpp .HPP .h++ .tcc", NULL, LANGUAGE_HEADER},
    {"c++-system-header", "", NULL, LANGUAGE_HEADER},
    {"c++-user-header", "", NULL, LANGUAGE_HEADER},
    {"objective-c-header", "", NULL, LANGUAGE_HEADER},
    {"objective-c++-header", "", NULL, LANGUAGE_HEADER},
    {"cl-header", "", NULL, LANGUAGE_HEADER},
    {"cuda", ".cu", NULL, LANGUAGE_FOREIGN},
    {"hip", ".hip", NULL, LANGUAGE_FOREIGN},
    {"ir", ".ll", NULL, LANGUAGE_FOREIGN},
    {"f77", ".f .for .ftn", NULL, LANGUAGE_FOREIGN},
    {"f77-cpp-input", ".F .FOR .FTN .fpp .FPP", NULL, LANGUAGE_FOREIGN},
    {"f95", ".f90 .f95 .f03 .f08", NULL, LANGUAGE_FOREIGN},
    {"f95-cpp-input", ".F90 .F95 .F03 .F08", NULL, LANGUAGE_FOREIGN},
    {"none", ".adb .ads .go .cui .hlsl .pcm .ast .iih .cli .clii .cob .cbl", NULL,
     LANGUAGE_FOREIGN},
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
