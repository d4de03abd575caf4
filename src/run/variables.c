#include "run/variables.h"

#include "base/buf.h"
#include "base/env.h"
#include "base/fs.h"
#include "base/hash.h"
#include "base/map.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/proc.h"
#include "base/text.h"
#include "inject/wire/rawfile.h"
#include "lang/cc/language.h"
#include "record/inputs.h"
#include "run/makeflags.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

/* Larger files are data, not makefiles. A shorter value may be part of a word by chance. */
enum { MOST_SEARCHED_BYTES = 4 << 20, TELLING_BYTES = 8, MOST_NUMBER_BYTES = 10 };

/* A repeat is handed its record's salt, the digest of its commands, and the entries it lacks. */
#define SALT "GMPP_SALT"
#define COMMANDS "GMPP_COMMANDS"
#define LACKING "GMPP_LACKING"
/* In the text of --build, ${withheld:NAME} stands for a value. No shell's script would have it. */
#define BUILD "--build="
#define MARK "withheld:"

/* Each of these is one extended glob. */
static const char conventional[] =
    "@(PWD|LC_@(COLLATE|MESSAGES|NUMERIC|TIME)|CC|CXX|CPP|AS|AR|LD|*@(C|CPP|CXX|LD)FLAGS|@(A|AS|AR|"
    "L|Y)FLAGS|LDLIBS|"
    "TARGET_ARCH|VPATH|MAKEFILES|ARCH|CROSS_COMPILE|LIBRARY_PATH|CONFIG_SITE|"
    "PKG_CONFIG?(_PATH|_LIBDIR|_SYSROOT_DIR)|CMAKE_@(BUILD_TYPE|GENERATOR|TOOLCHAIN_FILE|PREFIX_"
    "PATH))";
static const char conventional_if_named[] = "@(HOME|USER|LOGNAME|HOSTNAME|SHELL)";
static const char plain_switch[] = "?([0-9]|[0-9][0-9]|y|n|yes|no|on|off|true|false)";
static const char number[] = "@(0[xX]+([[:xdigit:]])|+([0-9.])?([kKmM]))";
/* A word of a shell's command that sets a variable to a value in which nothing is expanded. */
#define LITERAL "+([-+_/=.:@[:alnum:]])"
static const char literal_setting[] =
    "[[:upper:]]*([_[:upper:][:digit:]])=@(" LITERAL "?([\"'])|[\"']" LITERAL "[\"'])";
/* These belong to the terminal or the process, and are always the repeat's own. */
static const char passing[] = "@(_|OLDPWD|SHLVL|TMPDIR|TERM|COLUMNS|LINES|MAKELEVEL|MFLAGS|"
                              "MAKE_@(RESTARTS|TERMOUT|TERMERR)|GMPP_*|LD_PRELOAD|*SAN_OPTIONS)";

static bool fits(const char *glob, const char *word)
{
    return fnmatch(glob, word, FNM_EXTMATCH | (glob == plain_switch ? FNM_CASEFOLD : 0)) == 0;
}

static char *name_of(const char *entry)
{
    return mem_strndup(entry, strcspn(entry, strchr(entry, '=') ? "=" : " "));
}

static char *hashed(const char *name)
{
    return mem_format("%016" PRIx64, hash_text(HASH_START, name));
}

/* 32 bits show a change, and are too few to find a long secret from. */
static char *withheld(const char *salt, const char *name, const char *value)
{
    const char *const salted = mem_format("%s %s=%s %s", salt, name, value, salt);

    return mem_format("%s %08" PRIx32, name, (uint32_t)digest_bytes(salted, strlen(salted)).high);
}

/* Makefiles compute names too, as in $(DEFINES_$(BOARD)) and $(filter CONFIG_%,$(.VARIABLES)). */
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
            note_mention(word, at[-1] == '_' && (after == '$' || after == '%'),
                         *word == '_' && strchr(")}%", before), names);
        before = after;
        at++;
    }
    free(text);
}

/* Returns the variable that holds the value of one of make's arguments, as in KEY:=x. make would
 * add that of KEY+=x to KEY's own. */
