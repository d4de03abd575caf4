/* A pipe. It keeps no boundaries, so one message at a time may be on its way. */
#include "conduit.h"

#include <unistd.h>

int conduit_open(int descriptors[2])
{
    return pipe(descriptors);
}
