/* Lets configurations share the disk blocks of equal texts. The file system compares the files and
 * keeps them apart, so a write to one never shows in another, as it would through a hard link. */
#ifndef RECORD_SHARE_H
#define RECORD_SHARE_H

#include "record/config.h"

/* Offers each text in config's folder with its namesakes in an output folder's configurations. Does
 * nothing on a file system that cannot share. */
void share_texts(const struct config *config, const char *out);

#endif