static char *holder_of(const char *word)
{
    const int length = (int)strcspn(word, ":?+=");

    return mem_format("%.*s%s", length, word, word[length] == '+' ? "_ADDED" : "");
}

/* What stands for a setting among make's arguments if its value is not kept. */
static char *stand_in(const char *word)
{
    return mem_format("%.*s=${%s}", (int)strcspn(word, "="), word, holder_of(word));
}

/* Returns, to free, the words that a record holds whatever the environment is. Make's arguments and
 * the text of --build count only once their secrets are out. */
static char *recorded_words(const struct config *config, bool are_out)
{
    struct map seen = {0};
    struct buf text = {0};

    buf_format(&text, "%s\n", config->tree);
    for (char **word = config->request.items; *word && (are_out || !text_is(*word, "--")); word++)
        if (are_out || !text_after(*word, BUILD))
            buf_format(&text, "%s\n", *word);
    for (size_t u = 0; u < config->unit_count + config->failed_count; u++)
        for (char **word = config->units[u].arguments.items; word && *word; word++)
            if (map_add(&seen, *word))
                buf_format(&text, "%s\n", *word);
    map_free(&seen);
    return buf_take(&text);
}

/* Returns the first place from start at which some text holds a value, or NULL. */
static const char *find_value(const char *text, const char *start, const char *end,
                              const char *value)
{
    const size_t length = strlen(value);

    for (const char *at = start; (at = memmem(at, (size_t)(end - at), value, length)); at++)
        if (length >= TELLING_BYTES || ((at == text || !isalnum((unsigned char)at[-1])) &&
                                        !isalnum((unsigned char)at[length])))
            return at;
    return NULL;
}

