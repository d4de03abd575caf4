#include "run/withhold.h"

#include "base/env.h"
#include "base/mem.h"
#include "base/text.h"
#include "run/conceal.h"
#include "run/makeflags.h"
#include "run/secret.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define BUILD "--build="
#define MARK "withheld:"

/* A word of a shell's command that sets a variable to a value in which nothing is expanded. */
#define LITERAL "+([-+_/=.:@[:alnum:]])"
static const char literal_setting[] =
    "[[:upper:]]*([_[:upper:][:digit:]])=@(" LITERAL "?([\"'])|[\"']" LITERAL "[\"'])";

/* Returns the start of a word as a shell could export it. */
static char *as_name(const char *word, size_t length)
{
    char *const name = mem_strndup(word, length);

    for (char *at = name; *at; at++)
        *at = isalnum((unsigned char)*at) ? *at : '_';
    return name;
}

/* Returns the variable that holds the value of one of make's arguments, as in KEY:=x. make would
 * add that of KEY+=x to KEY's own. */
static char *holder_of(const char *word)
{
    const size_t length = strcspn(word, ":?+=");
    char *const name = *word == '-' ? mem_strndup(word, length) : as_name(word, length);

    return word[length] == '+' && secret_is_possible(name) ? mem_format("%s_ADDED", name) : name;
}

/* What stands for a setting among make's arguments if its value is not kept. */
static char *stand_in(const char *word)
{
    return mem_format("%.*s=${%s}", (int)strcspn(word, "="), word, holder_of(word));
}

static bool holds_any(const char *word, const struct map *values)
{
    for (size_t i = 0; i < values->count; i++)
        if (strstr(word, values->entries[i].key) && secret_has_key(values->entries[i].key))
            return true;
    return false;
}

/* A CI system may write a key into the command itself, as in -DAPI_KEY=x or --token x. */
static void add_keys(const char *command, struct strvec *settings, struct map *values)
{
    struct strvec words = {0};

    strvec_split(&words, command, " \t\n;&|()\"'");
    for (char **word = words.items; word && *word; word++) {
        const char *const start =
            *word + (text_after(*word, "-D") ? strlen("-D") : strspn(*word, "-"));
        const char *const stem = as_name(start, strcspn(start, ":="));
        const bool is_named =
            isalpha((unsigned char)*stem) && strchr(start, '=') && !secret_has_key(stem);
        const char *const value = is_named ? strchr(start, '=') + 1 : *word;
        const char *name = is_named ? stem : "KEY";
        if (!secret_has_key(value) || holds_any(*word, values))
            continue;
        while (env_get(settings->items, name))
            name = mem_format("%s_", name);
        env_set(settings, name, value);
        map_enter(values, value)->value = mem_strdup(name);
    }
}

/* Maps to its variable each value in a --build word: one of our environment's, which the user's
 * shell may have put there, or one that the command itself sets. A value with blanks may be the
 * command. */
static struct map values_in(const char *build)
{
    struct strvec settings = {0}, words = {0};
    struct map values = {0};

    if (strstr(build, "${" MARK))
        return values;
    strvec_add_all(&settings, environ);
    strvec_split(&words, build + strlen(BUILD), " \t\n;&|()");
    for (char **word = words.items; word && *word; word++) {
        const char *const name = env_name(*word);
        if (fnmatch(literal_setting, *word, FNM_EXTMATCH) != 0 || env_get(settings.items, name))
            continue;
        const char *const value = *word + strlen(name) + strspn(*word + strlen(name), "=\"'");
        env_set(&settings, name, mem_strndup(value, strcspn(value, "\"'")));
    }
    for (char **setting = settings.items; setting && *setting; setting++) {
        const char *const value = strchr(*setting, '=');
        if (value && value[1] && !strpbrk(value, " \t\n") &&
            conceal_find(build, build + strlen(BUILD), build + strlen(build), value + 1))
            map_enter(&values, value + 1)->value = env_name(*setting);
    }
    add_keys(build + strlen(BUILD), &settings, &values);
    return values;
}

/* Returns a --build word with a mark for each of some values. */
static char *marked(const char *build, const struct map *marks)
{
    struct buf text = {0};

    buf_add_text(&text, build + strlen(BUILD));
    conceal_text(marks, &text);
    return mem_format(BUILD "%s", text.data);
}

