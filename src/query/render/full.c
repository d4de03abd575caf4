#include "query/render/full.h"

#include "base/mem.h"
#include "lang/syntax/output.h"
#include "query/trace/messages.h"
#include "query/trace/survey.h"

#include <stdlib.h>

static void number_lines(struct listing *listing, struct dialect dialect)
{
    struct output output = output_start(&listing->text, dialect);
    size_t at = 0;

    for (struct output_line line; output_next(&output, &line);) {
        const size_t start = (size_t)(line.text - listing->text.data);
        for (; at < listing->count && listing->lines[at].start <= start + line.length; at++) {
            if (listing->lines[at].start < start || line.kind == OUTPUT_MARKER)
                continue;
            listing->lines[at].number = line.number++;
            listing->lines[at].expanded = line.kind == OUTPUT_TEXT;
        }
    }
}

static char *preprocess_again(const struct unit *unit, struct buf *text)
{
    struct rerun rerun;
    char *error = survey_rerun(unit, unit->time, &rerun);

    if (!error && rerun.status != 0) {
        char *const messages = messages_tidy(rerun.messages.data);
        error = mem_format("it does not preprocess:\n%s", messages);
        free(messages);
    }
    *text = rerun.text;
    buf_free(&rerun.messages);
    lookup_free_all(&rerun.seen);
    return error;
}

bool full_text(const struct unit *unit, struct buf *text)
{
    char *const error = survey_is_altered(unit) || unit->failure ? preprocess_again(unit, text)
                                                                 : config_read_output(unit, text);
    const bool fine = !error;

    if (error)
        diag_warn("no answer for %s (%s): %s", unit->source, unit->object, error);
    free(error);
    return fine;
}

bool full_view(const struct unit *unit, struct listing *listing)
{
    struct buf text = {0};
    const bool fine = full_text(unit, &text);

    if (fine) {
        listing_add(listing, text.data, text.length, 0);
        number_lines(listing, dialect_of(unit));
    }
    buf_free(&text);
    return fine;
}
