#include "run/setup.h"

#include "base/fs.h"
#include "base/home.h"
#include "base/mem.h"
#include "base/path.h"
#include "inject/journal/fill.h"
#include "inject/watch/watch.h"
#include "lang/cc/profile.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void add_compiler(struct session *session, const char *pattern,
                         const struct profile *profile, bool always)
{
    if (session->compiler_count == SESSION_MOST_COMPILERS)
        diag_fatal("more than %d compilers are named; one pattern can cover several",
                   SESSION_MOST_COMPILERS);
    struct named_compiler *const named = &session->compilers[session->compiler_count++];
    FILL_FIELD(named->pattern, pattern);
    FILL_FIELD(named->profile, profile ? profile->path : "");
    named->always = always;
}

struct session *setup_compilers(const struct request *request)
{
    struct session *const session = mem_alloc(1, sizeof *session);
    struct strvec built_in = {0};

    FILL_FIELD(session->watch, home_path(WATCH_LIBRARY));
    for (size_t i = 0; i < request->compilers.count; i++) {
        const char *const text = request->compilers.items[i], *const equals = strchr(text, '=');
        const char *const pattern = mem_strndup(text, strcspn(text, "="));
        if (!*pattern)
            diag_fatal("--compiler takes PATTERN or PATTERN=PROFILE, not '%s'", text);
        const struct profile *const profile = equals ? profile_load(equals + 1) : NULL;
        add_compiler(session, pattern, profile, true);
        for (size_t n = 0; profile && strchr(equals, '/') && n < profile->names.count; n++)
            add_compiler(session, profile->names.items[n], profile, false);
    }
    FILL_FIELD(session->profiles, profile_folder());
    profile_list(&built_in);
    for (size_t i = 0; i < built_in.count; i++) {
        const struct profile *const profile = profile_load(built_in.items[i]);
        for (size_t n = 0; n < profile->names.count; n++)
            add_compiler(session, profile->names.items[n], profile, false);
    }
    return session;
}

char *setup_tree(const struct request *request)
{
    char *const tree = realpath(request->tree, NULL);

    if (tree && !fs_is_folder(tree))
        errno = ENOTDIR;
    else if (tree && access(tree, R_OK | X_OK) == 0)
        return tree;
    diag_fatal("cannot enter %s:", request->tree);
}

struct session *setup_share(struct session *session, const char *scratch, const char *stage)
{
    const char *const path = path_join(scratch, "session");

    fill_start(session);
    FILL_FIELD(session->scratch, scratch);
    FILL_FIELD(session->stage, stage);
    FILL_FIELD(session->journal, path_join(scratch, "journal"));
    FILL_FIELD(session->temporary, path_join(scratch, "tmp"));
    struct session *const shared = fs_write_file(path, session, sizeof *session) &&
                                           fs_write_file(session->journal, "", 0) &&
                                           fs_make_folders(session->temporary)
                                       ? session_attach(path)
                                       : NULL;
    if (!shared)
        diag_fatal("cannot write to the temporary folder %s:", scratch);
    return shared;
}

static char *bring(const struct session *session, const char *scratch, const char *part)
{
    const char *const from = home_path(part);
    char *const to = path_join(scratch, path_base(part));
    bool is_in_sandbox = false;

    for (size_t i = 0; i < SESSION_MOST_ROOTS && *session->roots[i]; i++)
        is_in_sandbox |= path_below(session->roots[i], from) != NULL;
    if (is_in_sandbox ? !fs_copy_file(from, to) : symlink(from, to) != 0)
        diag_fatal("cannot write to the temporary folder %s:", scratch);
    return to;
}

void setup_parts(struct session *session, const char *scratch)
{
    FILL_FIELD(session->shim, bring(session, scratch, "lib/gmpp/gmpp-shim"));
    FILL_FIELD(session->hook, bring(session, scratch, "lib/gmpp/libgmpp-hook.so"));
    FILL_FIELD(session->watch, bring(session, scratch, WATCH_LIBRARY));
    FILL_FIELD(session->fragment, bring(session, scratch, "share/gmpp/mk/inject.mk"));
}
