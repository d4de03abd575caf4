#include "inject/watch/channel.h"

#include "base/hash.h"
#include "base/text.h"

struct channel_slot *channel_slot(struct channel *channel, const char *name)
{
    for (uint64_t at = hash_text(HASH_START, name);; at++) {
        struct channel_slot *const slot = &channel->slots[at & (channel->slot_count - 1)];
        if (!slot->name || text_is((const char *)channel + slot->name, name))
            return slot;
    }
}
