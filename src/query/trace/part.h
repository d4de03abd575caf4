/* A compiler's -dD output, cut into parts where it enters or leaves a file. What <stdio.h> gives is
 * the same in most units, so such a part is stored once, and is read once in a process. */
#ifndef TRACE_PART_H
#define TRACE_PART_H

#include "base/digest.h"
#include "lang/macro/trace.h"
#include "record/store.h"

enum event_kind {
    EVENT_MACRO,
    EVENT_TEXT,
    EVENT_ENTER, /* these three are line markers */
    EVENT_LEAVE,
    EVENT_PLACE,
    EVENT_PASSED, /* the others are in trace/instrument.h */
    EVENT_NUMBERED,
    EVENT_PUSH,
    EVENT_POP,
    EVENT_HAS,
    EVENT_BEGIN,
    EVENT_END
};

/* What a marker names. */
enum place { PLACE_FILE, PLACE_SYSTEM_FILE, PLACE_BUILT_IN, PLACE_COMMAND_LINE };

/* A line of output that means something. */
struct event {
    enum event_kind kind;
    uint32_t number; /* its line by the markers; 0 for the marker that opens a part */
    union {
        struct {
            struct spelt_macro spelling;
            uint32_t run; /* for EVENT_MACRO: how many such events there are in a row, from this one
                             on */
        };
        struct {
            const char *text;
            uint32_t length;
        };
        struct {
            const char *name; /* lasts until exit; only for EVENT_ENTER */
            uint32_t next;    /* the number of the line after it */
            enum place place;
        };
        struct {
            uint32_t directive, line;
        };
    };
};

struct part {
    struct digest digest;
    struct buf text;
    struct dialect dialect;
    struct event *events;
    size_t event_count;
    size_t change_count; /* the most changes of macros that its events make */
    uint32_t last_number;
    unsigned users;
    const struct store *saved_in;
    uint64_t sum; /* see part_fingerprint */
    bool is_summed;
};

/* Appends the parts of an output. */
void part_cut(struct reel *reel, const struct buf *output, struct dialect dialect);
/* Appends a stored part; false if the store does not have it. */
bool part_load(struct reel *reel, struct store *store, struct digest digest,
               struct dialect dialect);
/* Stores a reel's parts. owner is as for store_cache_put. */
void part_save(const struct reel *reel, struct store *store, struct digest owner);
/* Empties a reel. Its parts stay at hand, up to a bound. */
void part_release(struct reel *reel);
/* Returns a sum over the tokens of an output, with or without -dD. Literals are left out, since
 * they may hold the time. */
uint64_t part_fingerprint(const struct reel *reel);

#endif
