#include "run/builder.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/proc.h"
#include "base/text.h"
#include "inject/wire/rawfile.h"
#include "lang/cc/language.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

/* Files that say how a tree is built, though no tool can start from them unasked. */
static const struct {
    const char *file, *command;
} configurers[] = {
    {"configure", "./configure && make"},
    {"CMakeLists.txt", "cmake -G Ninja -B b && ninja -C b"},
    {"meson.build", "meson setup b && ninja -C b"},
    {"SConstruct", "scons"},
};

static bool holds(const char *tree, const char *name)
{
    return fs_exists(path_join(tree, name));
}

static bool has_makefile(const char *tree)
{
    return holds(tree, "Makefile") || holds(tree, "makefile") || holds(tree, "GNUmakefile");
}

static bool names_makefile(const struct strvec *words)
{
    for (size_t i = 0; i < words->count; i++) {
        const char *const word = words->items[i];
        if (text_after(word, "--file") || text_after(word, "--makefile") ||
            text_after(word, "--dir") || text_after(word, "--eval") ||
            (word[0] == '-' && word[1] != '-' && strpbrk(word, "fCE")))
            return true;
    }
    return false;
}

static const char *find_program(const char *name)
{
    const char *const program = proc_find(name, getenv("PATH"));

    if (!program)
        diag_fatal("%s is not on PATH", text_is(name, "make") ? "GNU make" : name);
    const enum file_kind kind = rawfile_kind(AT_FDCWD, program);
    if (kind != FILE_HOOKABLE && kind != FILE_SCRIPT)
        diag_fatal("%s is static, or for another C library, so gmpp cannot watch it", program);
    return path_locate(program);
}

static struct builder builder_of(const char *name, const char *command, const struct strvec *words)
{
    struct builder builder = {.name = name};

    strvec_split(&builder.argv, command, " ");
    builder.program = find_program(builder.argv.items[0]);
    strvec_add_all(&builder.argv, words->items);
    return builder;
}

/* Asks Ninja for the files that no rule makes, and appends the folders of those that are sources.
 * A manifest that it cannot read is left for the build to report. */
static void add_ninja_sources(const char *tree, struct strvec *folders)
{
    struct buf listing = {0}, ignored = {0};
    struct strvec argv = {0}, files = {0};

    strvec_split(&argv, "ninja -t targets rule", " ");
    if (proc_capture(&(struct proc){.argv = argv.items, .directory = tree}, &listing, &ignored) ==
        0)
        strvec_split(&files, listing.data ? listing.data : "", "\n");
    for (size_t i = 0; i < files.count; i++) {
        const char *const file = files.items[i];
        if (!language_is_source(file) && !text_among(path_base(file), "CMakeLists.txt meson.build"))
            continue;
        char *const folder = realpath(path_parent(path_join(tree, file)), NULL);
        if (folder && !path_below(tree, folder))
            strvec_adopt(folders, folder);
    }
    strvec_sort_unique(folders);
}

static _Noreturn void advise(const char *tree)
{
    for (size_t i = 0; i < COUNT_OF(configurers); i++)
        if (holds(tree, configurers[i].file))
            diag_fatal("no Makefile in %s, but there is a %s; type: gmpp run%s --build '%s'", tree,
                       configurers[i].file,
                       text_is(tree, path_resolve(".")) ? ""
                                                        : mem_format(" -C %s", text_quoted(tree)),
                       configurers[i].command);
    diag_fatal("no Makefile in %s; name its folder with -C, its file with `-- -f FILE`, or another "
               "way to build with --build",
               tree);
}

/* To make, a $ in an argument's value starts a reference. */
static char *as_argument(const char *setting)
{
    struct buf word = {0};

    for (; *setting; setting++)
        buf_add(&word, *setting == '$' ? "$$" : setting, *setting == '$' ? 2 : 1);
    return buf_take(&word);
}

static struct builder choose_make(const struct request *request, const char *tree)
{
    if (!has_makefile(tree) && !names_makefile(&request->make_words))
        advise(tree);
    struct builder builder = builder_of("make", "make -k", &request->make_words);
    for (size_t i = 0; i < request->board.count; i++)
        strvec_adopt(&builder.argv, as_argument(request->board.items[i]));
    builder.takes_jobs = true;
    return builder;
}

/* Ninja does not join a jobserver, so it is told how many slots that has. */
static struct builder choose_ninja(const struct request *request)
{
    const char *const flags = request->jobs.flags;
    const long slots = *flags ? strtol(flags + strlen("-j"), NULL, 10) : 1;
    struct builder builder =
        builder_of("ninja", slots > 0 ? mem_format("ninja -k0 -j%ld", slots) : "ninja -k0",
                   &request->make_words);

    builder.settings = request->board;
    return builder;
}

static struct builder choose_shell(const struct request *request)
{
    struct builder builder = builder_of("the build", "/bin/sh -c", &(struct strvec){0});

    strvec_add(&builder.argv, request->build);
    builder.settings = request->board;
    builder.takes_jobs = true;
    return builder;
}

struct builder builder_choose(const struct request *request, const char *tree)
{
    const bool is_ninjas = holds(tree, "build.ninja");
    struct builder builder = request->build                     ? choose_shell(request)
                             : is_ninjas && !has_makefile(tree) ? choose_ninja(request)
                                                                : choose_make(request, tree);
    if (is_ninjas)
        add_ninja_sources(tree, &builder.sources);
    return builder;
}
