/* The file is one line of text, then a record for each pair of cards. A record of zeros means
 * "never set", so the file is mostly holes. Holding a port is a lock on one byte, which the kernel
 * drops however the process ends.
 *
 * A port that offers buffers has a mailbox, a file beside the state file: first the number of
 * buffers of each priority and size, then the messages. As with a card, a sender learns whether
 * its message was taken without the receiving program having to run. */
#include "gm/sim/state.h"

#include "base/mem.h"

#include <errno.h>
#include <fcntl.h>
#include <gm.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#define MAGIC "gm-sim state 1, fabric "
enum {
    HEADER_LENGTH = sizeof MAGIC + 16,
    MUTEX_BYTE = 0,
    COUNTS_LENGTH = MAIL_PRIORITIES * MAIL_SIZES
};

struct record {
    unsigned char is_set;
    struct gmroute route;
};

static struct flock one_byte(short type, off_t at)
{
    return (struct flock){.l_type = type, .l_whence = SEEK_SET, .l_start = at, .l_len = 1};
}

static bool set_lock(const struct state *state, int command, short type, off_t at)
{
    const struct flock lock = one_byte(type, at);

    while (fcntl(state->fd, command, &lock) != 0)
        if (errno != EINTR)
            return false;
    return true;
}

/* Keeps other processes out until unlock_state. */
static void lock_state(const struct state *state)
{
    set_lock(state, F_SETLKW, F_WRLCK, MUTEX_BYTE);
}

static void unlock_state(const struct state *state)
{
    set_lock(state, F_SETLK, F_UNLCK, MUTEX_BYTE);
}

static off_t port_byte(struct mail_address port)
{
    return MUTEX_BYTE + 1 + (off_t)port.card * GM_NUM_PORTS + port.port_id;
}

