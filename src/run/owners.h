/* What other runs have shown of a carried file. One board cannot tell the user's settings from
 * those that a build for another board left, but the boards of a sweep together can. */
#ifndef RUN_OWNERS_H
#define RUN_OWNERS_H

#include "record/folder.h"
#include "run/ledger.h"
#include "run/request.h"

/* It starts with only out. The records are read when they are first needed. */
struct owners {
    const char *out;
    const struct config *last; /* of the board that asks */
    struct map makings;        /* the files that some board makes, with their contents */
    bool has_read;
};

/* For the board of that name: tells whether a suspect, at the user's path, is the build's. Another
 * board makes the same, or this one's last run made it other than from a template. */
bool owners_know_builds(struct owners *owners, const char *name, const char *path,
                        const struct suspect *suspect);
/* Tells whether the last run of the same request left that very file in the tree. */
bool owners_made_it(const struct request *request, const char *out, const struct config *config,
                    const struct carried_file *file);

/* Starts a new ledger from what the configuration's last run found out, and tells whether it did.
 * That takes the same request and variables, the same carried files, and no edit but to sources. */
bool owners_recall(const struct ledger *ledger, const struct request *request,
                   const struct folder *folder, const char *tree);
/* Keeps the ledger of a complete run for that. */
void owners_remember(const struct ledger *ledger, const struct folder *folder);

/* What the boards of a sweep show of the files that some of them kept. Each may be NULL. */
struct comparison {
    const char *builds;    /* one that another board makes the same, so they must be run again */
    const char *contested; /* why one of them may have given a board wrong units */
};

/* Compares the records of the boards of those names. */
struct comparison owners_compare(const char *out, const struct strvec *names);
/* If a file is contested, says so to the user and to later queries on those boards. Tells whether.
 */
bool owners_object(const char *out, const struct strvec *names, const char *contested);

#endif
