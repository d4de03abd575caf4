/* own-peak PREFIX COMMAND...
 * Runs a command, and prints the peak resident size in KiB of the largest of its processes whose
 * program's name starts with PREFIX. getrusage would count the compilers too, and sampling would
 * miss brief processes, so each one is stopped as it exits and asked for its high-water mark. */
#include "base/diag.h"
#include "base/text.h"

#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

/* Returns a process's peak in KiB, or 0 if it runs some other program. */
static long peak_of(pid_t pid, const char *prefix)
{
    char path[64], text[PATH_MAX] = "";
    long peak = 0;

    snprintf(path, sizeof path, "/proc/%d/exe", pid);
    if (readlink(path, text, sizeof text - 1) < 0 || !text_after(basename(text), prefix))
        return 0;
    snprintf(path, sizeof path, "/proc/%d/status", pid);
    FILE *status = fopen(path, "r");
    if (!status)
        diag_fatal("%s:", path);
    while (fgets(text, sizeof text, status)) {
        const char *value = text_after(text, "VmHWM:");
        if (value)
            peak = strtol(value, NULL, 10);
    }
    fclose(status);
    return peak;
}

static pid_t start_traced(char **argv)
{
    const long options =
        PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACECLONE | PTRACE_O_TRACEEXIT;
    pid_t child = fork();

    if (child == 0) {
        raise(SIGSTOP);
        execvp(argv[0], argv);
        diag_fatal("%s:", argv[0]);
    }
    if (child < 0 || waitpid(child, NULL, WUNTRACED) < 0 ||
        ptrace(PTRACE_SEIZE, child, NULL, options) < 0 || kill(child, SIGCONT) < 0)
        diag_fatal("cannot trace %s:", argv[0]);
    return child;
}

int main(int argc, char **argv)
{
    diag_program = "own-peak";
    if (argc < 3)
        diag_fatal("usage: own-peak PREFIX COMMAND...");

    pid_t child = start_traced(argv + 2), pid;
    long largest = 0;
    int status = 0;

    while ((pid = waitpid(-1, &status, __WALL)) > 0 && (pid != child || WIFSTOPPED(status))) {
        if (!WIFSTOPPED(status))
            continue;
        int event = status >> 16;
        long peak = event == PTRACE_EVENT_EXIT ? peak_of(pid, argv[1]) : 0;
        if (peak > largest)
            largest = peak;
        ptrace(PTRACE_CONT, pid, NULL, event ? 0L : (long)WSTOPSIG(status));
    }
    if (status != 0 || largest == 0)
        diag_fatal("%s failed, or ran no program named %s", argv[2], argv[1]);
    printf("%ld\n", largest);
    return diag_finish(STATUS_FINE);
}
