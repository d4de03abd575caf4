#include "inject/journal/captured.h"

#include "base/mem.h"

#include <inttypes.h>

void captured_put(const struct captured *captured, struct entry *entry)
{
    const struct unit *const unit = &captured->unit;

    entry_put_number(entry, captured->id);
    entry_put_number(entry, captured->pass);
    entry_put_number(entry, captured->evidence);
    entry_put_number(entry, unit->kind);
    entry_put(entry, unit->source);
    entry_put(entry, unit->object);
    entry_put(entry, unit->directory);
    entry_put(entry, unit->compiler);
    entry_put(entry, unit->profile ? unit->profile : "");
    entry_put(entry, unit->failure ? unit->failure : "");
    entry_put_list(entry, &unit->arguments);
    entry_put_list(entry, &unit->preprocess);
    entry_put_list(entry, &unit->environment);
    entry_put_number(entry, unit->watched);
    entry_put_number(entry, unit->may_take_files);
    entry_put_number(entry, unit->clock);
    entry_put_number(entry, unit->time);
    entry_put_digest(entry, unit->command);
    entry_put_digest(entry, unit->text);
    entry_put_digest(entry, unit->effects);
}

struct captured captured_take(struct entry *entry)
{
    struct captured captured = {.id = entry_take_number(entry)};
    struct unit *const unit = &captured.unit;

    captured.pass = (enum pass)entry_take_number(entry);
    captured.evidence = (unsigned)entry_take_number(entry);
    unit->kind = (enum unit_kind)entry_take_number(entry);
    unit->source = mem_strdup(entry_take(entry));
    unit->object = mem_strdup(entry_take(entry));
    unit->directory = mem_strdup(entry_take(entry));
    unit->compiler = mem_strdup(entry_take(entry));
    unit->profile = entry_take_optional(entry);
    unit->failure = entry_take_optional(entry);
    unit->arguments = entry_take_list(entry);
    unit->preprocess = entry_take_list(entry);
    unit->environment = entry_take_list(entry);
    unit->watched = entry_take_number(entry) != 0;
    unit->may_take_files = entry_take_number(entry) != 0;
    unit->clock = (unsigned)entry_take_number(entry);
    unit->time = entry_take_number(entry);
    unit->command = entry_take_digest(entry);
    unit->text = entry_take_digest(entry);
    unit->effects = entry_take_digest(entry);
    unit->output = mem_format("raw/%" PRId64, captured.id);
    return captured;
}

char *captured_text_path(const struct session *session, int64_t id)
{
    return mem_format("%s/raw/%" PRId64, session->stage, id);
}
