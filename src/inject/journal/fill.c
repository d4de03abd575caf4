#include "inject/journal/fill.h"

#include "base/diag.h"
#include "base/fs.h"

#include <string.h>
#include <unistd.h>

void fill_field(char *field, size_t size, const char *text)
{
    if (strlen(text) >= size)
        diag_fatal("%.60s... is longer than %zu bytes", text, size - 1);
    memcpy(field, text, strlen(text) + 1);
}

static int64_t now(clockid_t clock)
{
    struct timespec time;

    clock_gettime(clock, &time);
    return fs_nanoseconds(time);
}

void fill_start(struct session *session)
{
    session->launch = now(CLOCK_REALTIME);
    if (session->start == 0)
        session->start = session->launch;
    /* Files are stamped by a clock that lags by up to a tick. */
    while (now(CLOCK_REALTIME_COARSE) <= session->launch)
        usleep(200);
}
