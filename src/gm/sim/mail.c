/* A port that offers buffers has a mailbox, a file beside the state file: first the number of
 * buffers of each priority and size, then the messages. As with a card, a sender learns whether
 * its message was taken without the receiving program having to run. */
#include "gm/sim/mail.h"

#include "base/mem.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/uio.h>
#include <unistd.h>

enum { COUNTS_LENGTH = MAIL_PRIORITIES * MAIL_SIZES };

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
    state_lock(state);
    const bool held = state_hold_port(state, port.card, port.port_id);
    if (held)
        remove_box(state, port); /* one left by a process that was killed */
    state_unlock(state);
    return held;
}

void mail_close(const struct state *state, struct mail_address port)
{
    state_lock(state);
    remove_box(state, port);
    state_release_port(state, port.card, port.port_id);
    state_unlock(state);
}

/* Locks the state, and returns the mailbox or -1. Either way, box_leave must follow. */
static int box_enter(const struct state *state, struct mail_address port, int flags)
{
    char *const name = box_name(state, port);

    state_lock(state);
    const int box = open(name, O_RDWR | O_NOFOLLOW | O_CLOEXEC | flags, 0666);
    free(name);
    return box;
}

static void box_leave(const struct state *state, int box)
{
    if (box >= 0)
        close(box);
    state_unlock(state);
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

    if (!state_port_is_held(state, to.card, to.port_id))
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
