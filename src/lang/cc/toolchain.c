/* GCC is installed like this, with lib/gcc for lib/gcc-lib since 3.4:
 *
 *     TOP/bin/MACHINE-gcc
 *     TOP/lib/gcc-lib/MACHINE/VERSION/include    its own headers
 *     TOP/MACHINE/include                        the C library's
 *
 * GCC_EXEC_PREFIX replaces TOP/lib/gcc-lib/. Each -B and each folder of COMPILER_PATH may hold an
 * include folder too, which is searched even under -nostdinc. */
#include "lang/cc/toolchain.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/proc.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

/* Returns parent/wanted if that is there. Failing that, and if any will do, parent's only entry. */
static char *pick(const char *parent, const char *wanted, bool any)
{
    struct strvec names = {0};
    char *picked = NULL;

    fs_list(parent, &names);
    if (wanted && strvec_has(&names, wanted))
        picked = path_join(parent, wanted);
    else if (any && names.count == 1)
        picked = path_join(parent, names.items[0]);
    strvec_free(&names);
    return picked;
}

/* Returns the VERSION folder below a place such as TOP/lib/gcc-lib, to free; or NULL. A lib/gcc may
 * be the host's, so there the machine must be the one in the compiler's name. */
static char *find_version(const struct compiler *compiler, const char *program, const char *place)
{
    const char *const name = path_base(compiler->replaced), *const end = strstr(name, "-g");
    char *const wanted = end ? mem_strndup(name, (size_t)(end - name)) : NULL;
    char *const bin = path_parent(program), *const folder = path_clean(bin, place);
    char *const machine = pick(folder, wanted, text_ends(folder, "/gcc-lib"));
    char *const version = machine ? pick(machine, compiler->profile->version, true) : NULL;

    free(wanted);
    free(bin);
    free(folder);
    free(machine);
    return version;
}

static char *find_installation(const struct compiler *compiler)
{
    const char *const places[] = {getenv("GCC_EXEC_PREFIX"), "../lib/gcc-lib", "../lib/gcc"};
    char *const found = proc_find(compiler->replaced, getenv("PATH"));
    char *const program = path_resolve(found ? found : compiler->replaced);
    char *version = NULL;

    for (size_t i = 0; i < COUNT_OF(places) && !version; i++)
        version = places[i] ? find_version(compiler, program, places[i]) : NULL;
    free(found);
    free(program);
    return version;
}

char *toolchain_include(const struct compiler *compiler)
{
    char *const version = find_installation(compiler);
    char *const folder = version ? path_join(version, "include") : NULL;

    free(version);
    return folder;
}

static void add_folder(const char *option, char *folder, struct strvec *argv)
{
    if (fs_is_folder(folder))
        strvec_adopt(argv, mem_format("%s%s", option, folder));
    free(folder);
}

static void add_standard_folders(const char *version, struct strvec *argv)
{
    char *const machine = path_parent(version), *const top = path_clean(machine, "../../..");

    add_folder("-idirafter", path_join(version, "include"), argv);
    add_folder("-idirafter", path_join(version, "include-fixed"), argv);
    add_folder("-idirafter", mem_format("%s/%s/sys-include", top, path_base(machine)), argv);
    add_folder("-idirafter", mem_format("%s/%s/include", top, path_base(machine)), argv);
    free(machine);
    free(top);
}

void toolchain_add_headers(const struct compiler *compiler, const struct invocation *call,
                           struct strvec *argv)
{
    const char *const search_path = getenv("COMPILER_PATH"), *sysroot = NULL;
    struct strvec prefixes = {0};

    for (size_t i = 0; i < call->argument_count; i++) {
        const char *const word = call->words.items[call->arguments[i].at];
        if (text_after(word, "-B") || text_after(word, "--prefix"))
            strvec_add(&prefixes, call->arguments[i].value);
        if (text_after(word, "--sysroot") || text_after(word, "-isysroot"))
            sysroot = call->arguments[i].value;
    }
    strvec_split(&prefixes, search_path ? search_path : "", ":");
    for (size_t i = 0; i < prefixes.count; i++)
        add_folder("-isystem", path_join(prefixes.items[i], "include"), argv);
    strvec_free(&prefixes);
    if (strvec_has(&call->words, "-nostdinc"))
        return;
    char *const version = find_installation(compiler);
    if (version)
        add_standard_folders(version, argv);
    if (sysroot)
        add_folder("-idirafter", path_join(sysroot, "usr/include"), argv);
    free(version);
}
