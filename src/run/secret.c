#include "run/secret.h"

#include "base/env.h"
#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/proc.h"
#include "base/text.h"
#include "inject/wire/rawfile.h"
#include "lang/cc/language.h"
#include "record/inputs.h"
#include "run/conceal.h"

#include <ctype.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Larger files are data, not makefiles. */
enum { MOST_SEARCHED_BYTES = 4 << 20, MOST_NUMBER_BYTES = 10 };

/* Each of these is one extended glob. */
static const char conventional[] =
    "@(PWD|LC_@(COLLATE|MESSAGES|NUMERIC|TIME)|CC|CXX|CPP|AS|AR|LD|*@(C|CPP|CXX|LD)FLAGS|@(A|AS|AR|"
    "L|Y)FLAGS|LDLIBS|"
    "TARGET_ARCH|VPATH|MAKEFILES|ARCH|CROSS_COMPILE|LIBRARY_PATH|CONFIG_SITE|"
    "PKG_CONFIG?(_PATH|_LIBDIR|_SYSROOT_DIR)|CMAKE_@(BUILD_TYPE|GENERATOR|TOOLCHAIN_FILE|PREFIX_"
    "PATH))";
static const char conventional_if_named[] = "@(HOME|USER|LOGNAME|HOSTNAME|SHELL)";
static const char read_by_interpreters[] = "GNUMAKEFLAGS BASH_ENV PYTHONPATH PERL5LIB M4PATH";
static const char plain_switch[] = "?([0-9]|[0-9][0-9]|y|n|yes|no|on|off|true|false)";
static const char number[] = "@(0[xX]+([[:xdigit:]])|+([0-9.])?([kKmM]))";
static const char passing[] = "@(_|OLDPWD|SHLVL|TMPDIR|TERM|COLUMNS|LINES|MAKELEVEL|MFLAGS|"
                              "MAKE_@(RESTARTS|TERMOUT|TERMERR)|GMPP_*|LD_PRELOAD|*SAN_OPTIONS)";

static bool fits(const char *glob, const char *word)
{
    return fnmatch(glob, word, FNM_EXTMATCH | (glob == plain_switch ? FNM_CASEFOLD : 0)) == 0;
}

bool secret_is_passing(const char *name)
{
    return fits(passing, name);
}

bool secret_is_conventional(const char *name, bool is_named)
{
    return fits(conventional, name) || (is_named && fits(conventional_if_named, name));
}

bool secret_is_possible(const char *name)
{
    return fits("+([_[:alnum:]])", name) && !fits(conventional, name) && !fits(passing, name);
}

bool secret_has_key(const char *word)
{
    size_t length;
    const char *const key = text_find_key(word, &length), *const path = strchr(word, '/');

    return key && !(path && path < key && fs_exists(path));
}

/* A digest would not hide a number such as an address. A key in base 64 may start with a slash. */
bool secret_is_ordinary(const char *word)
{
    if (secret_has_key(word))
        return false;
    return strchr("-.~$", *word) || fits("*$[({]*", word) || fits(plain_switch, word) ||
           fits("/?([[:upper:]])*([-_.[:lower:][:digit:]])?(/*)", word) ||
           (strlen(word) <= MOST_NUMBER_BYTES && fits(number, word));
}

bool secret_is_harmless(const char *value, const char *recorded)
{
    const char *const end = recorded + strlen(recorded);
    struct strvec words = {0};
    bool is_there = true;

    strvec_split(&words, value, " \t\n\"'\\");
    for (size_t i = 0; i < words.count && is_there; i++)
        is_there = conceal_find(recorded, recorded, end, words.items[i]) != NULL;
    strvec_free(&words);
    return is_there || fits(plain_switch, value);
}

char *secret_recorded_words(const struct config *config, bool are_out)
{
    struct map seen = {0};
    struct buf text = {0};

    buf_format(&text, "%s\n", config->tree);
    for (char **word = config->request.items; *word && (are_out || !text_is(*word, "--")); word++)
        if (are_out || !text_after(*word, "--build="))
            buf_format(&text, "%s\n", *word);
    for (size_t u = 0; u < config->unit_count + config->failed_count; u++)
        for (char **word = config->units[u].arguments.items; word && *word; word++)
            if (map_add(&seen, *word))
                buf_format(&text, "%s\n", *word);
    map_free(&seen);
    return buf_take(&text);
}

/* Returns the text of a file that is small enough to search, with spaces for its zero bytes. */
static char *searchable(const char *path)
{
    struct buf text = {0};
    struct stat status;

    if (stat(path, &status) == 0 && status.st_size <= MOST_SEARCHED_BYTES)
        buf_read_file(&text, path);
    for (size_t i = 0; i < text.length; i++)
        if (!text.data[i])
            text.data[i] = ' ';
    buf_add_text(&text, "");
    return buf_take(&text);
}

static bool file_shows(char *path, const char *word)
{
    char *const text = searchable(path);
    const bool shows = strcasestr(text, word);

    free(text);
    free(path);
    return shows;
}

