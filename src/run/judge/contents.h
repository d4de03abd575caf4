/* What of a file can reach an image: not a script's comments, say. */
#ifndef JUDGE_CONTENTS_H
#define JUDGE_CONTENTS_H

#include "run/judge/needs.h"

/* Returns a digest of that, or {0} for a folder, a placeholder and what is gone. known remembers
 * them, since every unit may name one file, such as a compiler that lies in the tree. */
struct digest contents_digest(struct map *known, const char *path, enum need_kind kind);

#endif
