#include "front/report/tally.h"

#include "base/mem.h"
#include "front/report/encode.h"
#include "query/render/active.h"

#include <stdlib.h>

void tally_open(struct tally *tally, const struct groups *groups, size_t unit_count)
{
    *tally = (struct tally){mem_alloc(unit_count, sizeof *tally->units), unit_count, groups->count};
    for (size_t g = 0; g < groups->count; g++) {
        for (size_t i = 0; i < groups->items[g].unit_count; i++) {
            struct membership *const unit = &tally->units[groups->items[g].units[i]];
            *MEM_APPEND(unit->groups, unit->count) = g;
        }
    }
}

/* Returns, for each group, whether one of its units has the reading. */
static bool *groups_with(const struct tally *tally, const struct reading *reading)
{
    bool *const has = mem_alloc(tally->group_count, sizeof *has);

    for (size_t run = 0; run < json_array_size(reading->units); run += 2) {
        const json_int_t last = json_integer_value(json_array_get(reading->units, run + 1));
        for (json_int_t u = json_integer_value(json_array_get(reading->units, run)); u <= last; u++)
            for (size_t i = 0; i < tally->units[u].count; i++)
                has[tally->units[u].groups[i]] = true;
    }
    return has;
}

/* live has, for each group, NULL or whether it compiles each line. */
static void add_reading(const struct tally *tally, const struct reading *reading, bool **live,
                        uint32_t line_count)
{
    bool *const has = groups_with(tally, reading);
    bool *const lines = mem_alloc(line_count, sizeof *lines);

    for (uint32_t i = 0; i < line_count; i++)
        lines[i] = active_is_live(reading->taken, source_branch_at(reading->source, i + 1));
    for (size_t g = 0; g < tally->group_count; g++) {
        if (has[g] && !live[g])
            live[g] = mem_alloc(line_count, sizeof(bool));
        for (uint32_t i = 0; has[g] && i < line_count; i++)
            live[g][i] |= lines[i];
    }
    free(lines);
    free(has);
}

json_t *tally_version(const struct tally *tally, const struct sheet *sheet, size_t version)
{
    const uint32_t line_count = sheet->versions[version].source->line_count;
    bool **const live = mem_alloc(tally->group_count, sizeof *live);
    size_t *const compilers = mem_alloc(line_count, sizeof *compilers);
    json_t *const readers = json_array();
    size_t reader_count = 0, all = 0, none = 0;

    for (size_t i = 0; i < sheet->readings.count; i++) {
        const struct reading *const reading = sheet->readings.entries[i].value;
        if (reading->version == version)
            add_reading(tally, reading, live, line_count);
    }
    for (size_t g = 0; g < tally->group_count; g++) {
        if (!live[g])
            continue;
        encode_add_to_runs(readers, g);
        reader_count++;
        for (uint32_t i = 0; i < line_count; i++)
            compilers[i] += live[g][i];
        free(live[g]);
    }
    for (uint32_t i = 0; i < line_count; i++) {
        all += compilers[i] == reader_count;
        none += compilers[i] == 0;
    }
    free(compilers);
    free(live);
    return json_pack("[ooooi]", readers, encode_number(all), encode_number(line_count - all - none),
                     encode_number(none), sheet->versions[version].generated);
}

void tally_close(struct tally *tally)
{
    for (size_t i = 0; i < tally->unit_count; i++)
        free(tally->units[i].groups);
    free(tally->units);
}
