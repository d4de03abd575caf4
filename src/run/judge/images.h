/* Finds the targets that are only other forms of a target, as fw.bin and fw.hex are of fw.elf. */
#ifndef JUDGE_IMAGES_H
#define JUDGE_IMAGES_H

#include "record/config.h"
#include "run/judge/history.h"

/* Fills the copies and originals of a configuration whose units have their targets. */
void images_find(const struct history *history, struct config *config);

#endif
