#include "front/report/tally.h"

#include "base/mem.h"
#include "front/report/encode.h"
#include "query/render/active.h"

#include <stdlib.h>

void tally_open(struct tally *tally, const struct groups *groups, size_t unit_count)
{
    *tally = (struct tally){mem_alloc(unit_count, sizeof *tally->units), unit_count, groups,
                            mem_alloc(groups->count, sizeof(struct buf))};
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
    bool *const has = mem_alloc(tally->groups->count, sizeof *has);

    for (size_t run = 0; run < reading->units.count; run++) {
        for (uint32_t u = reading->units.items[run].first; u <= reading->units.items[run].last; u++)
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
    for (size_t g = 0; g < tally->groups->count; g++) {
        if (has[g] && !live[g])
            live[g] = mem_alloc(line_count, sizeof(bool));
        for (uint32_t i = 0; has[g] && i < line_count; i++)
            live[g][i] |= lines[i];
    }
    free(lines);
    free(has);
}

/* Returns the groups from first to before end that read a version, and its counts among them. */
static json_t *count_lines(bool *const *live, size_t first, size_t end,
                           const struct version *version)
{
    const uint32_t line_count = version->source->line_count;
    size_t *const compilers = mem_alloc(line_count, sizeof *compilers);
    json_t *const readers = json_array();
    size_t reader_count = 0, all = 0, none = 0;

    for (size_t g = first; g < end; g++) {
        if (!live[g])
            continue;
        encode_add_to_runs(readers, g);
        reader_count++;
        for (uint32_t i = 0; i < line_count; i++)
            compilers[i] += live[g][i];
    }
    for (uint32_t i = 0; i < line_count; i++) {
        none += compilers[i] == 0;
        all += compilers[i] > 0 && compilers[i] == reader_count;
    }
    free(compilers);
    return json_pack("[ooooi]", readers, encode_number(all), encode_number(line_count - all - none),
                     encode_number(none), version->generated);
}

/* Returns the index after the groups of one group's configuration. */
static size_t config_end(const struct groups *groups, size_t first)
{
    size_t end = first;

    while (end < groups->count && groups->items[end].config == groups->items[first].config)
        end++;
    return end;
}

json_t *tally_version(struct tally *tally, const struct sheet *sheet, size_t file, size_t version)
{
    const struct version *const text = &sheet->versions[version];
    const size_t count = tally->groups->count;
    bool **const live = mem_alloc(count, sizeof *live);

    for (size_t i = 0; i < sheet->readings.count; i++) {
        const struct reading *const reading = sheet->readings.entries[i].value;
        if (reading->version == version)
            add_reading(tally, reading, live, text->source->line_count);
    }
    for (size_t g = 0, end; g < count && (end = config_end(tally->groups, g)) - g < count;
         g = end) {
        buf_format(&tally->by_config[g], "\"%zu %zu\":", file, version);
        encode_print(&tally->by_config[g], count_lines(live, g, end, text));
        buf_add_char(&tally->by_config[g], ',');
    }
    json_t *const counts = count_lines(live, 0, count, text);
    for (size_t g = 0; g < count; g++)
        free(live[g]);
    free(live);
    return counts;
}

void tally_close(struct tally *tally, struct site *site)
{
    for (size_t g = 0; g < tally->groups->count; g = config_end(tally->groups, g)) {
        char *const key = mem_format("counts-%zu", g);
        struct buf json = {0};
        buf_format(&json, "{%s}", tally->by_config[g].data ? tally->by_config[g].data : "");
        if (config_end(tally->groups, g) - g < tally->groups->count)
            site_add(site, key, &json);
        buf_free(&json);
        buf_free(&tally->by_config[g]);
        free(key);
    }
    for (size_t i = 0; i < tally->unit_count; i++)
        free(tally->units[i].groups);
    free(tally->by_config);
    free(tally->units);
}
