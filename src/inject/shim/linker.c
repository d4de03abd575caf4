#include "inject/shim/linker.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/proc.h"
#include "base/text.h"
#include "lang/cc/words.h"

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

bool linker_seeks(const struct family *family, const char *word)
{
    return family->library_suffix && text_ends(word, family->library_suffix) && !fs_exists(word);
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
        if (suffix && (library || linker_seeks(family, word)))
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

static bool may_search_project(const struct shim *shim, const struct strvec *argv)
{
    bool may = getenv("LIBRARY_PATH") || getenv("GCC_EXEC_PREFIX") ||
               session_holds(shim->session, path_resolve(shim->program));

    for (char *const *word = argv->items; *word && !may; word++)
        may = text_after(*word, "-B") || text_after(*word, "--sysroot") ||
              text_after(*word, "-specs") || text_after(*word, "--specs");
    return may;
}

/* With -###, each command is a line that starts with a space. The link is the last. */
void linker_ask_driver(const struct shim *shim, struct step *step)
{
    struct strvec argv = {0}, lines = {0};
    struct buf said = {0};

    if (shim->profile || !may_search_project(shim, &step->argv))
        return;
    strvec_add_all(&argv, step->argv.items);
    strvec_add(&argv, "-###");
    proc_capture(&(struct proc){.argv = argv.items, .program = shim->program}, &said, &said);
    strvec_split(&lines, said.length > 0 ? said.data : "", "\n");
    for (size_t i = lines.count; i-- > 0 && step->product.linker.count == 0;)
        if (*lines.items[i] == ' ')
            words_split(&step->product.linker, lines.items[i], WORDS_RESPONSE);
    strvec_free(&argv);
    strvec_free(&lines);
    buf_free(&said);
}
