#include "front/report/sheet.h"

#include "base/mem.h"
#include "front/report/outcome.h"
#include "query/compare/readings.h"
#include "query/trace/versions.h"
#include "record/names.h"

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

static struct reading *new_reading(const struct inclusion *inclusion, size_t version)
{
    const size_t count = inclusion->source->directive_count + 1;
    struct reading *const reading = mem_alloc(1, sizeof *reading);

    *reading = (struct reading){version, inclusion->source, mem_alloc(count, sizeof(bool)), {0}};
    memcpy(reading->taken, inclusion->taken, count * sizeof(bool));
    return reading;
}

/* turn is 0 if the unit reads the file once. Otherwise it counts the readings from 1, and the place
 * of the #include is kept too. */
static void add_inclusion(struct sheet *sheet, struct memo_visit *visit,
                          const struct inclusion *inclusion, size_t unit, size_t turn)
{
    const size_t version = version_of(sheet, inclusion);
    json_t *const outcome = memo_outcome(&sheet->memo, visit, inclusion, &sheet->pool);
    struct buf key = {0};

    encode_print(&key, json_pack("[oOooo]", encode_number(version), outcome,
                                 outcome_entry(visit->target.trace, inclusion, &sheet->pool),
                                 turn > 0 ? encode_place(&inclusion->from) : json_null(),
                                 encode_number(turn)));
    struct map_entry *const entry = map_enter(&sheet->readings, key.data);
    if (!entry->value)
        entry->value = new_reading(inclusion, version);
    runs_add(&((struct reading *)entry->value)->units, (uint32_t)unit);
    sheet->is_script |= inclusion == visit->target.trace->inclusions &&
                        visit->target.trace->unit->kind == UNIT_SCRIPT;
    buf_free(&key);
}

void sheet_add_trace(struct map *sheets, const struct trace *trace, size_t unit)
{
    size_t *const turns = mem_alloc(trace->inclusion_count, sizeof *turns);
    struct map courses = {0}; /* from a name to the list of its #includes */
    struct memo_visit visit;

    for (size_t i = 0; i < trace->inclusion_count; i++) {
        const struct inclusion *const inclusion = &trace->inclusions[i];
        if (trace_is_repeat(trace, inclusion))
            continue;
        struct map_entry *const entry = map_enter(&courses, inclusion->name);
        if (!entry->value)
            entry->value = mem_alloc(1, sizeof(struct strvec));
        strvec_adopt(entry->value, readings_include(inclusion->from.file, inclusion->from.line));
        turns[i] = ((const struct strvec *)entry->value)->count;
    }
    memo_begin(&visit, trace);
    for (size_t i = 0; i < trace->inclusion_count; i++) {
        const struct inclusion *const inclusion = &trace->inclusions[i];
        const struct strvec *const course = map_get(&courses, inclusion->name);
        if (turns[i] > 0)
            add_inclusion(sheet_named(sheets, inclusion->name), &visit, inclusion, unit,
                          course->count > 1 ? turns[i] : 0);
    }
    memo_end(&visit);
    for (size_t i = 0; i < courses.count; i++)
        courses_add(&sheet_named(sheets, courses.entries[i].key)->courses, courses.entries[i].value,
                    (uint32_t)unit);
    map_free_all(&courses);
    free(turns);
}

void sheet_shelve(struct sheet *sheet)
{
    memo_free(&sheet->memo);
    pool_pack(&sheet->pool);
}

void sheet_add_stale(struct map *sheets, const struct unit *unit, size_t index)
{
    for (size_t i = 0; i < unit->read_count; i++) {
        const struct file *const file = &unit->config->files[unit->reads[i]];
        if (!versions_is_own(unit->config, file))
            continue;
        struct sheet *const sheet = sheet_named(sheets, names_of(unit->config, file->path));
        if (!sheet->stale) {
            const struct source *const source =
                versions_source(unit->config, file, (struct dialect){0});
            sheet->stale_lines = source ? source->line_count : 0;
            sheet->stale = json_array();
        }
        encode_add_to_runs(sheet->stale, index);
    }
}

void sheet_finish(struct sheet *sheet, const struct macro_table *macros, struct buf *out)
{
    buf_add_text(out, "{\"pool\":[");
    pool_drain(&sheet->pool, out);
    buf_add_text(out, "],\"readings\":[");
    for (size_t i = 0; i < sheet->readings.count; i++) {
        struct reading *const reading = sheet->readings.entries[i].value;
        buf_format(out, "[%s,", sheet->readings.entries[i].key);
        encode_print(out, encode_runs(&reading->units));
        buf_add_text(out, "],\n");
        free(reading->units.items);
        free(reading->taken);
        free(reading);
    }
    buf_add_text(out, "],\"versions\":[");
    for (size_t i = 0; i < sheet->version_count; i++) {
        memo_print_text(&sheet->memo, sheet->versions[i].source, out);
        buf_add_text(out, ",\n");
    }
    buf_add_text(out, "],\"courses\":");
    encode_print(out,
                 courses_finish(&sheet->courses, macros->first_with_source, macros->unit_count));
    buf_add_text(out, ",\"stale\":");
    encode_print(out, sheet->stale ? sheet->stale : json_array());
    buf_add_char(out, '}');
    memo_free(&sheet->memo);
    map_free(&sheet->readings);
    free(sheet->versions);
    free(sheet);
}
