/* One survey feeds the macro table and a sheet for each file. The browser only lays them out. */
#include "report/report.h"

#include "base/mem.h"
#include "report/encode.h"
#include "report/table.h"
#include "report/tally.h"
#include "trace/survey.h"

#include <stdlib.h>
#include <time.h>

struct findings {
    struct macro_table macros;
    struct map sheets; /* from a short path to a struct sheet */
};

static void visit(const struct trace *trace, size_t unit, void *context)
{
    struct findings *const findings = context;

    macros_add(trace, unit, &findings->macros);
    sheet_add_trace(&findings->sheets, trace, unit);
}

static json_t *list_configs(const struct selection *selection)
{
    json_t *const list = json_array();

    for (size_t i = 0; i < selection->config_count; i++) {
        const struct config *const config = selection->configs[i];
        json_array_append_new(list, json_pack("{so so so}", "name", encode_text(config->name),
                                              "tree", encode_text(config->tree), "problems",
                                              json_list(&config->problems, encode_text)));
    }
    return list;
}

static json_t *list_targets(const struct groups *groups, const bool *answered)
{
    json_t *const list = json_array();

    for (size_t i = 0; i < groups->count; i++) {
        const struct group *const group = &groups->items[i];
        size_t stale = 0;
        for (size_t u = 0; u < group->unit_count; u++)
            stale += !answered[group->units[u]];
        json_array_append_new(
            list,
            json_pack("{so so so so so}", "label", encode_text(group->label), "config",
                      encode_text(group->config->name), "path", encode_text(group->target), "units",
                      encode_number(group->unit_count), "stale", encode_number(stale)));
    }
    return list;
}

static json_t *list_units(const struct selection *selection, const struct tally *tally)
{
    json_t *const list = json_array();

    for (size_t i = 0; i < selection->unit_count; i++) {
        json_t *const targets = json_array();
        for (size_t g = 0; g < tally->units[i].count; g++)
            json_array_append_new(targets, encode_number(tally->units[i].groups[g]));
        json_array_append_new(list, json_pack("[ooo]", encode_text(selection->units[i]->source),
                                              encode_text(selection->units[i]->object), targets));
    }
    return list;
}

/* Writes each sheet and frees it, and returns the overview's list of files. */
static json_t *write_sheets(struct site *site, struct map *sheets, const struct tally *tally,
                            struct report_result *result)
{
    json_t *const list = json_array();
    struct strvec names = {0};

    for (size_t i = 0; i < sheets->count; i++)
        strvec_add(&names, sheets->entries[i].key);
    strvec_sort_unique(&names);
    for (size_t i = 0; i < names.count; i++) {
        struct sheet *const sheet = map_get(sheets, names.items[i]);
        json_t *const versions = json_array();
        char *const key = mem_format("file-%zu", i);
        struct buf json = {0};
        for (size_t v = 0; v < sheet->version_count; v++)
            json_array_append_new(versions, tally_version(tally, sheet, v));
        json_array_append_new(
            list, json_pack("[ooi]", encode_text(names.items[i]), versions, sheet->stale != NULL));
        result->stale_files += sheet->stale != NULL;
        sheet_finish(sheet, &json);
        site_add(site, key, &json);
        buf_free(&json);
        free(key);
    }
    result->files = names.count;
    strvec_free(&names);
    map_free(sheets);
    return list;
}

struct report_result report_write(const struct selection *selection, const char *folder)
{
    const struct groups groups = groups_of(selection);
    const struct strvec every_macro = {0};
    struct report_result result = {.targets = groups.count};
    struct findings findings = {0};
    struct tally tally;
    struct site site;

    site_open(&site, folder);
    macros_open(&findings.macros, selection->units, selection->unit_count, &every_macro);
    result.complete = survey_run(&(struct survey){.units = selection->units,
                                                  .unit_count = selection->unit_count,
                                                  .visit = visit,
                                                  .context = &findings});
    for (size_t i = 0; i < selection->unit_count; i++)
        if (!findings.macros.answered[i])
            sheet_add_stale(&findings.sheets, selection->units[i], i);
    for (size_t i = 0; i < selection->config_count; i++)
        result.complete &= selection->configs[i]->problems.count == 0;

    tally_open(&tally, &groups, selection->unit_count);
    site_add_json(&site, "units", list_units(selection, &tally));
    json_t *const files = write_sheets(&site, &findings.sheets, &tally, &result);
    tally_close(&tally);
    json_t *const macros = table_write(&site, &findings.macros, &groups);
    site_publish(&site,
                 json_pack("{sI so so so so so}", "made", (json_int_t)time(NULL), "configs",
                           list_configs(selection), "targets",
                           list_targets(&groups, findings.macros.answered), "units",
                           encode_number(selection->unit_count), "files", files, "macros", macros));
    return result;
}
