#include "lang/cc/family.h"

#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

#define LIKE_GCC                                                                                   \
    .reader = READER_DRIVER, .object_suffix = ".o", .assembly_suffix = ".s",                       \
    .unsigned_chars = "__CHAR_UNSIGNED__"

static const struct family gcc = {.name = "gcc", LIKE_GCC};

static const struct family others[] = {
    {.name = "clang", LIKE_GCC, .quiet = "-Qunused-arguments", .names_sides_as_clang = true},
    {
        .name = "sdcc",
        .reader = READER_SDCC,
        .object_suffix = ".rel",
        .assembly_suffix = ".asm",
        .program_suffixes = "--out-fmt-ihx=.ihx --out-fmt-s19=.s19 --out-fmt-elf=.elf -mhc08=.s19 "
                            "-ms08=.s19 .ihx",
        .takes_folder = true,
        .compile_sides = ".asm .lst .sym --debug=.adb",
        .link_sides = ".lk .map .mem .noi --debug=.cdb --debug=.omf",
        .linked_sides = ".rst",
        .library_suffix = ".lib",
        .to_cpp = "-Wp",
        .defines_by_options = true,
        .int_bits = 16,
        .unsigned_chars = "__SDCC_CHAR_UNSIGNED",
    },
};

const struct family *family_named(const char *program)
{
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (strstr(path_base(program), others[i].name))
            return &others[i];
    return &gcc;
}

const struct family *family_at(const char *program)
{
    char *const real = path_resolve(program);
    const struct family *const family = family_named(real);

    free(real);
    return family == &gcc ? family_named(program) : family;
}

void family_add_names(const char *suffixes, const struct strvec *command, const char *path,
                      struct strvec *names)
{
    struct strvec list = {0};

    strvec_split(&list, suffixes ? suffixes : "", " ");
    for (size_t i = 0; i < list.count; i++) {
        char *const equals = strchr(list.items[i], '=');
        if (equals)
            *equals = '\0';
        if (!equals || strvec_has(command, list.items[i]))
            strvec_adopt(names, path_with_suffix(path, equals ? equals + 1 : list.items[i]));
    }
    strvec_free(&list);
}

/* The value of -D may hold a comma, at which -Wp would cut it. */
void family_respell(const struct family *family, struct strvec *argv, size_t first)
{
    for (size_t i = first; family->to_cpp && i < argv->count; i++) {
        char *const word = argv->items[i];
        if (text_after(word, "-D") || text_after(word, "-U")) {
            i += !word[2];
        } else {
            argv->items[i] = mem_format("%s%s", family->to_cpp, word);
            free(word);
        }
    }
}