/* Tells whether a word is the project's own: a part of a command, a file's or a program's name,
 * a makefile or a generated file. */
static bool is_projects(const struct config *config, const char *word)
{
    bool is = fs_holds(config->tree, word) || proc_find(word, getenv("PATH")) ||
              strcasestr(secret_recorded_words(config, false), word);

    for (size_t i = 0; i < config->image.artifact_count && !is; i++)
        is = strstr(config->image.artifacts[i].name, word);
    for (size_t i = 0; i < config->image.input_count && !is; i++)
        is = strstr(config->image.inputs[i].path, word);
    for (size_t i = 0; i < config->input_count && !is; i++) {
        const struct input *const input = &config->inputs[i];
        is = strstr(input->path, word) ||
             (input->kind == INPUT_FILE && file_shows(mem_strdup(input->path), word));
    }
    for (size_t i = 0; i < config->file_count && !is; i++) {
        const struct file *const file = &config->files[i];
        is = strstr(file->path, word) ||
             (file->kept && file_shows(path_join(config->folder, config_kept_name(file)), word));
    }
    return is;
}

/* A setting is typed to be repeated, so its ordinary words and the project's own are kept too. So
 * are the short words of a command or a list. */
bool secret_may_be(const struct config *config, const char *name, const char *value)
{
    const char *const lacking =
        mem_format("\n%s", getenv(SECRET_LACKING) ? getenv(SECRET_LACKING) : "");
    struct strvec words = {0};
    bool may = false;

    if (!secret_is_possible(name))
        return false;
    strvec_split(&words, value, " \t\n\"'\\=,");
    for (char **word = words.items; word && *word && !may; word++)
        may =
            (strlen(*word) >= CONCEAL_TELLING_BYTES || (words.count == 1 && !strchr(*word, '/'))) &&
            !secret_is_ordinary(*word) && !is_projects(config, *word);
    strvec_free(&words);
    return may || strstr(lacking, mem_format("\n%s ", name));
}

/* Makefiles compute names too, as in $(DEFINES_$(BOARD)) and $(filter CONFIG_%,$(.VARIABLES)), and
 * scripts take all that start alike. */
static void note_mention(const char *word, bool is_head, bool is_tail, struct map *names)
{
    struct map_entry *const exact = map_find(names, word);

    if (exact)
        exact->value = exact->key;
    for (size_t i = 0; (is_head || is_tail) && strlen(word) > 1 && i < names->count; i++) {
        struct map_entry *const entry = &names->entries[i];
        if ((is_head && text_after(entry->key, word)) || (is_tail && text_ends(entry->key, word)))
            entry->value = entry->key;
    }
}

/* Gives a value to the entry of each name that text has as a word, and frees text. */
static void find_mentions(char *text, struct map *names)
{
    char before = ' ';

    for (char *at = text; before;) {
        const char *const word = at;
        while (isalnum((unsigned char)*at) || *at == '_')
            at++;
        const char after = *at;
        *at = '\0';
        if (at > word)
            note_mention(word, at[-1] == '_', *word == '_' && strchr(")}%", before), names);
        before = after;
        at++;
    }
    free(text);
}

/* A source may be that of a tool which the build runs, and any of its strings may reach getenv. */
static void find_getenv(const char *path, struct map *names)
{
    char *const text = searchable(path);

    for (const char *at = strstr(text, "getenv") ? text : ""; (at = strchr(at, '"'));) {
        const size_t length = strcspn(++at, "\" ");
        if (at[length] == '"')
            find_mentions(mem_strndup(at, length), names);
    }
    free(text);
}

struct map secret_find_named(const struct config *config, const char *recorded)
{
    struct map names = {0};

    for (char **setting = environ; *setting; setting++)
        map_add(&names, env_name(*setting));
    for (size_t i = 0; i < config->input_count; i++) {
        const struct input *const input = &config->inputs[i];
        /* The system's programs name many variables, and are the same for every build. */
        if (input->kind == INPUT_FILE && !language_of_file(input->path) &&
            (path_below(config->top ? config->top : config->tree, input->path) ||
             rawfile_kind(AT_FDCWD, input->path) == FILE_TEXT ||
             rawfile_kind(AT_FDCWD, input->path) == FILE_SCRIPT))
            find_mentions(searchable(input->path), &names);
    }
    for (size_t i = 0; i < config->unit_count; i++)
        find_getenv(path_join(config->tree, config->units[i].source), &names);
    find_mentions(mem_format("%s %s", read_by_interpreters, recorded), &names);
    return names;
}

/* 32 bits show a change, and are too few to find a long secret from. */
char *secret_entry(const char *salt, const char *name, const char *value)
{
    const char *const salted = mem_format("%s %s=%s %s", salt, name, value, salt);

    return mem_format("%s %08" PRIx32, name, (uint32_t)digest_bytes(salted, strlen(salted)).high);
}
