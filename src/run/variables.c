#include "run/variables.h"

#include "base/buf.h"
#include "base/env.h"
#include "base/hash.h"
#include "base/map.h"
#include "base/mem.h"
#include "base/text.h"
#include "lang/cc/language.h"
#include "record/inputs.h"
#include "run/makeflags.h"

#include <ctype.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Larger files are data, not makefiles. */
enum { MOST_SEARCHED_BYTES = 4 << 20 };

/* Each list is of globs, for a whole name in either case. */
static const char commonly_heeded[] =
    "PWD LC_* CC CXX CPP AS AR LD *FLAGS LDLIBS TARGET_ARCH VPATH MAKEFILES ARCH CROSS_COMPILE "
    "LIBRARY_PATH PKG_CONFIG* CMAKE_* CONFIG_SITE";
static const char secret[] = "*TOKEN* *SECRET* *PASSW* *PASS *PASSPHRASE* *_PWD *CREDENTIAL* *KEY "
                             "*KEYS *KEY_* *AUTH* *COOKIE* *PRIVATE* *SESSION* *_PAT *_DSN";
/* These belong to the terminal or the process, and are always the repeat's own. */
static const char passing[] = "_ OLDPWD SHLVL TMPDIR TERM COLUMNS LINES MAKELEVEL MFLAGS "
                              "MAKE_* GMPP_* LD_PRELOAD *SAN_OPTIONS";

static bool is_among(const char *name, const char *globs)
{
    struct strvec list = {0};
    bool found = false;

    strvec_split(&list, globs, " ");
    for (size_t i = 0; i < list.count && !found; i++)
        found = fnmatch(list.items[i], name, FNM_CASEFOLD) == 0;
    strvec_free(&list);
    return found;
}

static char *name_of(const char *setting)
{
    return mem_strndup(setting, strcspn(setting, "="));
}

static char *hashed(const char *name)
{
    return mem_format("%016" PRIx64, hash_text(HASH_START, name));
}

static bool is_never_kept(const char *name, const char *setting)
{
    return is_among(name, secret) || is_among(name, passing) ||
           fnmatch("*://*@*", setting, 0) == 0; /* an address with a password in it */
}

/* Gives a value to the entry of each name that text has as a word, and frees text. */
static void find_mentions(char *text, struct map *names)
{
    for (char *at = text; *at;) {
        const char *const word = at;
        while (isalnum((unsigned char)*at) || *at == '_')
            at++;
        const bool is_last = *at == '\0';
        *at = '\0';
        struct map_entry *const entry = at > word ? map_find(names, word) : NULL;
        if (entry)
            entry->value = entry->key;
        at += !is_last;
    }
    free(text);
}

void variables_record(struct config *config)
{
    struct strvec for_compilers = {0};
    struct map names = {0};

    config_heeded_environment(&for_compilers);
    for (char **setting = environ; *setting; setting++)
        map_add(&names, name_of(*setting));
    for (size_t i = 0; i < config->input_count; i++) {
        const struct input *const input = &config->inputs[i];
        struct buf text = {0};
        if (input->kind == INPUT_FILE && input->stamp.size <= MOST_SEARCHED_BYTES &&
            !language_of_file(input->path) && buf_read_file(&text, input->path))
            find_mentions(buf_take(&text), &names);
    }
    find_mentions(strvec_join(&config->request, " "), &names);
    for (char **setting = environ; *setting; setting++) {
        char *const name = name_of(*setting);
        if (!is_never_kept(name, *setting) && !text_is(name, "MAKEFLAGS"))
            strvec_add(&config->environment, map_get(&names, name) ||
                                                     strvec_has(&for_compilers, *setting) ||
                                                     is_among(name, commonly_heeded)
                                                 ? *setting
                                                 : hashed(name));
        free(name);
    }
    const char *const flags = makeflags_for_build(getenv("MAKEFLAGS"), "");
    if (*flags)
        env_set(&config->environment, "MAKEFLAGS", flags);
    strvec_sort_unique(&config->environment);
    strvec_free(&for_compilers);
    map_free(&names);
}

void variables_restore(const struct strvec *recorded, struct strvec *env)
{
    for (size_t i = 0; i < recorded->count; i++)
        if (strchr(recorded->items[i], '='))
            strvec_add(env, recorded->items[i]);
    for (char **setting = environ; *setting; setting++) {
        char *const name = name_of(*setting), *const hash = hashed(name);
        if (!env_get(recorded->items, name) &&
            (is_never_kept(name, *setting) || strvec_has(recorded, hash)))
            strvec_add(env, *setting);
        free(name);
        free(hash);
    }
}
