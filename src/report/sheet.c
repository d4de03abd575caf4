#include "report/sheet.h"

#include "base/mem.h"
#include "report/outcome.h"
#include "trace/record.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static struct sheet *sheet_named(struct map *sheets, const char *name)
{
    struct map_entry *const entry = map_enter(sheets, name);

    if (!entry->value)
        entry->value = mem_alloc(1, sizeof(struct sheet));
    return entry->value;
}

static size_t version_of(struct sheet *sheet, const struct inclusion *inclusion)
{
    const struct buf *const text = &inclusion->source->text;

    for (size_t i = 0; i < sheet->version_count; i++) {
        const struct buf *const known = &sheet->versions[i].source->text;
        if (known == text ||
            (known->length == text->length && memcmp(known->data, text->data, text->length) == 0))
            return i;
    }
    *MEM_APPEND(sheet->versions, sheet->version_count) =
        (struct version){inclusion->source, inclusion->file->kept};
    return sheet->version_count - 1;
}

static json_t *pooled_outcome(struct sheet *sheet, const struct outcome *outcome)
{
    char key[sizeof(uint64_t) * 2 + 1];

    snprintf(key, sizeof key, "%" PRIx64, outcome_hash(outcome));
    struct map_entry *const entry = map_enter(&sheet->outcomes, key);
    if (!entry->value)
        entry->value = encode_pooled(&sheet->pool, outcome_encode(outcome, &sheet->pool));
    return entry->value;
}

static struct reading *new_reading(const struct inclusion *inclusion, size_t version)
{
    const size_t count = inclusion->source->directive_count + 1;
    struct reading *const reading = mem_alloc(1, sizeof *reading);

    *reading =
        (struct reading){version, inclusion->source, mem_alloc(count, sizeof(bool)), json_array()};
    memcpy(reading->taken, inclusion->taken, count * sizeof(bool));
    return reading;
}

/* The place of the #include is kept only where it tells one unit's readings apart. */
static void add_inclusion(struct sheet *sheet, const struct trace *trace,
                          const struct inclusion *inclusion, size_t unit, bool one_of_several)
{
    const size_t version = version_of(sheet, inclusion);
    json_t *const entry_conditions = json_array();
    struct outcome outcome;
    struct buf key = {0};

    outcome_open(&outcome, trace, inclusion);
    for (size_t i = 0; i < outcome.entry.condition_count; i++)
        json_array_append_new(entry_conditions,
                              encode_condition(&sheet->pool, &outcome.entry.conditions[i]));
    encode_print(&key, json_pack("[oOoo]", encode_number(version), pooled_outcome(sheet, &outcome),
                                 entry_conditions,
                                 one_of_several ? encode_place(&inclusion->from) : json_null()));
    struct map_entry *const entry = map_enter(&sheet->readings, key.data);
    if (!entry->value)
        entry->value = new_reading(inclusion, version);
    encode_add_to_runs(((struct reading *)entry->value)->units, unit);
    buf_free(&key);
    outcome_close(&outcome);
}

void sheet_add_trace(struct map *sheets, const struct trace *trace, size_t unit)
{
    bool *const counts = mem_alloc(trace->inclusion_count, sizeof *counts);
    struct map once = {0}, again = {0};

    for (size_t i = 0; i < trace->inclusion_count; i++) {
        counts[i] = !trace_is_repeat(trace, &trace->inclusions[i]);
        if (counts[i] && !map_add(&once, trace->inclusions[i].name))
            map_add(&again, trace->inclusions[i].name);
    }
    for (size_t i = 0; i < trace->inclusion_count; i++) {
        const struct inclusion *const inclusion = &trace->inclusions[i];
        if (counts[i])
            add_inclusion(sheet_named(sheets, inclusion->name), trace, inclusion, unit,
                          map_find(&again, inclusion->name));
    }
    map_free(&once);
    map_free(&again);
    free(counts);
}

void sheet_add_stale(struct map *sheets, const struct unit *unit, size_t index)
{
    for (size_t i = 0; i < unit->read_count; i++) {
        const struct file *const file = &unit->config->files[unit->reads[i]];
        if (!record_is_own(unit->config, file))
            continue;
        struct sheet *const sheet =
            sheet_named(sheets, config_short_path(unit->config, file->path));
        if (!sheet->stale)
            sheet->stale = json_array();
        encode_add_to_runs(sheet->stale, index);
    }
}

void sheet_finish(struct sheet *sheet, struct buf *out)
{
    json_t *const versions = json_array();

    buf_add_text(out, "{\"pool\":[");
    for (size_t i = 0; i < sheet->pool.count; i++)
        buf_format(out, "%s,\n", sheet->pool.entries[i].key);
    buf_add_text(out, "],\"readings\":[");
    for (size_t i = 0; i < sheet->readings.count; i++) {
        struct reading *const reading = sheet->readings.entries[i].value;
        buf_format(out, "[%s,", sheet->readings.entries[i].key);
        encode_print(out, reading->units);
        buf_add_text(out, "],\n");
        free(reading->taken);
        free(reading);
    }
    for (size_t i = 0; i < sheet->version_count; i++) {
        const struct source *const source = sheet->versions[i].source;
        json_array_append_new(
            versions, encode_lines(source->text.data, source->text.length, source->dialect));
    }
    buf_add_text(out, "],\"versions\":");
    encode_print(out, versions);
    buf_add_text(out, ",\"stale\":");
    encode_print(out, sheet->stale ? sheet->stale : json_array());
    buf_add_char(out, '}');

    for (size_t i = 0; i < sheet->outcomes.count; i++)
        json_decref(sheet->outcomes.entries[i].value);
    map_free(&sheet->outcomes);
    map_free(&sheet->readings);
    map_free(&sheet->pool);
    free(sheet->versions);
    free(sheet);
}
