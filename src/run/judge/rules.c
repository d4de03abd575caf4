/* hook/rules.c has each make print its folder, its makefiles, and then a paragraph for each file
 * and each pattern rule that it knows:
 *
 *     cfg.h: cfg.in | stamps
 *     #  File has been updated.                     that is, considered
 *     #  recipe to execute (from 'Makefile', line 3):
 *     <tab>sed s/@V@/$(V)/ cfg.in >$@
 */
#include "run/judge/rules.h"

#include "base/buf.h"
#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/resolver.h"
#include "base/text.h"
#include "inject/wire/look.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* One make's words. */
struct reader {
    struct rules *rules;
    const char *folder;
    struct map makefiles; /* as it spells them */
};

struct paragraph {
    char *heading;
    bool is_considered, is_built_in, is_phony, has_recipe, does_something, fills, recurses,
        does_more_than_copy, fails;
};

static struct rule *rule_named(const struct reader *reader, const char *name)
{
    char *const spelt = path_join(reader->folder, name);
    char *const path = resolver_locate(reader->rules->resolver, spelt);

    free(spelt);
    return map_value(map_adopt(&reader->rules->files, path), sizeof(struct rule));
}

static void take_makefiles(struct reader *reader, char *line)
{
    for (const char *name; (name = strsep(&line, "# "));) {
        if (!*name)
            continue;
        struct rule *const rule = rule_named(reader, name);
        rule->is_makefile = true;
        rule->is_first |= reader->makefiles.count == 0;
        map_add(&reader->makefiles, name);
    }
}

/* A prerequisite of a fixed name matters if the rule is waiting for it. */
static void take_patterns(const struct reader *reader, const char *targets,
                          const char *prerequisites)
{
    struct strvec made = {0}, from = {0};

    strvec_split(&made, targets, " ");
    strvec_split(&from, prerequisites, ": |");
    for (size_t f = 0; f < from.count; f++) {
        const char *const name = path_base(from.items[f]);
        const bool is_fixed = !strchr(name, '%');
        if (is_fixed && fs_holds(reader->folder, from.items[f]))
            continue;
        for (size_t m = 0; m < made.count; m++)
            if (is_fixed || strchr(path_base(made.items[m]), '%'))
                map_adopt(&reader->rules->patterns, path_join(path_base(made.items[m]), name));
    }
    strvec_free(&made);
    strvec_free(&from);
}

static void take_paragraph(const struct reader *reader, struct paragraph paragraph)
{
    const char *const name = strsep(&paragraph.heading, ":");
    struct strvec names = {0};

    if (!name || !paragraph.heading)
        return;
    if (paragraph.has_recipe && !paragraph.is_built_in && strchr(name, '%'))
        take_patterns(reader, name, paragraph.heading);
    if (!paragraph.is_considered)
        return;
    strvec_split(&names, strsep(&paragraph.heading, "|"), ": ");
    struct rule *const rule =
        names.count > 0 || paragraph.has_recipe ? rule_named(reader, name) : NULL;
    if (paragraph.has_recipe && !paragraph.is_phony) {
        if (!rule->has_recipe) {
            rule->goal = mem_strdup(name);
            rule->folder = mem_strdup(reader->folder);
        }
        rule->has_recipe = true;
        rule->does_something |= paragraph.does_something && !paragraph.fails;
        rule->fills |= paragraph.fills;
        rule->recurses |= paragraph.recurses;
        rule->is_template |= names.count == 0 && !paragraph.does_more_than_copy;
        rule->is_remade |= map_find(&reader->makefiles, name) != NULL;
    }
    for (size_t i = 0; i < names.count; i++)
        strvec_adopt(&rule->prerequisites, path_join(reader->folder, names.items[i]));
    strvec_free(&names);
}

