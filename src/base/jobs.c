/* The caller works through the pieces itself, in its own slot. Before each piece it looks for a
 * free token, and for each one forks a helper. All draw from one shared counter. Each gives a token
 * back when nothing is left, except the last, whose slot becomes the caller's. Nobody ever waits
 * for a token, so nested calls cannot deadlock. */
#include "base/jobs.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/proc.h"
#include "base/tether.h"
#include "base/text.h"

#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* Shell scripts redirect descriptors below ten as they please. */
enum { FIRST_SAFE_FD = 20 };

static int move_up(int fd)
{
    const int moved = fcntl(fd, F_DUPFD, FIRST_SAFE_FD);
    close(fd);
    return moved;
}

/* Opens the pipe afresh, so that O_NONBLOCK is ours alone. */
static int open_tokens(const char *path)
{
    struct stat status;

    if (stat(path, &status) != 0 || !S_ISFIFO(status.st_mode))
        return -1;
    const int fd = open(path, O_RDWR | O_NONBLOCK);
    return fd < 0 ? -1 : move_up(fd);
}

static int open_tokens_at(long fd)
{
    char path[64];

    snprintf(path, sizeof path, "/proc/self/fd/%ld", fd);
    return fd > STDERR_FILENO ? open_tokens(path) : -1;
}

/* Returns a named pipe as two descriptors, since a make older than 4.4 knows no other form. */
static char *as_descriptors(const char *fifo)
{
    const int reader = move_up(open(fifo, O_RDWR)), writer = move_up(open(fifo, O_WRONLY));
    return mem_format("%d,%d", reader, writer);
}

/* Joins the parent's jobserver. Returns 0 if that worked, or else the slots to make. */
static unsigned join(struct jobs *jobs)
{
    const char *const flags = getenv("MAKEFLAGS");
    const char *auth = NULL, *count = NULL;
    struct strvec words = {0};

    strvec_split(&words, flags ? flags : "", " ");
    for (size_t i = 0; i < words.count && !text_is(words.items[i], "--"); i++) {
        if (text_after(words.items[i], "--jobserver-auth="))
            auth = strchr(words.items[i], '=') + 1;
        else if (text_after(words.items[i], "-j"))
            count = words.items[i];
    }
    if (auth) {
        const char *const fifo = text_after(auth, "fifo:");
        jobs->tokens = fifo ? open_tokens(fifo) : open_tokens_at(strtol(auth, NULL, 10));
        if (fifo && jobs->tokens >= 0)
            auth = as_descriptors(fifo);
    }
    if (auth && jobs->tokens >= 0)
        jobs->flags = mem_format("%s --jobserver-auth=%s", count ? count : "-j", auth);
    /* A parent that counts its jobs but withheld the pipe has given us one slot. */
    const bool serial = auth || (count && text_is(count, "-j1"));
    strvec_free(&words);
    return jobs->tokens >= 0 ? 0 : serial ? 1 : proc_processors();
}

void jobs_open(struct jobs *jobs, unsigned slots)
{
    int ends[2];

    *jobs = (struct jobs){.tokens = -1};
    if (slots == 0 && (slots = join(jobs)) == 0)
        return;
    if (slots == 1) {
        jobs->flags = mem_strdup("");
        return;
    }
    if (pipe(ends) != 0)
        diag_fatal("cannot make a jobserver:");
    const int reader = move_up(ends[0]), writer = move_up(ends[1]);
    for (unsigned i = 1; i < slots && i < JOBS_MOST; i++)
        fs_write_all(writer, "+", 1);
    jobs->tokens = open_tokens_at(reader);
    jobs->flags = mem_format("-j%u --jobserver-auth=%d,%d", slots, reader, writer);
}

bool jobs_take(const struct jobs *jobs, char *token)
{
    return jobs->tokens >= 0 && read(jobs->tokens, token, 1) == 1;
}

void jobs_give(const struct jobs *jobs, char token)
{
    fs_write_all(jobs->tokens, &token, 1);
}

/* What a crew's processes share. */
struct tally {
    atomic_size_t next;
    atomic_long spare; /* slots beyond the caller's own */
    atomic_char token;
};

struct crew {
    const struct jobs *jobs;
    size_t count;
    bool (*work)(size_t, void *);
    void *context;
    struct tally *tally;
};

static bool work_through(const struct crew *crew);

static void release(const struct crew *crew)
{
    if (atomic_fetch_sub(&crew->tally->spare, 1) > 0)
        jobs_give(crew->jobs, crew->tally->token);
}

/* Forks a helper if a token is free, and returns its id; otherwise -1. */
static pid_t hire(const struct crew *crew)
{
    char token;

    if (!jobs_take(crew->jobs, &token))
        return -1;
    crew->tally->token = token;
    crew->tally->spare++;
    tether_group(); /* one serves all */
    const pid_t pid = tether_fork(SIGKILL);
    if (pid == 0) {
        const bool fine = work_through(crew);
        fflush(NULL);
        _exit(fine ? STATUS_FINE : STATUS_FAILED);
    }
    if (pid < 0)
        release(crew);
    tether_outlast(pid);
    return pid;
}

static bool work_through(const struct crew *crew)
{
    pid_t *helpers = NULL, hired;
    size_t helper_count = 0;
    bool fine = true;

    for (size_t piece; (piece = atomic_fetch_add(&crew->tally->next, 1)) < crew->count;) {
        if (crew->tally->next < crew->count && (hired = hire(crew)) > 0)
            *MEM_APPEND(helpers, helper_count) = hired;
        fine &= crew->work(piece, crew->context);
    }
    release(crew);
    for (size_t i = 0; i < helper_count; i++) {
        const int status = proc_wait(helpers[i]);
        if (status > STATUS_FAILED) /* it died in its slot */
            release(crew);
        fine &= status == STATUS_FINE;
    }
    free(helpers);
    return fine;
}

bool jobs_each(const struct jobs *jobs, size_t count, bool (*work)(size_t, void *), void *context)
{
    if (count <= 1)
        return count == 0 || work(0, context);
    struct tally *const tally = mem_share(sizeof *tally);
    const bool fine = work_through(&(struct crew){jobs, count, work, context, tally});
    munmap(tally, sizeof *tally);
    return fine;
}
