/* The memory that gmpp shares with the processes of one compiler. It holds the disguises, in a
 * hash table, and then the notes that the processes append. A note costs no system call, and
 * survives a compiler that crashes. */
#ifndef WATCH_CHANNEL_H
#define WATCH_CHANNEL_H

#include "record/lookup.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#define CHANNEL_VARIABLE "GMPP_WATCH" /* the channel's descriptor, as /proc/PID/fd/N */
#define CHANNEL_MAGIC UINT64_C(0x6e61686370706d67)

/* Strings are given as offsets from the start of the channel. */
struct channel_slot {
    uint32_t name, to; /* name is 0 in a free slot */
    enum lookup_kind kind;
};

struct channel {
    uint64_t magic;
    uint32_t directory, scratch; /* 0 unless this is a replay */
    bool is_elsewhere;           /* the processes do not run in that directory */
    bool keeps_settings;         /* as in the replay */
    uint32_t slot_count;         /* a power of two */
    uint64_t first_note, size;
    atomic_ullong end; /* of the notes; past size, if they did not fit */
    struct channel_slot slots[];
};

struct channel_note {
    int64_t size, mtime;
    uint32_t length; /* of the whole note; a multiple of 8 */
    enum lookup_kind kind;
    bool opened; /* the call was open or the like, and no mere test */
    char name[];
};

/* Returns the slot that holds a name, or the free one where it would go. */
struct channel_slot *channel_slot(struct channel *channel, const char *name);

#endif
