#include "front/cli/terminal.h"

#include "base/env.h"
#include "base/mem.h"
#include "base/proc.h"
#include "base/text.h"
#include "lang/cc/words.h"

#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

static bool coloured;
static const char *notice;
static pid_t pager = -1;
static int screen = -1; /* stdout, while the pager has its place */

static void start_pager(void)
{
    const char *const chosen = getenv("PAGER");
    struct strvec argv = {0}, env = {0};
    int ends[2];

    words_split(&argv, chosen ? chosen : "less", WORDS_SHELL);
    if (argv.count == 0 || pipe2(ends, O_CLOEXEC) != 0)
        return;
    strvec_add_all(&env, environ);
    /* Show colour, and quit at once if the text fits the screen. */
    const char *const options = getenv("LESS");
    char *const less = mem_format("-R %s", options ? options : "-FX");
    env_set(&env, "LESS", less);
    pager = proc_start(
        &(struct proc){.argv = argv.items, .env = env.items, .in = ends[0], .is_foreground = true});
    if (pager >= 0) {
        /* The pager owns the terminal now, and may quit before it has read everything. */
        signal(SIGINT, SIG_IGN);
        signal(SIGPIPE, SIG_IGN);
        screen = dup(STDOUT_FILENO);
        dup2(ends[1], STDOUT_FILENO);
    }
    close(ends[0]);
    close(ends[1]);
    free(less);
    strvec_free(&argv);
    strvec_free(&env);
}

void terminal_set_notice(const char *line)
{
    notice = line;
}

void terminal_open(void)
{
    const char *const kind = getenv("TERM"), *const refusal = getenv("NO_COLOR");

    if (isatty(STDOUT_FILENO) && !(kind && text_is(kind, "dumb"))) {
        coloured = !refusal || !*refusal;
        start_pager();
    }
    if (notice)
        terminal_print(COLOUR_YELLOW, notice);
}

size_t terminal_width(void)
{
    const char *const chosen = getenv("COLUMNS");
    const long columns = chosen ? strtol(chosen, NULL, 10) : 0;
    struct winsize size;

    if (columns > 0)
        return (size_t)columns;
    if (ioctl(screen >= 0 ? screen : STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0)
        return size.ws_col;
    return SIZE_MAX;
}

bool terminal_has_colour(void)
{
    return coloured;
}

void terminal_write(enum colour colour, const char *text, size_t length)
{
    static const char *const codes[] = {"", "1", "2", "31", "32", "33", "35", "36"};
    const bool paints = coloured && colour != COLOUR_NONE && length > 0;
    const bool ends_line = paints && text[length - 1] == '\n';

    if (paints)
        printf("\033[%sm", codes[colour]);
    if (length > 0)
        fwrite(text, 1, length - ends_line, stdout);
    if (paints)
        fputs(ends_line ? "\033[m\n" : "\033[m", stdout);
}

void terminal_print(enum colour colour, const char *text)
{
    terminal_write(colour, text, strlen(text));
}

void terminal_close(void)
{
    if (pager >= 0) {
        fflush(stdout);
        clearerr(stdout);
        dup2(screen, STDOUT_FILENO);
        proc_wait(pager);
    }
}
