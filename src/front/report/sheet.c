#include "front/report/sheet.h"

#include "base/mem.h"
#include "front/report/outcome.h"
#include "query/compare/readings.h"
#include "query/trace/versions.h"
#include "record/names.h"

#include <stdlib.h>
#include <string.h>

/* A unit's *course* through a file is the list of the #includes by which it reads it. Which
 * reading stands against which follows from two courses, so the page is told for each two that it
 * may have to compare. */
struct course {
    struct readings readings;
    struct unit_runs units;
};

/* Notes a unit's course, as words of readings_include, and frees the list. Units come in order. */
static void add_course(struct sheet *sheet, struct strvec *includes, uint32_t unit)
{
    struct map_entry *const entry = map_adopt(&sheet->courses, strvec_join(includes, " "));
    struct course *course = entry->value;

    if (course) {
        strvec_free(includes);
    } else {
        course = entry->value = mem_alloc(1, sizeof *course);
        course->readings = (struct readings){includes->count, .includes = *includes};
    }
    runs_add(&course->units, unit);
    sheet->is_read_twice |= course->readings.count > 1;
}

/* Marks the sources of a course's units, or only tells whether one of them is marked. */
static bool meets_sources(const struct course *course, const uint32_t *first_with_source,
                          bool *sources, bool marks)
{
    bool meets = false;

    for (size_t i = 0; i < course->units.count; i++)
        for (uint32_t u = course->units.items[i].first; u <= course->units.items[i].last; u++)
            meets |= sources[first_with_source[u]] |= marks;
    return meets;
}

static void add_partners(json_t *all, const struct course *own, const struct course *other,
                         size_t number)
{
    const struct partners found = readings_pair(&own->readings, &other->readings);
    size_t *const partners = found.of_first;
    char *const key = mem_format("%zu", number);
    json_t *const list = json_array();
    bool is_in_order = true;

    for (size_t i = 0; i < own->readings.count; i++) {
        const bool is_lone = partners[i] == PAIRING_NONE;
        is_in_order &= is_lone ? i >= other->readings.count : partners[i] == i;
        json_array_append_new(list, is_lone ? json_integer(-1) : encode_number(partners[i]));
    }
    if (!is_in_order)
        json_object_set(all, key, list);
    json_decref(list);
    free(key);
    free(partners);
    free(found.is_taken);
}

/* Frees the courses, and returns for each its units and, by the number of another, the partner
 * of each reading there, or -1. Readings that pair in order are left out, and so are courses that
 * no two units of one source have. */
static json_t *finish_courses(struct sheet *sheet, const struct macro_table *macros)
{
    const uint32_t *const first_with_source = macros->first_with_source;
    const struct map *const known = &sheet->courses;
    json_t *const list = json_array();

    for (size_t i = 0; i < known->count && sheet->is_read_twice; i++) {
        const struct course *const own = known->entries[i].value;
        bool *const sources = mem_alloc(macros->unit_count, sizeof *sources);
        json_t *const partners = json_object();
        meets_sources(own, first_with_source, sources, true);
        for (size_t other = 0; other < known->count; other++)
            if (meets_sources(known->entries[other].value, first_with_source, sources, false))
                add_partners(partners, own, known->entries[other].value, other);
        json_array_append_new(list, json_pack("[oo]", encode_runs(&own->units), partners));
        free(sources);
    }
    for (size_t i = 0; i < known->count; i++) {
        struct course *const course = known->entries[i].value;
        strvec_free(&course->readings.includes);
        free(course->units.items);
    }
    map_free_all(&sheet->courses);
    return list;
}

static struct sheet *sheet_named(struct map *sheets, const char *name)
{
    return map_value(map_enter(sheets, name), sizeof(struct sheet));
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
        struct strvec *const course =
            map_value(map_enter(&courses, inclusion->name), sizeof *course);
        strvec_adopt(course, readings_include(inclusion->from.file, inclusion->from.line));
        turns[i] = course->count;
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
        add_course(sheet_named(sheets, courses.entries[i].key), courses.entries[i].value,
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
        if (sheet->stale.count == 0) {
            const struct source *const source =
                versions_source(unit->config, file, (struct dialect){0});
            sheet->stale_lines = source ? source->line_count : 0;
        }
        runs_add(&sheet->stale, (uint32_t)index);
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
    encode_print(out, finish_courses(sheet, macros));
    buf_add_text(out, ",\"stale\":");
    encode_print(out, encode_runs(&sheet->stale));
    buf_add_char(out, '}');
    memo_free(&sheet->memo);
    map_free(&sheet->readings);
    free(sheet->stale.items);
    free(sheet->versions);
    free(sheet);
}
