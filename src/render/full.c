#include "render/full.h"

#include "trace/dialect.h"
#include "trace/output.h"
#include "trace/record.h"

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

bool full_view(const struct unit *unit, struct listing *listing)
{
    char *const path = config_output_path(unit);
    struct buf text = {0};
    bool fine = record_is_fresh(unit);

    if (fine && !(fine = buf_read_file(&text, path)))
        diag_warn("cannot read %s:", path);
    if (fine) {
        listing_add(listing, text.data, text.length, 0);
        number_lines(listing, dialect_of(unit));
    }
    buf_free(&text);
    free(path);
    return fine;
}
