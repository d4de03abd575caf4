/* One machine and no network: every message goes through shared memory. */
#include "conduit.h"

int conduit_open(int descriptors[2])
{
    descriptors[0] = descriptors[1] = -1;
    return 0;
}
