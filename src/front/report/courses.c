#include "front/report/courses.h"

#include "base/mem.h"
#include "front/report/encode.h"
#include "query/compare/readings.h"

#include <stdlib.h>

struct course {
    struct readings readings;
    struct unit_runs units;
};

void courses_add(struct courses *courses, struct strvec *includes, uint32_t unit)
{
    char *const key = strvec_join(includes, " ");
    struct map_entry *const entry = map_enter(&courses->known, key);
    struct course *course = entry->value;

    if (course) {
        strvec_free(includes);
    } else {
        course = entry->value = mem_alloc(1, sizeof *course);
        course->readings = (struct readings){includes->count, .includes = *includes};
    }
    runs_add(&course->units, unit);
    courses->has_long |= course->readings.count > 1;
    free(key);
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
    size_t *const partners = readings_pair(&own->readings, &other->readings);
    char *const key = mem_format("%zu", number);
    json_t *const list = json_array();
    bool is_in_order = true;

    for (size_t i = 0; i < own->readings.count; i++) {
        const bool is_lone = partners[i] == READINGS_NONE;
        is_in_order &= is_lone ? i >= other->readings.count : partners[i] == i;
        json_array_append_new(list, is_lone ? json_integer(-1) : encode_number(partners[i]));
    }
    if (!is_in_order)
        json_object_set(all, key, list);
    json_decref(list);
    free(key);
    free(partners);
}

json_t *courses_finish(struct courses *courses, const uint32_t *first_with_source,
                       size_t unit_count)
{
    const struct map *const known = &courses->known;
    json_t *const list = json_array();

    for (size_t i = 0; i < known->count && courses->has_long; i++) {
        const struct course *const own = known->entries[i].value;
        bool *const sources = mem_alloc(unit_count, sizeof *sources);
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
    map_free_all(&courses->known);
    return list;
}
