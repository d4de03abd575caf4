/* What the makes of a build said of their rules as they ended. */
#ifndef JUDGE_RULES_H
#define JUDGE_RULES_H

#include "base/map.h"
#include "base/resolver.h"
#include "inject/wire/session.h"

/* Of a file that the goals led to, or that a make read. */
struct rule {
    struct strvec prerequisites; /* absolute, and else as spelt; less the order-only ones */
    char *goal, *folder; /* if it has a recipe: its name to a make, and where that one ran */
    bool has_recipe;     /* and is not phony */
    bool does_something; /* that recipe is not empty */
    bool fills;          /* nor only a mkdir */
    bool recurses;       /* it starts a make, and so runs even in a dry run */
    bool is_template;    /* it is a copy of a fixed file, as in `config.h: ; cp config.def.h $@` */
    bool is_makefile, is_first; /* a make read it, and started from it */
    bool is_remade;             /* by a make that reads it, which does so even in a dry run */
};

/* {0} is an empty one. */
struct rules {
    struct map files;    /* from a located path to its rule */
    struct map patterns; /* the names of an INPUT_PATTERNS */
    struct resolver *resolver;
};

/* Takes in what the makes have said that have ended since the last call. */
void rules_read(struct rules *rules, const struct session *session);
/* Adds to a set the located paths of all that a file is made from. */
void rules_add_sources(const struct rules *rules, const char *path, struct map *sources);
/* Tells whether a rule has a prerequisite such as FORCE, so that it has run. */
bool rules_is_forced(const struct rule *rule);

#endif
