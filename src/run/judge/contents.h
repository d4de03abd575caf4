/* What of a file can reach an image: not a script's comments, say. */
#ifndef JUDGE_CONTENTS_H
#define JUDGE_CONTENTS_H

#include "inject/wire/session.h"
#include "run/judge/needs.h"

struct contents {
    const struct session *session;
    struct map known; /* every unit may name one file, such as a compiler that lies in the tree */
};

/* Returns a digest of that, or {0} for a folder, a placeholder and what is gone. */
struct digest contents_digest(struct contents *contents, const char *path, enum need_kind kind);

#endif
