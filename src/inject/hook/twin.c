/* `gen >new; cmp -s new x.h || mv new x.h` leaves an earlier build's x.h alone if it is the same.
 * To learn whose it is, run/carried.c would hide it and start again. Hiding it just before the
 * comparison comes to the same, and is judged in the same way. */
#include "inject/hook/twin.h"

#include "base/text.h"
#include "inject/hook/hook.h"
#include "inject/wire/rawfile.h"
#include "lang/cc/language.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static atomic_uchar *byte_of(const struct stat *status)
{
    return &hook.session->opened[status->st_ino / CHAR_BIT % sizeof hook.session->opened];
}

static bool is_spared(const struct stat *status)
{
    return *byte_of(status) & (1U << status->st_ino % CHAR_BIT);
}

void twin_spare(const struct stat *status)
{
    if (!is_spared(status))
        *byte_of(status) |= (unsigned char)(1U << status->st_ino % CHAR_BIT);
}

static bool have_same_bytes(const char *a, const char *b)
{
    const int first = rawfile_open(AT_FDCWD, a, O_RDONLY);
    const int second = rawfile_open(AT_FDCWD, b, O_RDONLY);
    char one[1 << 12], other[sizeof one];
    ssize_t got;

    while ((got = read(first, one, sizeof one)) > 0 && read(second, other, sizeof other) == got &&
           memcmp(one, other, (size_t)got) == 0)
        continue;
    close(first);
    close(second);
    return got == 0;
}

static void hide_if_twin(const char *old, const char *new)
{
    char located[PATH_MAX];
    struct stat was, is;

    if (language_of_file(old) && rawfile_stat(AT_FDCWD, old, &was, AT_SYMLINK_NOFOLLOW) == 0 &&
        rawfile_stat(AT_FDCWD, new, &is, 0) == 0 && S_ISREG(was.st_mode) && S_ISREG(is.st_mode) &&
        !session_wrote(hook.session, &was) && session_wrote(hook.session, &is) &&
        !is_spared(&was) && was.st_size == is.st_size &&
        hook_locate(AT_FDCWD, old, false, located) && session_holds(hook.session, located) &&
        have_same_bytes(old, new) && unlink(located) == 0)
        journal_note(hook.session, ENTRY_HID, hook.line.id, located, NULL, NULL);
}

void twin_hide(char *const *argv)
{
    size_t count = 0;

    if (!hook.session->hides_twins || !text_among(program_invocation_short_name, "cmp diff"))
        return;
    while (argv[count])
        count++;
    for (size_t i = 1; i <= 2 && count > 2; i++)
        hide_if_twin(argv[count - i], argv[count - 3 + i]);
}
