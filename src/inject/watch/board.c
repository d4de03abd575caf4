#include "inject/watch/board.h"

#include "base/hash.h"
#include "base/text.h"

struct board_slot *board_slot(struct board *board, const char *name)
{
    for (uint64_t at = hash_text(HASH_START, name);; at++) {
        struct board_slot *const slot = &board->slots[at & (board->slot_count - 1)];
        if (!slot->name || text_is((const char *)board + slot->name, name))
            return slot;
    }
}
