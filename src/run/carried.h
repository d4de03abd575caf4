/* A carried file is one that git does not track, and that the build went by without having written
 * it: .config, or last week's board.h. This decides whose each is, by hiding it. */
#ifndef RUN_CARRIED_H
#define RUN_CARRIED_H

#include "run/judge/inventory.h"
#include "run/trial.h"

/* In a fresh sandbox, removes what is taken for the build's, and what --clean leaves out. */
void carried_hide(const struct trial *trial, struct session *session);
/* Tells whether a compiler looked in vain for a hidden file. */
bool carried_was_missed(const struct trial *trial);
/* After the build, which ended with that status: takes back the hidden files that are not the
 * build's. Returns why another attempt is needed, or NULL. */
char *carried_judge(const struct trial *trial, int status);
/* Looks for more files to hide, which uses the sandbox up. Returns likewise. */
char *carried_search(const struct trial *trial, const struct inventory *inventory);
/* Outside the sandbox, looks for a sweep's caches to hide, and asks its records about the files in
 * doubt. Returns likewise. */
char *carried_consult(const struct trial *trial);
/* Last, gives the record its list, and names the files that a user must know of. */
void carried_record(const struct trial *trial, struct config *config);

#endif
