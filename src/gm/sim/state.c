/* The file is one line of text, then a record for each pair of cards. A record of zeros means
 * "never set", so the file is mostly holes. Holding a port is a lock on one byte, which the kernel
 * drops however the process ends. */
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
#include <unistd.h>

#define MAGIC "gm-sim state 1, fabric "
enum { HEADER_LENGTH = sizeof MAGIC + 16, MUTEX_BYTE = 0 };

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

void state_lock(const struct state *state)
{
    set_lock(state, F_SETLKW, F_WRLCK, MUTEX_BYTE);
}

void state_unlock(const struct state *state)
{
    set_lock(state, F_SETLK, F_UNLCK, MUTEX_BYTE);
}

static off_t port_byte(uint32_t card, unsigned port_id)
{
    return MUTEX_BYTE + 1 + (off_t)card * GM_NUM_PORTS + port_id;
}

bool state_port_is_held(const struct state *state, uint32_t card, unsigned port_id)
{
    struct flock lock = one_byte(F_WRLCK, port_byte(card, port_id));

    /* Unlike F_GETLK, this sees the locks of our own process too. */
    return fcntl(state->fd, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

bool state_hold_port(const struct state *state, uint32_t card, unsigned port_id)
{
    return !state_port_is_held(state, card, port_id) &&
           set_lock(state, F_SETLK, F_WRLCK, port_byte(card, port_id));
}

void state_release_port(const struct state *state, uint32_t card, unsigned port_id)
{
    set_lock(state, F_SETLK, F_UNLCK, port_byte(card, port_id));
}

static off_t record_place(const struct state *state, uint32_t from, uint32_t to)
{
    return HEADER_LENGTH + ((off_t)from * state->card_count + to) * (off_t)sizeof(struct record);
}

void state_get_route(const struct state *state, uint32_t from, uint32_t to, struct gmroute *route)
{
    struct record record;

    state_lock(state);
    const ssize_t got = pread(state->fd, &record, sizeof record, record_place(state, from, to));
    state_unlock(state);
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

    state_lock(state);
    const ssize_t put = pwrite(state->fd, &record, sizeof record, record_place(state, from, to));
    state_unlock(state);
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
    state_unlock(state);
    return fault ? mem_format("%s: %s", state->path, fault) : NULL;
}

void state_close(struct state *state)
{
    if (state->path && state->fd >= 0)
        close(state->fd);
    free(state->path);
    *state = (struct state){0};
}
