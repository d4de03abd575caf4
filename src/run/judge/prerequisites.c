/* hook/rules.c has each make print its folder, and then a paragraph for each file that it knows:
 *
 *     cfg.h: cfg.in | stamps
 *     #  File has been updated.                     that is, considered
 *     #  recipe to execute (from 'Makefile', line 3):
 *     <tab>sed s/@V@/$(V)/ cfg.in >$@
 */
#include "run/judge/prerequisites.h"

#include "base/buf.h"
#include "base/fs.h"
#include "base/path.h"
#include "base/text.h"
#include "inject/wire/look.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct visitor {
    bool (*wants)(const char *target, void *context);
    void (*visit)(const char *target, const char *prerequisite, void *context);
    void *context;
};

static void take_rule(const struct visitor *visitor, const char *folder, char *rule)
{
    char *const target = path_join(folder, strsep(&rule, ":"));
    struct strvec names = {0};

    if (rule && visitor->wants(target, visitor->context))
        strvec_split(&names, strsep(&rule, "|"), ": ");
    for (size_t i = 0; i < names.count; i++) {
        char *const path = path_join(folder, names.items[i]);
        visitor->visit(target, path, visitor->context);
        free(path);
    }
    strvec_free(&names);
    free(target);
}

static void read_rules(const struct visitor *visitor, FILE *file)
{
    struct buf folder = {0}, rule = {0};
    bool is_considered = false;
    char *line = NULL;

    for (size_t capacity = 0; getline(&line, &capacity, file) > 0;) {
        line[strcspn(line, "\n")] = '\0';
        if (!strchr("#\t", *line)) {
            rule.length = 0;
            buf_add_text(folder.data ? &rule : &folder, line);
            is_considered = false;
        } else if (text_is(line, "#  File has been updated.")) {
            is_considered = rule.length > 0;
        } else if (is_considered && text_after(line, "#  recipe to execute")) {
            take_rule(visitor, folder.data, rule.data);
            is_considered = false;
        }
    }
    free(line);
    buf_free(&folder);
    buf_free(&rule);
}

void prerequisites_each(const struct session *session,
                        bool (*wants)(const char *target, void *context),
                        void (*visit)(const char *target, const char *prerequisite, void *context),
                        void *context)
{
    struct strvec names = {0};

    fs_list(session->scratch, &names);
    for (size_t i = 0; i < names.count; i++) {
        char *const path = path_join(session->scratch, names.items[i]);
        FILE *const file = text_after(names.items[i], LOOK_RULES_PREFIX) ? fopen(path, "re") : NULL;
        if (file) {
            read_rules(&(struct visitor){wants, visit, context}, file);
            fclose(file);
        }
        free(path);
    }
    strvec_free(&names);
}
