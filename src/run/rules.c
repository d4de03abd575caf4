/* Each make of a build prints its folder, and then a paragraph for each file that it knows:
 *
 *     CURDIR := /work/fw
 *     cfg.h: cfg.in
 *     #  recipe to execute (from 'Makefile', line 3):
 *     <tab>sed s/@V@/$(V)/ cfg.in >$@
 *
 * The comments are in the user's language, so only the shape is read. */
#include "run/rules.h"

#include "base/buf.h"
#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

static bool all_exist(const char *folder, const char *prerequisites)
{
    char *const normal = mem_strndup(prerequisites, strcspn(prerequisites, "|"));
    struct strvec names = {0};
    bool exist = true;

    strvec_split(&names, normal, ": ");
    for (size_t i = 0; i < names.count && exist; i++) {
        char *const path = path_join(folder, names.items[i]);
        exist = fs_exists(path);
        free(path);
    }
    strvec_free(&names);
    free(normal);
    return exist;
}

static void take_rule(const char *folder, char *rule, const struct map *files,
                      struct strvec *targets, struct map *forced)
{
    const char *const name = strsep(&rule, ":");
    char *const spelt = path_join(folder, name);
    char *const path = path_locate(spelt);

    if (rule && map_find(files, path)) {
        strvec_add(targets, path);
        if (!all_exist(folder, rule))
            map_add(forced, path);
    }
    free(spelt);
    free(path);
}

void rules_find_targets(FILE *database, const struct map *files, struct strvec *targets,
                        struct map *forced)
{
    struct buf folder = {0}, rule = {0};
    bool is_described = false;
    char *line = NULL;
    size_t capacity = 0;

    while (getline(&line, &capacity, database) > 0) {
        line[strcspn(line, "\n")] = '\0';
        const char *const named = text_after(line, "CURDIR := ");
        if (line[0] == '#') {
            is_described = rule.length > 0 && folder.length > 0;
        } else if (line[0] != '\t') {
            struct buf *const kept = named ? &folder : &rule;
            kept->length = 0;
            buf_add_text(kept, named ? named : line);
            is_described = false;
        } else if (is_described && line[strspn(line, " \t@:")]) {
            take_rule(folder.data, rule.data, files, targets, forced);
            rule.length = 0;
            is_described = false;
        }
    }
    free(line);
    buf_free(&folder);
    buf_free(&rule);
}
