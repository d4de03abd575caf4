/* What each conduit gives the rest of the library. */
#ifndef CONDUIT_H
#define CONDUIT_H

#include "courier.h"

/* Fills in a descriptor to read from and one to write to; returns -1 on failure. */
int conduit_open(int descriptors[2]);

#endif
