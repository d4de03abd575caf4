#include "run/roll.h"

#include "base/text.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SIGNALLED = 128, MOST_COMPLAINTS = 5 };

void roll_expect(struct roll *roll, const char *name)
{
    roll->count++;
    if ((int)strlen(name) > roll->width)
        roll->width = (int)strlen(name);
}

static void print_head(const struct roll *roll, const char *name)
{
    fprintf(stderr, "[%*zu/%zu] %-*s  ", snprintf(NULL, 0, "%zu", roll->count), roll->done + 1,
            roll->count, roll->width, name);
}

void roll_begin(const struct roll *roll, const char *name)
{
    if (isatty(STDERR_FILENO)) {
        print_head(roll, name);
        fputs("...\r", stderr);
    }
}

void roll_report(struct roll *roll, const char *name, struct outcome outcome, const char *note)
{
    const bool is_fine = outcome.status == STATUS_FINE;
    struct strvec parts = {0}, lines = {0};

    if (outcome.status == SIGNALLED + SIGINT || outcome.status == SIGNALLED + SIGTERM)
        raise(outcome.status - SIGNALLED);
    print_head(roll, name);
    if (!is_fine)
        strvec_add(&parts, "FAILED");
    strvec_split(&parts, outcome.tally ? outcome.tally : "", "\n");
    if (note)
        strvec_add(&parts, note);
    fprintf(stderr, "%s\n", strvec_join(&parts, "; "));
    roll->done++;
    if (!is_fine)
        strvec_add(&roll->failed, name);
    strvec_split(&lines, outcome.messages ? outcome.messages : "", "\n");
    for (size_t i = 0; i < lines.count; i++)
        if (is_fine)
            map_add(&roll->remarks, lines.items[i]);
        else if (roll->failed.count <= MOST_COMPLAINTS)
            buf_format(&roll->complaints, "%s: %s\n", name, lines.items[i]);
    strvec_free(&parts);
    strvec_free(&lines);
    free(outcome.tally);
    free(outcome.messages);
}

int roll_finish(const struct roll *roll)
{
    for (size_t i = 0; i < roll->remarks.count; i++)
        fprintf(stderr, "%s\n", roll->remarks.entries[i].key);
    if (roll->failed.count == 0)
        return STATUS_FINE;
    fputs(roll->complaints.data ? roll->complaints.data : "", stderr);
    diag_warn("%zu of %zu configuration%s failed: %s", roll->failed.count, roll->count,
              text_plural(roll->count), strvec_join(&roll->failed, ", "));
    return STATUS_FAILED;
}