static bool is_held(const struct state *state, struct mail_address port)
{
    struct flock lock = one_byte(F_WRLCK, port_byte(port));

    /* Unlike F_GETLK, this sees the locks of our own process too. */
    return fcntl(state->fd, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

static off_t record_place(const struct state *state, uint32_t from, uint32_t to)
{
    return HEADER_LENGTH + ((off_t)from * state->card_count + to) * (off_t)sizeof(struct record);
}

void state_get_route(const struct state *state, uint32_t from, uint32_t to, struct gmroute *route)
{
    struct record record;

    lock_state(state);
    const ssize_t got = pread(state->fd, &record, sizeof record, record_place(state, from, to));
    unlock_state(state);
    if (got != sizeof record || !record.is_set)
        return;
    *route = record.route;
    if (route->length > GMROUTE_MAX_HOPS)
        route->length = GMROUTE_NONE;
}

bool state_set_route(const struct state *state, uint32_t from, uint32_t to,
                     const struct gmroute *route)
{
    const struct record record = {.is_set = 1, .route = *route};

    lock_state(state);
    const ssize_t put = pwrite(state->fd, &record, sizeof record, record_place(state, from, to));
    unlock_state(state);
    return put == sizeof record;
}

/* Each fabric has its own default file, so that changing GM_SIM_MAP alone works. */
static char *choose_path(struct state *state, uint64_t hash)
{
    const char *const temporary = getenv("TMPDIR");
    char *const folder =
        mem_format("%s/gm-sim-%u", temporary && *temporary ? temporary : "/tmp", geteuid());
    char *fault = NULL;
    struct stat info;

    if ((mkdir(folder, 0700) != 0 && errno != EEXIST) || lstat(folder, &info) != 0)
        fault = mem_format("%s: %s", folder, strerror(errno));
    else if (!S_ISDIR(info.st_mode) || info.st_uid != geteuid() || (info.st_mode & 022))
        fault = mem_format("%s is not a private folder of yours; name a file instead", folder);
    else
        state->path = mem_format("%s/%016" PRIx64, folder, hash);
    free(folder);
    return fault;
}

/* Starts an empty file, and checks any other. Returns NULL, or what is wrong. */
static const char *settle_header(const struct state *state, uint64_t hash)
{
    char wanted[HEADER_LENGTH + 1], found[HEADER_LENGTH] = "";
    struct stat info;

    snprintf(wanted, sizeof wanted, MAGIC "%016" PRIx64 "\n", hash);
    if (fstat(state->fd, &info) != 0 || !S_ISREG(info.st_mode))
        return "it is not a regular file";
    const ssize_t got = pread(state->fd, found, sizeof found, 0);
    if (got < 0 || (got == 0 && pwrite(state->fd, wanted, HEADER_LENGTH, 0) != HEADER_LENGTH))
        return strerror(errno);
    if (got == 0)
        return NULL;
    if (memcmp(found, MAGIC, sizeof MAGIC - 1) != 0)
        return "it is not a state file of this simulator, and is left alone";
    if (memcmp(found, wanted, HEADER_LENGTH) != 0)
        return "it holds the tables of another fabric; remove it, or name another file";
    if ((size_t)(info.st_size - HEADER_LENGTH) % sizeof(struct record) != 0)
        return "it is cut off; remove it to start afresh";
    return NULL;
}

/* In a program started with stderr closed, messages must not land in the file. */
static int open_above_streams(const char *path)
{
    const int low = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (low < 0 || low > STDERR_FILENO)
        return low;
    const int high = fcntl(low, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(low);
    return high;
}

char *state_open(struct state *state, const char *path, uint64_t hash, uint32_t card_count)
{
    *state = (struct state){.path = path ? mem_strdup(path) : NULL, .card_count = card_count};
    char *const no_path = path ? NULL : choose_path(state, hash);
    if (no_path)
        return no_path;

    state->fd = open_above_streams(state->path);
    char *const absolute = state->fd < 0 ? NULL : realpath(state->path, NULL);
    if (!absolute)
        return mem_format("%s: %s", state->path, strerror(errno));
    free(state->path);
    state->path = absolute;

    if (!set_lock(state, F_SETLKW, F_WRLCK, MUTEX_BYTE))
        return mem_format("%s: cannot lock it: %s", state->path, strerror(errno));
    const char *const fault = settle_header(state, hash);
    unlock_state(state);
    return fault ? mem_format("%s: %s", state->path, fault) : NULL;
}

void state_close(struct state *state)
{
    if (state->path && state->fd >= 0)
        close(state->fd);
    free(state->path);
    *state = (struct state){0};
}

static char *box_name(const struct state *state, struct mail_address port)
{
    return mem_format("%s.mail-%u-%u", state->path, port.card, port.port_id);
}

static void remove_box(const struct state *state, struct mail_address port)
{
    char *const name = box_name(state, port);

    unlink(name);
    free(name);
}

bool mail_open(const struct state *state, struct mail_address port)
{
    lock_state(state);
    const bool held = !is_held(state, port) && set_lock(state, F_SETLK, F_WRLCK, port_byte(port));
    if (held)
        remove_box(state, port); /* one left by a process that was killed */
    unlock_state(state);
    return held;
}

void mail_close(const struct state *state, struct mail_address port)
{
    lock_state(state);
    remove_box(state, port);
    set_lock(state, F_SETLK, F_UNLCK, port_byte(port));
    unlock_state(state);
}

/* Locks the state, and returns the mailbox or -1. Either way, box_leave must follow. */
static int box_enter(const struct state *state, struct mail_address port, int flags)
{
    char *const name = box_name(state, port);

    lock_state(state);
    const int box = open(name, O_RDWR | O_NOFOLLOW | O_CLOEXEC | flags, 0666);
    free(name);
    return box;
}

static void box_leave(const struct state *state, int box)
{
    if (box >= 0)
        close(box);
    unlock_state(state);
}

/* Changes a count of buffers by one; false if that would take it below zero. */
static bool count_buffer(int box, unsigned priority, unsigned size, int change)
{
    unsigned char counts[MAIL_PRIORITIES][MAIL_SIZES] = {{0}};

    if (pread(box, counts, sizeof counts, 0) < 0 || counts[priority][size] + change < 0)
        return false;
    counts[priority][size] = (unsigned char)(counts[priority][size] + change);
    return pwrite(box, counts, sizeof counts, 0) == sizeof counts;
}

bool mail_offer(const struct state *state, struct mail_address port, unsigned priority,
                unsigned size)
{
    const int box = box_enter(state, port, O_CREAT);
    const bool offered = box >= 0 && count_buffer(box, priority, size, +1);

    box_leave(state, box);
    return offered;
}

static bool append(int box, const struct mail_envelope *envelope, const void *data)
{
    const struct iovec parts[] = {{(void *)envelope, sizeof *envelope},
                                  {(void *)data, envelope->length}};
    const off_t end = lseek(box, 0, SEEK_END);

    if (writev(box, parts, COUNT_OF(parts)) == (ssize_t)(sizeof *envelope + envelope->length))
        return true;
    if (ftruncate(box, end) == 0)
        count_buffer(box, envelope->priority, envelope->size, +1);
    return false;
}

enum mail_result mail_post(const struct state *state, struct mail_address to,
                           const struct mail_envelope *envelope, const void *data)
{
    enum mail_result result = MAIL_NO_BUFFER;
    const int box = box_enter(state, to, 0);

    if (!is_held(state, to))
        result = MAIL_PORT_CLOSED;
    else if (box >= 0 && count_buffer(box, envelope->priority, envelope->size, -1) &&
             append(box, envelope, data))
        result = MAIL_TAKEN;
    box_leave(state, box);
    return result;
}

void mail_collect(const struct state *state, struct mail_address port, struct buf *mail)
{
    const size_t before = mail->length;
    const int box = box_enter(state, port, 0);

    if (box >= 0 && lseek(box, 0, SEEK_END) > COUNTS_LENGTH &&
        !(lseek(box, COUNTS_LENGTH, SEEK_SET) == COUNTS_LENGTH && buf_read_fd(mail, box) &&
          ftruncate(box, COUNTS_LENGTH) == 0))
        mail->length = before;
    box_leave(state, box);
}
