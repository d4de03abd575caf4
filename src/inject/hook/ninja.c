/* Ninja tells a command nothing about its edge. So before its first command, a second Ninja lists
 * every edge, with `-t compdb`. That prints a field a line, of which two matter:
 *
 *     "command": "cc -c a.c -o a.o",
 *     "output": "a.o"
 */
#include "inject/hook/ninja.h"

#include "base/fs.h"
#include "base/text.h"
#include "inject/hook/hook.h"
#include "inject/wire/rawfile.h"

#include <fcntl.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

struct edge {
    const char *command, *output;
};

static const char *manifest = "build.ninja";
static int64_t manifest_time; /* when it was listed; Ninja may make it anew and go on */
static void *edges;

void ninja_start(char **argv)
{
    for (; *argv; argv++)
        if (text_after(*argv, "-f") && ((*argv)[2] || argv[1]))
            manifest = (*argv)[2] ? *argv + 2 : argv[1];
}

static int by_command(const void *left, const void *right)
{
    return strcmp(((const struct edge *)left)->command, ((const struct edge *)right)->command);
}

/* Returns a copy of the line's value if it is that field's, or NULL. A manifest's lines hold no
 * control character but a tab. */
static char *take_value(const char *line, const char *field)
{
    const char *from = text_after(line + strspn(line, " "), field);
    char *const value = from ? strdup(from) : NULL, *to = value;

    for (; to && *from && *from != '"'; from++)
        *to++ = (char)(*from != '\\' ? *from : *++from == 't' ? '\t' : *from);
    if (to)
        *to = '\0';
    return value;
}

static void read_edges(FILE *listing)
{
    char *line = NULL, *command = NULL;
    size_t capacity = 0;

    while (getline(&line, &capacity, listing) > 0) {
        if (!command)
            command = take_value(line, "\"command\": \"");
        char *const output = command ? take_value(line, "\"output\": \"") : NULL;
        struct edge *const edge = output ? malloc(sizeof *edge) : NULL;
        if (edge) {
            *edge = (struct edge){command, output};
            tsearch(edge, &edges, by_command);
            command = NULL;
        } else {
            free(output);
        }
    }
    free(command);
    free(line);
}

static void list_edges(void)
{
    const char *const argv[] = {"ninja", "-f", manifest, "-t", "compdb", NULL};
    int ends[2];

    edges = NULL;
    if (pipe2(ends, O_CLOEXEC) != 0)
        return;
    const pid_t lister = fork();
    if (lister == 0) {
        dup2(ends[1], STDOUT_FILENO);
        HOOK_NEXT(execve)("/proc/self/exe", (char *const *)argv, (char *const[]){NULL});
        _exit(EXIT_FAILURE);
    }
    close(ends[1]);
    FILE *const listing = fdopen(ends[0], "r");
    if (listing) {
        read_edges(listing);
        fclose(listing);
    }
    if (lister > 0)
        waitpid(lister, NULL, 0);
}

const char *ninja_output(const char *command)
{
    struct stat status;

    if (rawfile_stat(AT_FDCWD, manifest, &status, 0) == 0 &&
        fs_nanoseconds(status.st_ctim) != manifest_time) {
        manifest_time = fs_nanoseconds(status.st_ctim);
        list_edges();
    }
    struct edge *const *const found = tfind(&(struct edge){command, NULL}, &edges, by_command);
    return found ? (*found)->output : NULL;
}
