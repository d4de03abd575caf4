#include "inject/shim/stamps.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/proc.h"
#include "base/text.h"
#include "inject/journal/unprefix.h"

#include <ctype.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A repeat may ask more often than the run did. It then gets the last answer again, but not for
 * ever, since it may be waiting for the clock. */
enum { MOST_REPEATS = 1000, MOST_BYTES = 1 << 20 };

enum question { ASKS_STAMP, ASKS_NOTHING, ASKS_MORE };

static char *place_of(const char *scratch, const char *name)
{
    return mem_format("%s/stamps/%s", scratch, name);
}

static bool has_option(char *const *words, const char *globs)
{
    struct strvec list = {0};
    bool has = false;

    strvec_split(&list, globs, " ");
    for (; *words && !has; words++)
        has = strvec_matches(&list, *words);
    strvec_free(&list);
    return has;
}

/* The list of tracked files is one of the record's inputs. */
static enum question question_of_git(char *const *words)
{
    for (words++; *words && **words == '-'; words++)
        words += text_among(*words, "-C -c --git-dir --work-tree") && words[1];
    if (!*words || text_among(*words, "version update-index check-ignore") ||
        (text_is(*words, "ls-files") &&
         !has_option(words, "-[modsk]* --mod* --oth* --del* --stage")) ||
        (text_is(*words, "rev-parse") && has_option(words, "--show-* --*-dir --git-path --is-*")))
        return ASKS_NOTHING;
    if ((text_is(*words, "config") && has_option(words, "-f* --file* --blob*")) ||
        has_option(words, "--no-index"))
        return ASKS_MORE;
    return text_among(*words, "describe rev-parse rev-list log status diff diff-index diff-files "
                              "symbolic-ref name-rev branch tag show-ref for-each-ref merge-base "
                              "config remote") ||
                   (text_is(*words, "show") && has_option(words, "-s --no-patch --quiet -q")) ||
                   (text_is(*words, "submodule") && has_option(words, "status"))
               ? ASKS_STAMP
               : ASKS_MORE;
}

static char *name_of_question(const struct shim *shim)
{
    char *const digits = mem_alloc(DIGEST_TEXT_BYTES, 1);
    struct buf text = {0};

    buf_format(&text, "%s\n%s", path_resolve("."), path_base(shim->program));
    for (char *const *word = shim->argv + 1; *word; word++)
        buf_format(&text, "\n%s", *word);
    unprefix_text(shim->session, text.data);
    digest_format(digest_bytes(text.data, strlen(text.data)), digits);
    return digits;
}

/* Returns how many times the question has been asked, with this one. */
static long count_asking(const char *question)
{
    const int fd = open(question, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    const long count = fs_write_all(fd, "", 1) ? (long)lseek(fd, 0, SEEK_CUR) : 0;

    close(fd);
    return count;
}

/* An answer is the status, the length of what went to stdout, a newline, that, and stderr. */
static void ask(const struct shim *shim, bool is_git, struct buf *answer)
{
    struct buf out = {0}, err = {0};
    struct strvec env = {0};

    strvec_add_all(&env, environ);
    shim_hook(shim, shim->program, is_git ? LINE_PASSIVE : 0, &env);
    const int status = proc_capture(
        &(struct proc){.argv = shim->argv, .program = shim->program, .env = env.items}, &out, &err);
    buf_format(answer, "%d %zu\n", status, out.length);
    buf_add(answer, out.data, out.length);
    buf_add(answer, err.data, err.length);
}

/* A reader that has had enough ends this process, which must not then count as lost. */
static int give(const struct shim *shim, const struct buf *answer)
{
    char *at;
    const int status = (int)strtol(answer->data, &at, 10);
    const size_t told = strtoul(at, &at, 10);
    const char *const out = at + (*at == '\n');
    const size_t left = answer->length - (size_t)(out - answer->data),
                 length = told < left ? told : left;

    shim->session->busy--;
    fs_write_all(STDERR_FILENO, out + length, left - length);
    fs_write_all(STDOUT_FILENO, out, length);
    shim->session->busy++;
    return status;
}

int stamps_answer(const struct shim *shim)
{
    const bool is_git = text_is(path_base(shim->program), "git");
    const enum question kind =
        is_git ? question_of_git(shim->argv)
        : text_is(path_base(shim->program), "date") && has_option(shim->argv, "-f* --file*")
            ? ASKS_NOTHING
            : ASKS_STAMP;
    const char *const question =
        place_of(shim->session->scratch, kind == ASKS_STAMP ? name_of_question(shim) : "more");
    const long count =
        kind != ASKS_NOTHING && fs_make_parents(question) ? count_asking(question) : 0;
    const char *const path = mem_format("%s.%ld", question, count);
    struct buf answer = {0};

    if (kind != ASKS_STAMP)
        shim_become(shim, shim->program, shim->argv, 0);
    if (!buf_read_file(&answer, path) &&
        !(count <= MOST_REPEATS && buf_read_file(&answer, mem_format("%s.last", question)))) {
        ask(shim, is_git, &answer);
        /* CI systems keep their tokens among git's settings, which a repeat can ask for again. */
        if (answer.length <= MOST_BYTES && strlen(answer.data) == answer.length &&
            !(has_option(shim->argv, "config") && text_find_key(answer.data, &(size_t){0})))
            fs_write_file(path, answer.data, answer.length);
    }
    buf_add_text(&answer, "");
    return give(shim, &answer);
}

/* A makefile may put an answer into a command. */
static bool is_harmless(const char *answer)
{
    const char *const text = answer + strcspn(answer, "\n");
    const char *const end = *text ? strchr(text + 1, '\n') : NULL;

    return !strpbrk(text, ";&|$`<>()\\\"'") && (!end || !end[1]);
}

/* The answers to one question come in the order of asking. */
void stamps_offer(const char *scratch, const struct config *config)
{
    const struct strvec *const stamps = &config->image.stamps;

    for (size_t i = 0; i < stamps->count; i++) {
        const char *const stamp = stamps->items[i];
        const size_t length = strspn(stamp, "0123456789abcdef.");
        if (stamp[length] != '\n' || length <= DIGEST_TEXT_BYTES ||
            (config->is_foreign && !is_harmless(stamp + length + 1)))
            continue;
        const char *const text = stamp + length + 1;
        char *const path = place_of(scratch, mem_strndup(stamp, length));
        if (!fs_make_parents(path) || !fs_write_file(path, text, strlen(text)) ||
            !fs_write_file(path_with_suffix(path, ".last"), text, strlen(text)))
            diag_fatal("cannot write %s:", path);
        free(path);
    }
}

static int by_number(const void *a, const void *b)
{
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

void stamps_gather(const struct session *session, struct image *image)
{
    struct strvec names = {0};

    fs_list(place_of(session->scratch, ""), &names);
    if (names.count > 0)
        qsort(names.items, names.count, sizeof *names.items, by_number);
    image->asks_git = strvec_has(&names, "more");
    for (size_t i = 0; i < names.count; i++) {
        const char *const suffix = path_suffix(names.items[i]);
        struct buf stamp = {0};
        buf_format(&stamp, "%s\n", names.items[i]);
        if (*suffix && isdigit((unsigned char)suffix[1]) &&
            buf_read_file(&stamp, place_of(session->scratch, names.items[i])))
            strvec_add(&image->stamps, stamp.data);
        buf_free(&stamp);
    }
    strvec_free(&names);
}
