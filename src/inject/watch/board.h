/* The memory that gmpp shares with the processes of one compiler. It holds the disguises, in a
 * hash table, and then the notes that the processes append. A note costs no system call, and
 * survives a compiler that crashes. */
#ifndef WATCH_BOARD_H
#define WATCH_BOARD_H

#include "record/lookup.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#define BOARD_VARIABLE "GMPP_WATCH" /* the board's descriptor, as /proc/PID/fd/N */
#define BOARD_MAGIC UINT64_C(0x6472616f62706d67)

/* Strings are given as offsets from the start of the board. */
struct board_slot {
    uint32_t name, to; /* name is 0 in a free slot */
    enum lookup_kind kind;
};

struct board {
    uint64_t magic;
    uint32_t directory, scratch; /* 0 unless this is a replay */
    bool is_elsewhere;           /* the processes do not run in that directory */
    bool keeps_settings;         /* as in the replay */
    uint32_t slot_count;         /* a power of two */
    uint64_t first_note, size;
    atomic_ullong end; /* of the notes; past size, if they did not fit */
    struct board_slot slots[];
};

struct board_note {
    int64_t size, mtime;
    uint32_t length; /* of the whole note; a multiple of 8 */
    enum lookup_kind kind;
    bool opened; /* the call was open or the like, and no mere test */
    char name[];
};

/* Returns the slot that holds a name, or the free one where it would go. */
struct board_slot *board_slot(struct board *board, const char *name);

#endif
