#include "run/variables.h"

#include "base/env.h"
#include "base/fs.h"
#include "base/hash.h"
#include "base/mem.h"
#include "base/text.h"
#include "run/conceal.h"
#include "run/makeflags.h"
#include "run/secret.h"
#include "run/withhold.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

/* A repeat is handed the digest of its record's commands. */
#define COMMANDS "GMPP_COMMANDS"

/* MAKEFLAGS is recorded apart, without its jobs and secrets. */
static bool gets_entry(const char *name)
{
    return getenv(name) && !secret_is_passing(name) && !text_is(name, "MAKEFLAGS");
}

static char *hashed(const char *name)
{
    return mem_format("%016" PRIx64, hash_text(HASH_START, name));
}

static const char *choose_salt(void)
{
    uint64_t salt;

    if (getenv(SECRET_SALT))
        return getenv(SECRET_SALT);
    if (getrandom(&salt, sizeof salt, 0) != sizeof salt)
        diag_fatal("cannot get random bytes:");
    return mem_format("%016" PRIx64, salt);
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

/* value starts with its equals sign. A package manager's paths have parts that look like keys. */
static void add_keys(const char *value, struct strvec *keys)
{
    size_t length;

    for (const char *key = value; value[1] != '/' && (key = text_find_key(key, &length));
         key += length)
        if (key[-1] != '/')
            strvec_adopt(keys, mem_strndup(key, length));
}

/* Maps each line of a value that is not kept to its variable, whether the build names that or not:
 * a recipe may print its whole environment. It may print a key alone, or any word if the build
 * names the variable. */
static struct map find_secrets(const struct config *config)
{
    const char *const recorded = mem_format("%s%s", secret_recorded_words(config, true),
                                            strvec_join(&config->environment, "\n"));
    struct map secrets = {0};

    for (char **setting = environ; *setting; setting++) {
        char *const name = env_name(*setting);
        struct strvec lines = {0}, words = {0};
        if (!gets_entry(name))
            continue;
        strvec_split(&lines, getenv(name), "\r\n");
        if (!strvec_has(&config->environment, hashed(name)))
            strvec_split(&words, getenv(name), " \t\r\n\"'");
        for (size_t i = 0; i < words.count; i++)
            if (strlen(words.items[i]) >= CONCEAL_TELLING_BYTES &&
                !secret_is_ordinary(words.items[i]))
                strvec_add(&lines, words.items[i]);
        add_keys(*setting + strlen(name), &lines);
        for (size_t i = 0; i < lines.count; i++)
            if (!secret_is_harmless(lines.items[i], recorded))
                map_enter(&secrets, lines.items[i])->value = name;
    }
    return secrets;
}

/* Returns the first user, with any password, of an address in a text, and sets *length; or NULL. */
static const char *find_login(const char *text, size_t *length)
{
    while ((text = strstr(text, "://"))) {
        text += strlen("://");
        if (text[ *length = strcspn(text, "@/ \t\n")] == '@')
            return text;
    }
    return NULL;
}

/* A remote's address may hold a password. A repeat gets the same by asking git again. */
static void drop_addresses(struct strvec *stamps)
{
    struct strvec kept = {0};
    size_t length;

    for (size_t i = 0; i < stamps->count; i++)
        if (!find_login(stamps->items[i], &length))
            strvec_add(&kept, stamps->items[i]);
    *stamps = kept;
}

/* Keeps the entries whose values this repeat lacks, so that the next one is as careful. An entry
 * with no digest is for a variable that an older record does not tell of. Returns the names. */
static struct strvec carry_lacking(const struct map *named, struct map *entries)
{
    struct strvec lacking = {0}, names = {0};

    strvec_split(&lacking, getenv(SECRET_LACKING) ? getenv(SECRET_LACKING) : "", "\n");
    for (size_t i = 0; i < lacking.count; i++) {
        char *const name = env_name(lacking.items[i]);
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
    const char *const flags = withhold_flags(config);

    withhold_request(config);
    drop_addresses(&config->image.stamps);
    const char *const recorded = secret_recorded_words(config, true), *const salt = choose_salt();
    const struct map named = secret_find_named(config, recorded);
    struct strvec for_compilers = {0};
    struct map entries = {0};

    config_heeded_environment(&for_compilers);
    for (char **setting = environ; *setting; setting++) {
        char *const name = env_name(*setting);
        const char *const value = getenv(name);
        const bool is_named = map_get(&named, name) != NULL;
        if (!gets_entry(name))
            continue;
        const bool is_kept = secret_is_conventional(name, is_named) ||
                             strvec_has(&for_compilers, *setting) ||
                             (is_named && secret_is_harmless(value, recorded));
        map_enter(&entries, name)->value = is_kept    ? *setting
                                           : is_named ? secret_entry(salt, name, value)
                                                      : hashed(name);
    }
    const struct strvec lacking = carry_lacking(&named, &entries);
    for (size_t i = 0; i < entries.count; i++)
        strvec_add(&config->environment, entries.entries[i].value);
    env_set(&config->environment, "MAKEFLAGS", *flags ? flags : NULL);
    env_set(&config->environment, SECRET_SALT, salt);
    strvec_sort_unique(&config->environment);
    const struct map secrets = find_secrets(config);
    for (size_t i = 0; i < config->image.artifact_count; i++)
        conceal_list(&secrets, &config->image.artifacts[i].options);
    return reason_to_stop(config, lacking);
}

bool variables_conceal(struct config *config, const char *log)
{
    struct map secrets = find_secrets(config);
    struct buf text = {0};
    size_t length;

    if (!buf_read_file(&text, log) && errno != ENOENT)
        return false;
    for (const char *at = text.length > 0 ? text.data : ""; (at = find_login(at, &length));) {
        const char *const login = mem_strndup(at, length);
        if (!strchr(login, '$') && (strchr(login, ':') || secret_has_key(login)) &&
            !map_find(&secrets, login))
            map_enter(&secrets, login)->value = mem_strdup("LOGIN");
    }
    conceal_list(&secrets, &config->problems);
    conceal_list(&secrets, &config->caveats);
    const bool is_done =
        !conceal_text(&secrets, &text) || fs_write_file(log, text.data, text.length);
    buf_free(&text);
    return is_done;
}

bool variables_are_same(const struct config *config)
{
    const struct strvec *const recorded = &config->environment;
    const char *const salt = env_get(recorded->items, SECRET_SALT);
    const char *const flags = env_get(recorded->items, "MAKEFLAGS");
    bool are_same =
        salt && text_is(flags ? flags : "", makeflags_for_build(getenv("MAKEFLAGS"), ""));

    for (char **setting = environ; *setting && are_same; setting++) {
        const char *const name = env_name(*setting);
        are_same = !gets_entry(name) || strvec_has(recorded, *setting) ||
                   strvec_has(recorded, hashed(name)) ||
                   strvec_has(recorded, secret_entry(salt, name, getenv(name)));
    }
    for (char **entry = recorded->items; are_same && *entry; entry++)
        are_same = !strpbrk(*entry, "= ") ||
                   text_among(env_name(*entry), SECRET_SALT " MAKEFLAGS") ||
                   getenv(env_name(*entry));
    return are_same;
}

void variables_restore(const struct config *config, struct strvec *env)
{
    const struct strvec *const recorded = &config->environment;
    const char *const salt = env_get(recorded->items, SECRET_SALT);
    struct strvec lacking = {0};

    for (char **setting = environ; *setting; setting++) {
        char *const name = env_name(*setting);
        const bool is_taken = secret_is_passing(name) || strvec_has(recorded, hashed(name));
        /* gmpp 0.2 kept no trace of a variable whose name was like a secret's. */
        const bool is_untold = !salt && !is_taken && !env_get(recorded->items, name);
        if (is_taken || is_untold)
            strvec_add(env, *setting);
        if (is_untold)
            strvec_add(&lacking, name);
    }
    for (char **entry = recorded->items; *entry; entry++) {
        char *const name = env_name(*entry);
        const char *const ours = getenv(name);
        if (strchr(*entry, '=')) {
            env_set(env, name, *entry + strlen(name) + 1);
        } else if (salt && strchr(*entry, ' ')) {
            env_set(env, name, ours);
            if (!ours || !text_is(*entry, secret_entry(salt, name, ours)))
                strvec_add(&lacking, *entry);
        }
    }
    for (char **entry = recorded->items; *entry; entry++)
        if (!strchr(*entry, '='))
            withhold_reveal_flag(env_name(*entry), env);
    env_set(env, SECRET_LACKING, strvec_join(&lacking, "\n"));
    env_set(env, COMMANDS, digest_of_commands(config));
}
