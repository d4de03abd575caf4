#include "run/makeflags.h"

#include "base/buf.h"
#include "base/mem.h"
#include "base/text.h"

#include <ctype.h>
#include <getopt.h>
#include <string.h>

/* The one-letter options that change what a Makefile means, not how make goes about it. */
static const char meaningful[] = "eLrR";

/* Splits at the spaces that no backslash quotes, and leaves the backslashes in. */
static void split(const char *flags, struct strvec *words)
{
    while (flags && *(flags += strspn(flags, " \t"))) {
        const char *const start = flags;
        for (; *flags && !strchr(" \t", *flags); flags++)
            flags += flags[0] == '\\' && flags[1];
        strvec_adopt(words, mem_strndup(start, (size_t)(flags - start)));
    }
}

static bool is_assignment(const char *word)
{
    return word[0] != '-' && strchr(word, '=');
}

static bool assigns(const char *word, const char *variables)
{
    return is_assignment(word) && text_among(mem_strndup(word, strcspn(word, ":+?=")), variables);
}

char *makeflags_for_build(const char *old, const char *jobs)
{
    struct strvec words = {0};
    struct buf flags = {0}, assignments = {0};

    split(old, &words);
    for (size_t i = 0; i < words.count; i++) {
        const char *const word = words.items[i];
        if (is_assignment(word))
            buf_format(&assignments, " %s", word);
        else if (text_after(word, "-I") || text_after(word, "--eval="))
            buf_format(&flags, "%s ", word);
        else if (word[0] == '-' ? word[1] && strchr(meaningful, word[1]) : i == 0)
            for (const char *letter = meaningful; *letter; letter++)
                if (strchr(word, *letter))
                    buf_format(&flags, "-%c ", *letter);
    }
    buf_format(&flags, "%s%s%s", jobs, assignments.data ? " --" : "",
               assignments.data ? assignments.data : "");
    return buf_take(&flags);
}

char *makeflags_without(const char *old, const char *variables)
{
    struct strvec words = {0}, kept = {0};

    split(old, &words);
    for (size_t i = 0; i < words.count; i++)
        if (!assigns(words.items[i], variables))
            strvec_add(&kept, words.items[i]);
    return strvec_join(&kept, " ");
}

void makeflags_of_command(const struct strvec *argv, const char *variables, struct strvec *words)
{
    static const struct option options[] = {
        {"file", required_argument, NULL, 'f'},
        {"makefile", required_argument, NULL, 'f'},
        {"include-dir", required_argument, NULL, 'I'},
        {"eval", required_argument, NULL, 'E'},
        {"directory", required_argument, NULL, 'C'},
        {"environment-overrides", no_argument, NULL, 'e'},
        {"no-builtin-rules", no_argument, NULL, 'r'},
        {"no-builtin-variables", no_argument, NULL, 'R'},
        {0},
    };

    optind = opterr = 0;
    for (int option; (option = getopt_long((int)argv->count, argv->items,
                                           "-C:E:f:I:o:W:j::l::O::eLrR", options, NULL)) != -1;) {
        const char *const value = optarg ? optarg : "";
        if (option == 1 && is_assignment(value) && !assigns(value, variables))
            strvec_add(words, value);
        if (strchr(meaningful, option) || strchr("EfI", option))
            strvec_adopt(words, mem_format("-%c%s", option, value));
    }
}

void makeflags_old_files(const struct strvec *words, struct strvec *files)
{
    for (char **word = words->items; word && *word; word++) {
        if (text_among(*word, "-o --old-file --assume-old") && word[1])
            strvec_add(files, *++word);
        else if (text_after(*word, "--old-file=") || text_after(*word, "--assume-old="))
            strvec_add(files, strchr(*word, '=') + 1);
        else if (text_after(*word, "-o"))
            strvec_add(files, *word + strlen("-o"));
    }
}

const char *makeflags_take_jobs(struct strvec *words)
{
    struct strvec kept = {0};
    const char *count = NULL;

    for (size_t i = 0; i < words->count; i++) {
        const char *const word = words->items[i], *const next = words->items[i + 1];
        const char *const joined = text_after(word, text_after(word, "--") ? "--jobs=" : "-j");
        if (text_among(word, "-j --jobs"))
            count = next && isdigit((unsigned char)*next) ? words->items[++i] : count;
        else if (joined)
            count = joined;
        else
            strvec_add(&kept, word);
    }
    *words = kept;
    return count;
}
