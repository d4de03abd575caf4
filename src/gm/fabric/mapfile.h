/* The .map files of GM-1's mapper tools. */
#ifndef GM_FABRIC_MAPFILE_H
#define GM_FABRIC_MAPFILE_H

#include "gm/fabric/fabric.h"
#include "gm/fabric/reader.h"

/* Reads a map into an empty fabric. If false, the reader has the fault, and fabric stays empty. */
bool mapfile_read(struct reader *reader, struct fabric *fabric);

#endif
