#include "inject/probe/listener.h"

#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "inject/journal/started.h"
#include "inject/probe/fate.h"

#include <string.h>
#include <unistd.h>

/* These run a command for their caller, and draw nothing from its failure but their own. */
static const char go_betweens[] = "libtool time timeout xargs find flock";

/* Reads a shell's arguments. Returns the name of its script, or NULL if it was given a text. */
static const char *read_shell(const struct started *shell, struct fate_question *question)
{
    const struct strvec *const argv = &shell->argv;
    bool has_text = false;
    struct buf text = {0};
    struct stat status;
    size_t at = 1;

    for (; at < argv->count && strchr("-+", *argv->items[at]); at++) {
        const char *const word = argv->items[at];
        if (*word != '-' || word[1] == '-')
            continue;
        has_text |= strchr(word, 'c') != NULL;
        question->exits_on_error |= strchr(word, 'e') != NULL;
        if (text_ends(word, "o") && at + 1 < argv->count)
            question->exits_on_error |= text_is(argv->items[++at], "errexit");
    }
    const char *const operand = at < argv->count ? argv->items[at] : "";
    if (has_text) {
        question->text = operand;
        return NULL;
    }
    const char *const path = path_join(shell->directory, operand);
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size <= SHELL_MOST_BYTES &&
        buf_read_file(&text, path))
        question->text = text.data;
    return path_base(operand);
}

/* Returns what the starter of a command would do if it failed. */
static struct fate_answer ask_starter(FILE *journal, const struct started *command,
                                      const char *output, bool *is_script)
{
    struct fate_question question = {.argv = command->argv.items, .output = output};
    const char *name = command->starter;

    if (command->by > TRAIL_BY_PROGRAM) {
        const struct started shell = started_load(journal, command->by);
        name = read_shell(&shell, &question);
    }
    *is_script = name != NULL;
    if (name && text_among(name, go_betweens))
        return (struct fate_answer){FATE_FATAL, FATE_FATAL, SHELL_TO_CALLER};
    return question.text && question.argv
               ? fate_ask(&question)
               : (struct fate_answer){FATE_UNKNOWN, FATE_UNKNOWN, SHELL_TO_CALLER};
}

/* `if $(MAKE) have-x` is a probe, but `$(MAKE) -C sub || echo skipped` is a whole build. */
static bool has_goal(const struct started *make, const char *target)
{
    for (size_t i = 1; i < make->argv.count; i++)
        if (*target && text_is(path_base(make->argv.items[i]), path_base(target)))
            return true;
    return false;
}

/* Nobody throws away a whole build's errors, as in `if $(MAKE) -C try 2>/dev/null`. */
static bool is_silenced(const struct line *line)
{
    struct stat null;

    return stat("/dev/null", &null) == 0 && line->errors == null.st_ino;
}

struct listeners listener_find(const struct session *session, const struct line *line,
                               const char *output)
{
    FILE *const journal = fopen(session->journal, "re");
    struct listeners listeners = {0};
    struct started command = started_load(journal, line->command);
    bool is_heard = true, is_script;

    /* A shell may have redirected its own stdout, and then turned into this process. */
    if (command.by == TRAIL_BY_DRIVER && line_inode(STDOUT_FILENO) != line->output)
        listeners.output = SHELL_TO_OWN_FILE;
    for (bool is_nearest = true; is_heard && command.number && command.by != TRAIL_BY_DRIVER;
         is_nearest = false, command = started_load(journal, command.above)) {
        const struct fate_answer answer = ask_starter(journal, &command, output, &is_script);
        /* A wrapper script runs "$@" in many places, for many compilers. */
        const enum fate fate = is_script && answer.most >= FATE_TESTED && answer.least < FATE_TESTED
                                   ? FATE_UNKNOWN
                                   : answer.most;
        *(is_script ? &listeners.script : &listeners.recipe) |= fate == FATE_TESTED;
        listeners.afar |= fate == FATE_DROPPED;
        listeners.unknown |= fate == FATE_UNKNOWN;
        if (answer.output != SHELL_TO_CALLER && listeners.output == SHELL_TO_CALLER)
            listeners.output = is_nearest ? answer.output : SHELL_TO_SHARED_FILE;
        is_heard = fate != FATE_DROPPED;
    }
    const struct started make = started_load(journal, is_heard ? command.above : 0);
    if (make.by > TRAIL_BY_PROGRAM &&
        ask_starter(journal, &make, output, &is_script).least == FATE_TESTED)
        *(has_goal(&make, line->target) || is_silenced(line) ? &listeners.recipe
                                                             : &listeners.afar) = true;
    if (journal)
        fclose(journal);
    return listeners;
}
