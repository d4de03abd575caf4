#include "inject/hook/heed.h"

#include "base/text.h"
#include "inject/hook/demand.h"
#include "inject/hook/hook.h"
#include "inject/wire/rawfile.h"
#include "inject/wire/trail.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

/* These lists only save compiles: a program that is on neither gets the real file. */
static const char heed_nothing[] = "rm mv ln chmod chown chgrp mkdir touch echo printf basename "
                                   "dirname realpath readlink env time timeout xargs git make "
                                   "gmake ninja";

bool heed_only_measures(const char *name)
{
    return text_among(name, "ls du stat");
}

enum heed heed_of(const char *name, char *const *argv)
{
    const bool only_logs =
        line_inode(STDOUT_FILENO) == hook.line.output && !(hook.line.flags & LINE_HEARD);

    if (text_among(name, heed_nothing) ||
        (text_is(name, "cmake") && argv[1] && text_is(argv[1], "-E")))
        return HEED_NOTHING;
    return trail_is_shell(name) || text_among(name, "test [") ||
                   (only_logs && heed_only_measures(name))
               ? HEED_EXISTENCE
               : HEED_ALL;
}

/* tar fails if a folder changes while it is being read, as it does when a placeholder is forced. */
static void force_folder(const char *located)
{
    DIR *const folder = HOOK_NEXT(opendir)(located);
    char path[PATH_MAX + NAME_MAX + 2];

    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        snprintf(path, sizeof path, "%s/%s", located, entry->d_name);
        if (rawfile_placeholder(AT_FDCWD, path, NULL))
            demand_file(path);
    }
    if (folder)
        closedir(folder);
}

bool heed_found(int folder, const char *path, const struct stat *status, bool may_measure)
{
    char located[PATH_MAX];
    const int cause = errno;

    if (!hook.session || !(S_ISREG(status->st_mode) || S_ISDIR(status->st_mode)) ||
        !session_wrote(hook.session, status))
        return false;
    const int64_t id = rawfile_placeholder(folder, path, status);
    const bool was_read = id > STEP_FAILED && rawfile_was_read(status);
    const bool is_packed =
        S_ISDIR(status->st_mode) && text_is(program_invocation_short_name, "tar");
    const bool forces = (id != 0 || is_packed) && may_measure && hook.heed == HEED_ALL;
    if ((was_read || hook.heed != HEED_NOTHING) && hook_locate(folder, path, true, located)) {
        journal_note(hook.session, was_read ? ENTRY_PEEKED : ENTRY_TESTED, hook.line.id, located,
                     hook.line.flags & LINE_SHELL ? "$(shell)" : NULL, NULL);
        if (forces)
            (is_packed ? force_folder : demand_file)(located);
    }
    errno = cause;
    return forces;
}
