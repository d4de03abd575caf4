#include "inject/shim/linker.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/text.h"

#include <stdlib.h>

/* Returns the value of an option that is joined to it or is the next word, or NULL. */
static const char *value_of(const struct strvec *words, size_t at, const char *option)
{
    const char *const rest = text_after(words->items[at], option);
    return !rest ? NULL : *rest ? rest + (*rest == '=') : words->items[at + 1];
}

static bool try_library(struct step *step, char *path)
{
    const bool found = fs_exists(path);

    if (found)
        step_add_input(step, 0, path);
    free(path);
    return found;
}

static void find_library(struct step *step, const struct strvec *folders, const char *name,
                         bool is_static)
{
    for (size_t i = 0; i < folders->count; i++) {
        const char *const folder = folders->items[i];
        if (*name == ':'
                ? try_library(step, mem_format("%s/%s", folder, name + 1))
                : (!is_static && try_library(step, mem_format("%s/lib%s.so", folder, name))) ||
                      try_library(step, mem_format("%s/lib%s.a", folder, name)))
            return;
    }
}

/* Lists the words as ld would get them. An object or archive inside an option is an input. */
static void flatten(struct step *step, struct strvec *words)
{
    const struct strvec *const argv = &step->argv;

    for (size_t i = 1; i < argv->count; i++) {
        const char *const passed = text_after(argv->items[i], "-Wl,");
        const size_t before = words->count;
        if (text_is(argv->items[i], "-Xlinker"))
            continue;
        strvec_split(words, passed ? passed : argv->items[i], passed ? "," : "");
        for (size_t w = before; passed && w < words->count; w++)
            if (text_ends(words->items[w], ".a") || text_ends(words->items[w], ".o"))
                step_add_input(step, 0, words->items[w]);
    }
}

/* For a linker that takes -lx and x.lib alike, from the current folder too. */
static void find_plain_library(struct step *step, const struct strvec *folders, const char *name,
                               const char *suffix)
{
    for (size_t i = 0; i <= folders->count; i++)
        if (try_library(step,
                        mem_format("%s%s%s%s", i > 0 ? folders->items[i - 1] : "", i > 0 ? "/" : "",
                                   name, text_ends(name, suffix) ? "" : suffix)))
            return;
}

void linker_scan(struct step *step, const struct family *family)
{
    struct strvec words = {0}, folders = {0};
    bool is_static = false;

    flatten(step, &words);
    step->product.kind = PRODUCT_PROGRAM;
    for (size_t i = 0; i < words.count; i++) {
        const char *const folder =
            value_of(&words, i, text_after(words.items[i], "-L") ? "-L" : "--lib-path");
        const char *const map = value_of(&words, i, "-Map");
        const char *const long_map = value_of(&words, i, "--Map");
        if (folder)
            strvec_add(&folders, folder);
        if (map || long_map)
            strvec_add(&step->sides, map ? map : long_map);
        if (text_among(words.items[i], "-r -i -Ur --relocatable"))
            step->product.kind = PRODUCT_PARTIAL;
    }
    for (size_t i = 0; i < words.count; i++) {
        const char *const library = value_of(&words, i, "-l");
        if (text_among(words.items[i], "-static -Bstatic -Bdynamic"))
            is_static = !text_is(words.items[i], "-Bdynamic");
        const char *const word = words.items[i], *const suffix = family->library_suffix;
        if (suffix && (library || (text_ends(word, suffix) && !fs_exists(word))))
            find_plain_library(step, &folders, library ? library : word, suffix);
        else if (library)
            find_library(step, &folders, library, is_static);
        if (text_ends(word, family->object_suffix))
            family_add_names(family->linked_sides, &words, word, &step->sides);
    }
    family_add_names(family->link_sides, &words, step->output, &step->sides);
    strvec_free(&words);
    strvec_free(&folders);
}
