/* What the attempts of one run have learnt about its carried files. */
#ifndef RUN_LEDGER_H
#define RUN_LEDGER_H

#include "base/map.h"
#include "inject/wire/session.h"
#include "record/config.h"

/* A file stays hidden for as long as its owner is CARRIED_BUILDS. */
struct suspect {
    struct carried_file file; /* its path is the sandbox's */
    int64_t mtime;
    int64_t depth;  /* if a rule makes a folder with it inside, how many levels up that is */
    bool is_tried;  /* it has been hidden */
    bool is_listed; /* in the record. Outside git, that is only for one that was tried. */
    bool is_proven; /* the build's, since with other variables it makes the same */
    bool is_twin;   /* the hook hid it; see hook/twin.c */
    bool is_makefile, is_template; /* as in struct rule */
    bool may_be_cache; /* a recipe went by what it holds, as CMake does by CMakeCache.txt */
    bool has_mattered; /* the build can make it, and units are wrong or missing if it does not */
    struct strvec sources; /* the other suspects that make would make it from */
};

struct ledger {
    int shared;          /* a file, in which one attempt leaves them for the next */
    struct map suspects; /* by path */
};

/* Returns an empty one. */
struct ledger ledger_open(void);
/* Returns a path's suspect. A new one is the user's. */
struct suspect *ledger_enter(struct ledger *ledger, const char *path);
/* Returns the suspect at an index below suspects.count. */
struct suspect *ledger_at(const struct ledger *ledger, size_t index);
/* Tells whether a suspect is to be hidden. */
bool ledger_hides(const struct suspect *suspect);
/* Returns the user's name for a path in the sandbox. */
const char *ledger_users_path(const struct session *session, const char *path);
/* Returns a digest of which suspects are to be hidden. It is never {0}. */
struct digest ledger_hidden(const struct ledger *ledger, const struct session *session);
/* Reads what the last attempt saved. */
void ledger_load(struct ledger *ledger, const struct session *session);
/* Saves the suspects for the next attempt. */
void ledger_save(const struct ledger *ledger, const struct session *session);
/* Takes over what later attempts have saved of the files that they took back. */
void ledger_catch_up(struct ledger *ledger, const struct session *session);
/* Returns, packed, the saved suspects that have been tried. */
struct buf ledger_tried(const struct ledger *ledger);
/* Saves those for a run's first attempt. False, and saves none, if any of the files has changed. */
bool ledger_resume(const struct ledger *ledger, const char *bytes, size_t length);

#endif
