#include "record/depfile.h"

#include "base/buf.h"
#include "base/path.h"
#include "base/strvec.h"
#include "lang/cc/language.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

/* Reads a line with its continuations, less any comment. Returns '\n', EOF, or a byte that no plain
 * rule has. */
static int read_rule(FILE *file, struct buf *rule)
{
    bool in_comment = false;
    int byte;

    rule->length = 0;
    buf_add_text(rule, "");
    while ((byte = getc_unlocked(file)) != EOF && byte != '\n') {
        const bool is_escaped = byte == '\\';
        byte = is_escaped ? getc_unlocked(file) : byte;
        in_comment |= byte == '#' && !is_escaped;
        if (byte == 0 ||
            (!in_comment && (strchr("=$;|%", byte) || (byte == '\t' && !rule->length))))
            break;
        if (!in_comment)
            buf_add_char(rule, (char)(byte == '\n' ? ' ' : byte));
    }
    return byte;
}

/* As for `app.ld: app.lds.S config.h`, from the preprocessing of a script. */
static bool is_named_after_source(const char *target, const struct strvec *sources)
{
    const char *const name = path_base(target);

    for (size_t i = 1; i < sources->count; i++)
        if (language_is_source(sources->items[i]))
            return false;
    return sources->count > 0 &&
           strncmp(name, path_base(sources->items[0]), strcspn(name, ".") + 1) == 0;
}

/* A rule is for a compiler's output and lists no object, or is one that -MP adds for a header. */
static enum depfile_verdict judge_rule(char *rule)
{
    char *prerequisites = rule;
    struct strvec targets = {0}, sources = {0};
    bool is_for_object = false, lists_object = false;

    strvec_split(&targets, strsep(&prerequisites, ":"), " \t\r");
    strvec_split(&sources, prerequisites ? prerequisites : "", " \t\r");
    for (size_t i = 0; i < targets.count; i++)
        is_for_object |= language_is_object(targets.items[i]) ||
                         is_named_after_source(targets.items[i], &sources);
    for (size_t i = 0; i < sources.count; i++)
        lists_object |= language_is_object(sources.items[i]);
    const bool is_bare = sources.count == 0 && (prerequisites || targets.count == 0);
    strvec_free(&targets);
    strvec_free(&sources);
    return is_bare                                           ? DEPFILE_BLANK
           : prerequisites && is_for_object && !lists_object ? DEPFILE_YES
                                                             : DEPFILE_NO;
}

enum depfile_verdict depfile_judge(const char *path)
{
    struct stat status;
    FILE *const file =
        !language_of_file(path) && stat(path, &status) == 0 && S_ISREG(status.st_mode)
            ? fopen(path, "re")
            : NULL;
    enum depfile_verdict verdict = file ? DEPFILE_BLANK : DEPFILE_NO;
    struct buf rule = {0};

    for (int end = '\n'; end != EOF && verdict != DEPFILE_NO;) {
        end = read_rule(file, &rule);
        const bool has_colon = strchr(rule.data, ':') != NULL;
        const enum depfile_verdict own =
            end == '\n' || end == EOF ? judge_rule(rule.data) : DEPFILE_NO;
        if (own != DEPFILE_BLANK)
            verdict = own;
        else if (has_colon && verdict == DEPFILE_BLANK) /* it may be the default goal */
            verdict = DEPFILE_NO;
    }
    if (file)
        fclose(file);
    buf_free(&rule);
    return verdict;
}
