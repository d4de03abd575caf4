/* A unit's *course* through a file is the list of the #includes by which it reads it. Which
 * reading stands against which follows from two courses, so the page is told for each two that it
 * may have to compare. */
#ifndef REPORT_COURSES_H
#define REPORT_COURSES_H

#include "base/json.h"
#include "base/map.h"
#include "base/strvec.h"

/* Those through one file. {0} is an empty set. */
struct courses {
    struct map known; /* from the joined words of each to a struct course */
    bool has_long;    /* one has several readings */
};

/* Notes a unit's course, as words of readings_include, and frees the list. Units come in order. */
void courses_add(struct courses *courses, struct strvec *includes, uint32_t unit);
/* Frees the set, and returns for each course its units and, by the number of another, the partner
 * of each reading there, or -1. Readings that pair in order are left out, and so are courses that
 * no two units of one source have; first_with_source is as in struct macro_table. */
json_t *courses_finish(struct courses *courses, const uint32_t *first_with_source,
                       size_t unit_count);

#endif