static bool is_no_secret(const char *value, const char *recorded)
{
    const char *const end = recorded + strlen(recorded);
    struct strvec words = {0};
    bool is_there = true;

    strvec_split(&words, value, " \t\n\"'\\");
    for (size_t i = 0; i < words.count && is_there; i++)
        is_there = find_value(recorded, recorded, end, words.items[i]) != NULL;
    strvec_free(&words);
    return is_there || fits(plain_switch, value);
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
              strcasestr(recorded_words(config, false), word);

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

/* Tells whether a word is a switch, an option, a path, a reference, or a number such as an address,
 * which its digest would not hide. A key in base 64 may start with a slash. */
static bool is_ordinary(const char *word)
{
    return strchr("-.~$", *word) || fits("*$[({]*", word) || fits(plain_switch, word) ||
           fits("/?([[:upper:]])*([-_.[:lower:][:digit:]])?(/*)", word) ||
           (strlen(word) <= MOST_NUMBER_BYTES && fits(number, word));
}

/* A setting is typed to be repeated, so its ordinary words and the project's own are kept too. So
 * are the short words of a command or a list. */
static bool may_be_secret(const struct config *config, const char *name, const char *value)
{
    const char *const lacking = mem_format("\n%s", getenv(LACKING) ? getenv(LACKING) : "");
    struct strvec words = {0};
    bool may = false;

    if (!fits("+([_[:alnum:]])", name) || fits(conventional, name) || fits(passing, name))
        return false;
    strvec_split(&words, value, " \t\n\"'\\=,");
    for (char **word = words.items; word && *word && !may; word++)
        may = (strlen(*word) >= TELLING_BYTES || (words.count == 1 && !strchr(*word, '/'))) &&
              !is_ordinary(*word) && !is_projects(config, *word);
    strvec_free(&words);
    return may || strstr(lacking, mem_format("\n%s ", name));
}

/* Moves each secret among make's arguments to our environment, where it is treated as any other.
 * Returns the MAKEFLAGS to keep, in which an outer make hands down its own arguments. */
static const char *withhold_settings(struct config *config)
{
    const char *flags = makeflags_for_build(getenv("MAKEFLAGS"), "");
    char **word = config->request.items;

    for (char **setting = environ; *setting; setting++) {
        const char *const name = name_of(*setting), *const rest = makeflags_without(flags, name);
        if (!text_is(rest, makeflags_without(flags, "")) &&
            may_be_secret(config, name, getenv(name)))
            flags = mem_format("%s %s", rest, stand_in(name));
    }
    while (!text_is(*word, "--"))
        word++;
    for (; *word; word++) {
        const char *const value = strchr(*word, '=');
        if (value && may_be_secret(config, mem_strndup(*word, strcspn(*word, ":?+=")), value + 1)) {
            setenv(holder_of(*word), value + 1, 1);
            *word = stand_in(*word);
        }
    }
    return flags;
}

static uint64_t mixed(const char *first, const struct strvec *words)
{
    uint64_t hash = hash_text(HASH_START, first);

    for (size_t i = 0; i < words->count; i++)
        hash = hash_text(hash, words->items[i]);
    return digest_bytes(&hash, sizeof hash).low;
}

/* Sums, since two runs need not find the files in one order. An older record has only the first. */
static char *digest_of_commands(const struct config *config)
{
    uint64_t sum = 0, links = 0;

    for (size_t u = 0; u < config->unit_count + config->failed_count; u++)
        sum += mixed(config->units[u].directory, &config->units[u].arguments);
    for (size_t i = 0; i < config->file_count; i++)
        sum += config->files[i].kept ? config->files[i].digest.low : 0;
    for (size_t i = 0; i < config->image.artifact_count; i++) {
        const struct artifact *const artifact = &config->image.artifacts[i];
        char *const options = strvec_join(&artifact->options, " ");
        /* Concealed options are alike whatever the value was. */
        links += mixed(artifact->name, &artifact->options) +
                 (strstr(options, "${") ? artifact->command.low : 0);
        free(options);
    }
    return config->image.is_known ? mem_format("%016" PRIx64 "%016" PRIx64, sum, links)
                                  : mem_format("%016" PRIx64, sum);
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

static struct map find_named(const struct config *config, const char *recorded)
{
    struct map names = {0};

    for (char **setting = environ; *setting; setting++)
        map_add(&names, name_of(*setting));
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
    find_mentions(mem_strdup(recorded), &names);
    return names;
}

static const char *choose_salt(void)
{
    uint64_t salt;

    if (getenv(SALT))
        return getenv(SALT);
    if (getrandom(&salt, sizeof salt, 0) != sizeof salt)
        diag_fatal("cannot get random bytes:");
    return mem_format("%016" PRIx64, salt);
}

static int longest_first(const void *left, const void *right)
{
    const size_t a = strlen(((const struct map_entry *)left)->key);
    const size_t b = strlen(((const struct map_entry *)right)->key);

    return (a < b) - (a > b);
}

/* One secret may hold another. The result is only to be gone through. */
static struct map sorted(struct map secrets)
{
    if (secrets.count > 0)
        qsort(secrets.entries, secrets.count, sizeof *secrets.entries, longest_first);
    return secrets;
}

/* Maps each line of a value that is not kept to its variable, whether the build names that or not:
 * a recipe may print its whole environment. If the build names it, it may print a word alone. */
static struct map find_secrets(const struct config *config)
{
    const char *const recorded =
        mem_format("%s%s", recorded_words(config, true), strvec_join(&config->environment, "\n"));
    struct map secrets = {0};

    for (char **setting = environ; *setting; setting++) {
        char *const name = name_of(*setting);
        struct strvec lines = {0}, words = {0};
        if (!getenv(name) || fits(passing, name) || text_is(name, "MAKEFLAGS"))
            continue;
        strvec_split(&lines, getenv(name), "\r\n");
        if (!strvec_has(&config->environment, hashed(name)))
            strvec_split(&words, getenv(name), " \t\r\n\"'");
        for (size_t i = 0; i < words.count; i++)
            if (strlen(words.items[i]) >= TELLING_BYTES && !is_ordinary(words.items[i]))
                strvec_add(&lines, words.items[i]);
        for (size_t i = 0; i < lines.count; i++)
            if (!is_no_secret(lines.items[i], recorded))
                map_enter(&secrets, lines.items[i])->value = name;
    }
    return sorted(secrets);
}

static bool conceal(const struct map *secrets, struct buf *text)
{
    bool has_changed = false;

    for (size_t i = 0; i < secrets->count && text->length > 0; i++) {
        const struct map_entry *const secret = &secrets->entries[i];
        const char *from = text->data, *const end = from + text->length;
        struct buf clean = {0};
        for (const char *at; (at = find_value(text->data, from, end, secret->key));
             from = at + strlen(secret->key)) {
            buf_add(&clean, from, (size_t)(at - from));
            buf_format(&clean, "${%s}", (const char *)secret->value);
        }
        if (!clean.data)
            continue;
        buf_add(&clean, from, (size_t)(end - from));
        buf_free(text);
        *text = clean;
        has_changed = true;
    }
    return has_changed;
}

static void conceal_list(const struct map *secrets, const struct strvec *list)
{
    for (char **item = list->items; item && *item; item++) {
        struct buf text = {0};
        buf_add_text(&text, *item);
        conceal(secrets, &text);
        *item = buf_take(&text);
    }
}

/* Maps to its variable each value in a --build word: one of our environment's, which the user's
 * shell may have put there, or one that the command itself sets. A value with blanks may be the
 * command. */
static struct map values_in(const char *build)
{
    struct strvec settings = {0}, words = {0};
    struct map values = {0};

    strvec_add_all(&settings, environ);
    strvec_split(&words, build + strlen(BUILD), " \t\n;&|()");
    for (char **word = words.items; word && *word; word++) {
        const char *const name = name_of(*word);
        if (!fits(literal_setting, *word) || env_get(settings.items, name))
            continue;
        const char *const value = *word + strlen(name) + strspn(*word + strlen(name), "=\"'");
        env_set(&settings, name, mem_strndup(value, strcspn(value, "\"'")));
    }
    for (char **setting = settings.items; setting && *setting; setting++) {
        const char *const value = strchr(*setting, '=');
        if (value && value[1] && !strpbrk(value, " \t\n") &&
            find_value(build, build + strlen(BUILD), build + strlen(build), value + 1))
            map_enter(&values, value + 1)->value = name_of(*setting);
    }
    return sorted(values);
}

/* Returns a --build word with a mark for each secret. With a salt, those are the values that config
 * has withheld; with none they are chosen now, and moved to our environment. */
static char *marked(const struct config *config, const char *salt, const char *build)
{
    const struct map values = strstr(build, "${" MARK) ? (struct map){0} : values_in(build);
    struct map secrets = {0};
    struct buf text = {0};

    for (size_t i = 0; i < values.count; i++) {
        const char *const name = values.entries[i].value, *const value = values.entries[i].key;
        if (salt ? !strvec_has(&config->environment, withheld(salt, name, value))
                 : !may_be_secret(config, name, value))
            continue;
        map_enter(&secrets, value)->value = mem_format(MARK "%s", name);
        if (!salt)
            setenv(name, value, 1);
    }
    buf_add_text(&text, build + strlen(BUILD));
    conceal(&secrets, &text);
    return mem_format(BUILD "%s", text.data);
}

/* A remote's address may hold a password. A repeat gets the same by asking git again. */
static void drop_addresses(struct strvec *stamps)
{
    struct strvec kept = {0};

    for (size_t i = 0; i < stamps->count; i++) {
        bool has_user = false;
        for (const char *at = stamps->items[i]; !has_user && (at = strstr(at, "://"));) {
            at += strlen("://");
            has_user = at[strcspn(at, "@/ \t\n")] == '@';
        }
        if (!has_user)
            strvec_add(&kept, stamps->items[i]);
    }
    *stamps = kept;
}

/* Keeps the entries whose values this repeat lacks, so that the next one is as careful. An entry
 * with no digest is for a variable that an older record does not tell of. Returns the names. */
static struct strvec carry_lacking(const struct map *named, struct map *entries)
{
    struct strvec lacking = {0}, names = {0};

    strvec_split(&lacking, getenv(LACKING) ? getenv(LACKING) : "", "\n");
    for (size_t i = 0; i < lacking.count; i++) {
        char *const name = name_of(lacking.items[i]);
        if (strchr(lacking.items[i], ' '))
            map_enter(entries, name)->value = lacking.items[i];
        if (strchr(lacking.items[i], ' ') || map_get(named, name))
            strvec_add(&names, name);
    }
    return names;
}

static char *reason_to_stop(const struct config *config, struct strvec names)
{
    const char *const expected = getenv(COMMANDS);

    if (names.count == 0 || !expected || text_after(digest_of_commands(config), expected))
        return NULL;
    return mem_format(
        "the build's commands or generated files come out differently, and %s may be why: "
        "the record does not keep %s, and ours may not be the same. Export %s as for the run, or "
        "run gmpp again",
        strvec_join(&names, ", "), names.count > 1 ? "their values" : "its value",
        names.count > 1 ? "them" : "it");
}

char *variables_record(struct config *config)
{
    for (char **word = config->request.items; !text_is(*word, "--"); word++)
        if (text_after(*word, BUILD))
            *word = marked(config, NULL, *word);
    drop_addresses(&config->image.stamps);
    const char *const flags = withhold_settings(config);
    const char *const recorded = recorded_words(config, true), *const salt = choose_salt();
    const struct map named = find_named(config, recorded);
    struct strvec for_compilers = {0};
    struct map entries = {0};

    config_heeded_environment(&for_compilers);
    for (char **setting = environ; *setting; setting++) {
        char *const name = name_of(*setting);
        const char *const value = getenv(name);
        const bool is_named = map_get(&named, name) != NULL;
        if (!value || fits(passing, name) || text_is(name, "MAKEFLAGS"))
            continue;
        const bool is_kept =
            fits(conventional, name) || strvec_has(&for_compilers, *setting) ||
            (is_named && (fits(conventional_if_named, name) || is_no_secret(value, recorded)));
        map_enter(&entries, name)->value = is_kept    ? *setting
                                           : is_named ? withheld(salt, name, value)
                                                      : hashed(name);
    }
    const struct strvec lacking = carry_lacking(&named, &entries);
    for (size_t i = 0; i < entries.count; i++)
        strvec_add(&config->environment, entries.entries[i].value);
    env_set(&config->environment, "MAKEFLAGS", *flags ? flags : NULL);
    env_set(&config->environment, SALT, salt);
    strvec_sort_unique(&config->environment);
    const struct map secrets = find_secrets(config);
    for (size_t i = 0; i < config->image.artifact_count; i++)
        conceal_list(&secrets, &config->image.artifacts[i].options);
    return reason_to_stop(config, lacking);
}

bool variables_conceal(struct config *config, const char *log)
{
    const struct map secrets = find_secrets(config);
    struct buf text = {0};

    conceal_list(&secrets, &config->problems);
    conceal_list(&secrets, &config->caveats);
    if (!buf_read_file(&text, log))
        return errno == ENOENT;
    const bool is_done = !conceal(&secrets, &text) || fs_write_file(log, text.data, text.length);
    buf_free(&text);
    return is_done;
}

/* An empty value would turn a recipe's $(DIR)/lib into /lib. */
static const char *our_value(const char *name)
{
    return getenv(name) ? getenv(name) : "withheld";
}

const char *variables_reveal(const char *word)
{
    return text_is(word, stand_in(word))
               ? mem_format("%s=%s", name_of(word), our_value(holder_of(word)))
               : word;
}

char *variables_reveal_build(const char *command)
{
    struct buf text = {0};

    for (const char *at, *end; (at = strstr(command, "${" MARK)) && (end = strchr(at, '}'));
         command = end + 1) {
        const char *const name = at + strlen("${" MARK);
        buf_add(&text, command, (size_t)(at - command));
        buf_add_text(&text, our_value(mem_strndup(name, (size_t)(end - name))));
    }
    buf_add_text(&text, command);
    return buf_take(&text);
}

const char *variables_missing(const struct config *config)
{
    const char *const flags = env_get(config->environment.items, "MAKEFLAGS");
    const char *const request = strvec_join(&config->request, " ");

    for (char **entry = config->environment.items; entry && *entry; entry++) {
        const char *const name = name_of(*entry), *const word = mem_format("=${%s}", name);
        if (!getenv(name) && (strstr(request, word) || (flags && strstr(flags, word)) ||
                              strstr(request, mem_format("${" MARK "%s}", name))))
            return name;
    }
    return NULL;
}

bool variables_same_request(const struct config *config, const struct strvec *request)
{
    const char *const salt = env_get(config->environment.items, SALT);
    bool is_same = request->count == config->request.count;

    for (size_t i = 0; i < request->count && is_same; i++) {
        const char *const word = request->items[i], *const value = strchr(word, '=');
        const char *const recorded = config->request.items[i];
        if (salt && value && text_is(recorded, stand_in(word)))
            is_same = strvec_has(&config->environment, withheld(salt, holder_of(word), value + 1));
        else
            is_same = text_is(recorded, word) || (salt && text_after(word, BUILD) &&
                                                  text_is(recorded, marked(config, salt, word)));
    }
    return is_same;
}

bool variables_are_same(const struct config *config)
{
    const struct strvec *const recorded = &config->environment;
    const char *const salt = env_get(recorded->items, SALT);
    const char *const flags = env_get(recorded->items, "MAKEFLAGS");
    bool are_same =
        salt && text_is(flags ? flags : "", makeflags_for_build(getenv("MAKEFLAGS"), ""));

    for (char **setting = environ; *setting && are_same; setting++) {
        const char *const name = name_of(*setting);
        are_same = fits(passing, name) || text_is(name, "MAKEFLAGS") || !getenv(name) ||
                   strvec_has(recorded, *setting) || strvec_has(recorded, hashed(name)) ||
                   strvec_has(recorded, withheld(salt, name, getenv(name)));
    }
    for (char **entry = recorded->items; are_same && *entry; entry++)
        are_same = !strpbrk(*entry, "= ") || text_among(name_of(*entry), SALT " MAKEFLAGS") ||
                   getenv(name_of(*entry));
    return are_same;
}

/* Puts our value in the place of a stand-in in MAKEFLAGS. */
static void reveal_in_flags(const char *name, struct strvec *env)
{
    const char *const flags = env_get(env->items, "MAKEFLAGS");
    struct buf text = {0};

    if (!flags || !strstr(flags, mem_format(" %s", stand_in(name))))
        return;
    buf_format(&text, "%s ", makeflags_without(flags, name));
    for (const char *at = variables_reveal(stand_in(name)); *at; at++)
        buf_format(&text, "%s%c", *at == '$' ? "$" : strchr(" \t\\", *at) ? "\\" : "", *at);
    env_set(env, "MAKEFLAGS", text.data);
    env_set(env, name, our_value(name));
    buf_free(&text);
}

void variables_restore(const struct config *config, struct strvec *env)
{
    const struct strvec *const recorded = &config->environment;
    const char *const salt = env_get(recorded->items, SALT);
    struct strvec lacking = {0};

    for (char **setting = environ; *setting; setting++) {
        char *const name = name_of(*setting);
        const bool is_taken = fits(passing, name) || strvec_has(recorded, hashed(name));
        /* gmpp 0.2 kept no trace of a variable whose name was like a secret's. */
        const bool is_untold = !salt && !is_taken && !env_get(recorded->items, name);
        if (is_taken || is_untold)
            strvec_add(env, *setting);
        if (is_untold)
            strvec_add(&lacking, name);
    }
    for (char **entry = recorded->items; *entry; entry++) {
        char *const name = name_of(*entry);
        const char *const ours = getenv(name);
        if (strchr(*entry, '=')) {
            env_set(env, name, *entry + strlen(name) + 1);
        } else if (salt && strchr(*entry, ' ')) {
            env_set(env, name, ours);
            if (!ours || !text_is(*entry, withheld(salt, name, ours)))
                strvec_add(&lacking, *entry);
        }
    }
    for (char **entry = recorded->items; *entry; entry++)
        if (!strchr(*entry, '='))
            reveal_in_flags(name_of(*entry), env);
    env_set(env, LACKING, strvec_join(&lacking, "\n"));
    env_set(env, COMMANDS, digest_of_commands(config));
}