static char *withhold_build(const struct config *config, const char *build)
{
    const struct map values = values_in(build);
    struct map marks = {0};

    for (size_t i = 0; i < values.count; i++) {
        const char *const name = values.entries[i].value, *const value = values.entries[i].key;
        if (secret_may_be(config, name, value)) {
            setenv(name, value, 1);
            map_enter(&marks, value)->value = mem_format(MARK "%s", name);
        }
    }
    return marked(build, &marks);
}

void withhold_request(struct config *config)
{
    char **word = config->request.items;

    for (; !text_is(*word, "--"); word++)
        if (text_after(*word, BUILD))
            *word = withhold_build(config, *word);
    for (; *word; word++) {
        const char *const value = strchr(*word, '=');
        if (value && secret_may_be(config, holder_of(*word), value + 1)) {
            setenv(holder_of(*word), value + 1, 1);
            *word = stand_in(*word);
        }
    }
}

const char *withhold_flags(const struct config *config)
{
    const char *flags = makeflags_for_build(getenv("MAKEFLAGS"), "");
    struct strvec words = {0};

    /* An outer make exports its arguments, but a MAKEFLAGS that the user set may stand alone. */
    strvec_split(&words, strchr(flags, '\\') ? "" : flags, " ");
    for (char **word = words.items; word && *word; word++)
        if (strchr(*word, '=') && secret_has_key(*word) &&
            secret_may_be(config, env_name(*word), strchr(*word, '=') + 1))
            setenv(env_name(*word), strchr(*word, '=') + 1, 0);
    for (char **setting = environ; *setting; setting++) {
        const char *const name = env_name(*setting), *const rest = makeflags_without(flags, name);
        if (!text_is(rest, makeflags_without(flags, "")) &&
            secret_may_be(config, name, getenv(name)))
            flags = mem_format("%s %s", rest, stand_in(name));
    }
    return flags;
}

/* An empty value would turn a recipe's $(DIR)/lib into /lib. */
static const char *our_value(const char *name)
{
    return getenv(name) ? getenv(name) : "withheld";
}

const char *withhold_reveal(const char *word)
{
    return text_is(word, stand_in(word))
               ? mem_format("%s=%s", env_name(word), our_value(holder_of(word)))
               : word;
}

char *withhold_reveal_build(const char *command)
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

void withhold_reveal_flag(const char *name, struct strvec *env)
{
    const char *const flags = env_get(env->items, "MAKEFLAGS");
    struct buf text = {0};

    if (!flags || !strstr(flags, mem_format(" %s", stand_in(name))))
        return;
    buf_format(&text, "%s ", makeflags_without(flags, name));
    for (const char *at = withhold_reveal(stand_in(name)); *at; at++)
        buf_format(&text, "%s%c", *at == '$' ? "$" : strchr(" \t\\", *at) ? "\\" : "", *at);
    env_set(env, "MAKEFLAGS", text.data);
    env_set(env, name, our_value(name));
    buf_free(&text);
}

const char *withhold_missing(const struct config *config)
{
    const char *const flags = env_get(config->environment.items, "MAKEFLAGS");
    const char *const request = strvec_join(&config->request, " ");

    for (char **entry = config->environment.items; entry && *entry; entry++) {
        const char *const name = env_name(*entry), *const word = mem_format("=${%s}", name);
        if (!getenv(name) && (strstr(request, word) || (flags && strstr(flags, word)) ||
                              strstr(request, mem_format("${" MARK "%s}", name))))
            return name;
    }
    return NULL;
}

/* Returns a typed word as a record has it, going by the digests of the values that it withheld. */
static const char *as_recorded(const struct strvec *entries, const char *salt, const char *word)
{
    const char *const value = strchr(word, '=');
    struct map marks = {0};

    if (!text_after(word, BUILD))
        return value && strvec_has(entries, secret_entry(salt, holder_of(word), value + 1))
                   ? stand_in(word)
                   : word;
    const struct map values = values_in(word);
    for (size_t i = 0; i < values.count; i++) {
        const struct map_entry *const each = &values.entries[i];
        if (strvec_has(entries, secret_entry(salt, each->value, each->key)))
            map_enter(&marks, each->key)->value = mem_format(MARK "%s", (char *)each->value);
    }
    return marked(word, &marks);
}

bool withhold_same_request(const struct config *config, const struct strvec *request)
{
    const char *const salt = env_get(config->environment.items, SECRET_SALT);
    bool is_same = request->count == config->request.count;

    for (size_t i = 0; i < request->count && is_same; i++) {
        const char *const word = request->items[i], *const recorded = config->request.items[i];
        is_same = text_is(recorded, word) ||
                  (salt && text_is(recorded, as_recorded(&config->environment, salt, word)));
    }
    return is_same;
}