/* Returns where a recipe's line copies a file to, to free, if no variable has a say; or NULL. */
static char *fixed_copy(const char *line)
{
    const char *const copy = text_after(line, "cp ") ? line : strstr(line, " cp ");
    struct strvec words = {0};

    for (const char *at = line; (at = strpbrk(at, "$`>")); at++)
        if (!text_after(at, "$@"))
            return NULL;
    if (!copy)
        return NULL;
    char *const command = mem_strndup(copy, strcspn(copy, ";&|)\\"));
    strvec_split(&words, command, " \t");
    char *const destination = mem_strdup(words.items[words.count - 1]);
    strvec_free(&words);
    free(command);
    return destination;
}

/* `test -f config.h || cp config.def.h config.h` may stand in any rule. */
static void take_copy(const struct reader *reader, const char *line, struct paragraph *paragraph)
{
    char *const copy = fixed_copy(line);

    if (copy && !text_is(copy, "$@") && paragraph->is_considered)
        rule_named(reader, copy)->is_template = true;
    paragraph->does_more_than_copy |= !copy && (!text_after(line, "echo ") || strchr(line, '>'));
    free(copy);
}

/* As in kbuild's rule for .config, which only says how to get one. */
static bool is_failure(const char *command)
{
    return text_among(command, "false /bin/false") || text_is(command, "exit 1");
}

static void read_make(struct reader *reader, char *text)
{
    struct paragraph paragraph = {0};

    reader->folder = strsep(&text, "\n");
    take_makefiles(reader, strsep(&text, "\n"));
    for (char *line; (line = strsep(&text, "\n"));) {
        if (!*line) {
            take_paragraph(reader, paragraph);
            paragraph = (struct paragraph){0};
        } else if (*line == '#') {
            paragraph.is_considered |= text_is(line, "#  File has been updated.");
            paragraph.is_built_in |= text_ends(line, "(built-in):");
            paragraph.is_phony |= text_after(line, "#  Phony target") != NULL;
            paragraph.has_recipe |= text_after(line, "#  recipe to execute") != NULL;
        } else if (paragraph.has_recipe) {
            paragraph.does_something |= line[strspn(line, " \t@:")] != '\0';
            paragraph.fails |= is_failure(line + strspn(line, " \t@"));
            paragraph.fills |=
                strchr(line, '>') || !(strcasestr(line, "mkdir") || strstr(line, "echo "));
            paragraph.recurses |= strstr(line, "$(MAKE)") || strstr(line, "${MAKE}") ||
                                  line[strspn(line, " \t@-")] == '+';
            take_copy(reader, line + strspn(line, " \t@-"), &paragraph);
        } else {
            paragraph.heading = line;
        }
    }
    map_free(&reader->makefiles);
}

void rules_read(struct rules *rules, const struct session *session)
{
    struct strvec names = {0};

    if (!rules->resolver)
        rules->resolver = mem_alloc(1, sizeof *rules->resolver);
    fs_list(session->scratch, &names);
    for (size_t i = 0; i < names.count; i++) {
        if (!text_after(names.items[i], LOOK_RULES_PREFIX))
            continue;
        char *const path = path_join(session->scratch, names.items[i]);
        struct buf text = {0};
        if (buf_read_file(&text, path) && text.length > 0)
            read_make(&(struct reader){.rules = rules}, text.data);
        unlink(path);
        buf_free(&text);
        free(path);
    }
    strvec_free(&names);
}

void rules_add_sources(const struct rules *rules, const char *path, struct map *sources)
{
    size_t next = sources->count;

    for (; path; path = next < sources->count ? sources->entries[next++].key : NULL) {
        const struct rule *const rule = map_get(&rules->files, path);
        for (size_t i = 0; rule && i < rule->prerequisites.count; i++) {
            char *const source = resolver_locate(rules->resolver, rule->prerequisites.items[i]);
            map_add(sources, source);
            free(source);
        }
    }
}

bool rules_is_forced(const struct rule *rule)
{
    for (size_t i = 0; i < rule->prerequisites.count; i++)
        if (!fs_exists(rule->prerequisites.items[i]))
            return true;
    return false;
}
