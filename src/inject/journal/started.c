#include "inject/journal/started.h"

#include "base/mem.h"

#include <stdlib.h>

struct started started_take(struct entry *entry)
{
    struct started started = {.above = entry_take_number(entry)};

    started.by = entry_take_number(entry);
    started.starter = mem_strdup(entry_take(entry));
    started.directory = mem_strdup(entry_take(entry));
    started.argv = entry_take_list(entry);
    return started;
}

struct started started_load(FILE *journal, int64_t number)
{
    struct entry entry = {0};
    struct started started = {0};

    if (journal && number > 0 && fseeko(journal, number - 1, SEEK_SET) == 0 &&
        entry_read(&entry, journal)) {
        started = started_take(&entry);
        started.number = number;
    }
    buf_free(&entry.bytes);
    return started;
}

void started_free(struct started *started)
{
    free(started->starter);
    free(started->directory);
    strvec_free(&started->argv);
}
