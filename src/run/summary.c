#include "run/summary.h"

#include "base/mem.h"
#include "base/text.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SIGNALLED = 128, MOST_COMPLAINTS = 5 };

void summary_expect(struct summary *summary, const char *name)
{
    summary->count++;
    if ((int)strlen(name) > summary->width)
        summary->width = (int)strlen(name);
}

static void print_head(const struct summary *summary, const char *name)
{
    fprintf(stderr, "[%*zu/%zu] %-*s  ", snprintf(NULL, 0, "%zu", summary->count),
            summary->done + 1, summary->count, summary->width, name);
}

void summary_begin(const struct summary *summary, const char *name)
{
    if (isatty(STDERR_FILENO)) {
        print_head(summary, name);
        fputs("...\r", stderr);
    }
}

static void add_remark(struct summary *summary, const char *remark, const char *name)
{
    struct strvec *const names = map_value(map_enter(&summary->remarks, remark), sizeof *names);

    if (!strvec_has(names, name))
        strvec_add(names, name);
}

void summary_report(struct summary *summary, const char *name, struct outcome outcome,
                    const char *note)
{
    const bool is_fine = outcome.status == STATUS_FINE;
    struct strvec parts = {0}, lines = {0};

    if (outcome.status == SIGNALLED + SIGINT || outcome.status == SIGNALLED + SIGTERM)
        raise(outcome.status - SIGNALLED);
    print_head(summary, name);
    if (!is_fine)
        strvec_add(&parts, "FAILED");
    strvec_split(&parts, outcome.tally ? outcome.tally : "", "\n");
    if (note)
        strvec_add(&parts, note);
    fprintf(stderr, "%s\n", strvec_join(&parts, "; "));
    summary->done++;
    if (!is_fine)
        strvec_add(&summary->failed, name);
    strvec_split(&lines, outcome.messages ? outcome.messages : "", "\n");
    for (size_t i = 0; i < lines.count; i++)
        if (is_fine)
            add_remark(summary, lines.items[i], name);
        else if (summary->failed.count <= MOST_COMPLAINTS)
            buf_format(&summary->complaints, "%s: %s\n", name, lines.items[i]);
    strvec_free(&parts);
    strvec_free(&lines);
    free(outcome.tally);
    free(outcome.messages);
}

int summary_finish(const struct summary *summary)
{
    for (size_t i = 0; i < summary->remarks.count; i++) {
        const struct strvec *const names = summary->remarks.entries[i].value;
        if (names->count < summary->count)
            fprintf(stderr, "%s: ", strvec_join(names, ", "));
        else if (names->count > 1)
            fprintf(stderr, "each of the %zu configurations: ", names->count);
        fprintf(stderr, "%s\n", summary->remarks.entries[i].key);
    }
    if (summary->failed.count == 0)
        return STATUS_FINE;
    fputs(summary->complaints.data ? summary->complaints.data : "", stderr);
    diag_warn("%zu of %zu configuration%s failed: %s", summary->failed.count, summary->count,
              text_plural(summary->count), strvec_join(&summary->failed, ", "));
    return STATUS_FAILED;
}
