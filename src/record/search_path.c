#include "record/search_path.h"

#include "base/env.h"
#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "lang/cc/language.h"

#include <stdlib.h>
#include <string.h>

/* An empty part of such a list is the working folder. */
static void add_variable(const struct unit *unit, const char *name, const char *option,
                         struct strvec *argv)
{
    const char *at = env_get(unit->environment.items, name);

    for (bool has_more = at && *at; has_more; at++) {
        const size_t length = strcspn(at, ":");
        strvec_add(argv, option);
        strvec_adopt(argv, length > 0 ? mem_strndup(at, length) : mem_strdup("."));
        at += length;
        has_more = *at == ':';
    }
}

static bool is_named(const struct strvec *argv, const char *folder)
{
    for (size_t i = 1; i < argv->count; i++) {
        const char *const at = strstr(argv->items[i], folder);
        const char *const rest = at ? at + strlen(folder) : NULL;
        if (rest && strchr(",", rest[strspn(rest, "/")]))
            return true;
    }
    return false;
}

/* GCC's cc1 looks at each folder of its search path, in order, before it opens the source. */
static void add_built_in(const struct unit *unit, const struct strvec *argv, struct strvec *folders)
{
    size_t count;
    const struct lookup **const lookups = config_lookups(unit, &count);
    bool is_cc1 = false;

    for (size_t i = 0; i < count; i++) {
        const struct lookup *const lookup = lookups[i];
        if (lookup->kind == LOOKUP_READ && lookup->file == unit->reads[0])
            break;
        if (lookup->kind == LOOKUP_PROGRAM)
            is_cc1 |= text_after(path_base(lookup->name), "cc1") != NULL;
        else if (is_cc1 && lookup->kind == LOOKUP_FOLDER && *lookup->name == '/' &&
                 !is_named(argv, lookup->name))
            strvec_add(folders, lookup->resolved);
    }
    free(lookups);
}

/* clang finds this machine's own headers. It has its own <stdatomic.h>, <limits.h> and so on, and
 * would go on to GCC's, which it cannot read. */
static void add_system_folders(const struct unit *unit, struct strvec *argv)
{
    struct strvec folders = {0};

    add_built_in(unit, argv, &folders);
    const bool is_foreign = folders.count > 0 && !strvec_has(&folders, "/usr/include");
    if (is_foreign)
        strvec_add(argv, "-nostdlibinc");
    for (size_t i = 0; is_foreign && i < folders.count; i++) {
        if (!fs_holds(folders.items[i], "varargs.h") &&
            !fs_holds(folders.items[i], "syslimits.h")) {
            strvec_add(argv, "-idirafter");
            strvec_add(argv, folders.items[i]);
        }
    }
    strvec_free(&folders);
}

void search_path_add(const struct unit *unit, struct strvec *argv)
{
    const struct language *const language = language_of_file(unit->source);
    const bool is_cxx =
        strstr(path_base(argv->items[0]), "++") || (language && strstr(language->name, "++"));

    add_variable(unit, "CPATH", "-I", argv);
    add_variable(unit, is_cxx ? "CPLUS_INCLUDE_PATH" : "C_INCLUDE_PATH", "-isystem", argv);
    if (!unit->profile)
        add_system_folders(unit, argv);
}
