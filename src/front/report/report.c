/* One survey feeds the macro table and a sheet for each file. The browser only lays them out.
 * web/app/data.js has the types of the configurations, targets and units. */
#include "front/report/report.h"

#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "front/report/encode.h"
#include "front/report/outcome.h"
#include "front/report/sheet.h"
#include "front/report/site.h"
#include "lang/syntax/mention.h"
#include "query/lint/lint.h"
#include "query/render/active.h"
#include "query/trace/survey.h"
#include "record/fresh.h"
#include "record/inputs.h"
#include "record/names.h"

#include <stdlib.h>
#include <time.h>

enum { NANOSECONDS = 1000000000, ROWS_A_PAGE = 250 };

/* The groups that one unit is in. */
struct membership {
    size_t *groups;
    size_t count;
};

/* Counts each file's lines by how many of the targets that read it compile them. */
struct tally {
    struct membership *units; /* for each of the selection's */
    size_t unit_count;
    const struct groups *groups;
    struct buf *by_config; /* at each configuration's first group, its own counts as JSON */
};

/* Prepares to count for the groups of that many units. */
static void tally_open(struct tally *tally, const struct groups *groups, size_t unit_count)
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
    struct unit_runs readers = {0};
    size_t reader_count = 0, all = 0, none = 0;

    for (size_t g = first; g < end; g++) {
        if (!live[g])
            continue;
        runs_add(&readers, (uint32_t)g);
        reader_count++;
        for (uint32_t i = 0; i < line_count; i++)
            compilers[i] += live[g][i];
    }
    for (uint32_t i = 0; i < line_count; i++) {
        none += compilers[i] == 0;
        all += compilers[i] > 0 && compilers[i] == reader_count;
    }
    json_t *const runs = encode_runs(&readers);
    free(readers.items);
    free(compilers);
    return json_pack("[ooooi]", runs, encode_number(all), encode_number(line_count - all - none),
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

/* Returns a version's line in the overview: the groups that read it, and its counts. Files are to
 * come in the order of their numbers. */
static json_t *tally_version(struct tally *tally, const struct sheet *sheet, size_t file,
                             size_t version)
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

/* Writes each configuration's own counts, if there are several, and frees the tally. */
static void tally_close(struct tally *tally, struct site *site)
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

/* Takes over the list. */
static json_t *sorted_list(struct strvec names)
{
    strvec_sort_unique(&names);
    json_t *const list = json_list(&names, json_text);
    strvec_free(&names);
    return list;
}

/* A file that was read has the name of its page, however the compiler came to it. */
static void add_lookup(struct strvec *names, const struct config *config,
                       const struct lookup *lookup)
{
    char *const path =
        path_clean(config->tree, lookup->kind == LOOKUP_READ ? config->files[lookup->file].path
                                 : lookup->place             ? lookup->place
                                                             : lookup->name);

    strvec_add(names, names_of(config, path));
    free(path);
}

/* Returns what the selected units of a configuration would now find changed, new or gone. */
static json_t *edited_files(const struct selection *selection, const struct config *config)
{
    struct strvec names = {0};

    for (size_t u = 0; u < selection->unit_count && !config->as_recorded; u++) {
        const struct unit *const unit = selection->units[u];
        size_t count;
        if (unit->config != config || !fresh_unit_change(unit))
            continue;
        const struct lookup **const lookups = config_lookups(unit, &count);
        for (size_t i = 0; i < count; i++)
            if (!fresh_lookup(config, lookups[i]))
                add_lookup(&names, config, lookups[i]);
        free(lookups);
    }
    return sorted_list(names);
}

static json_t *changed_inputs(const struct selection *selection, const struct config *config)
{
    struct strvec names = {0};

    for (size_t i = 0;
         i < config->input_count && selection->stale.count > 0 && !config->as_recorded; i++) {
        char *const change = inputs_change(config, &config->inputs[i]);
        if (change)
            strvec_add(&names, names_of(config, change));
        free(change);
    }
    return sorted_list(names);
}

/* Returns the configurations, each with what has changed since it was recorded. */
static json_t *config_list(const struct selection *selection)
{
    json_t *const list = json_array();

    for (size_t i = 0; i < selection->config_count; i++) {
        const struct config *const config = selection->configs[i];
        json_array_append_new(
            list,
            json_pack("{so so so sI sb so so so so sb}", "name", json_text(config->name), "tree",
                      json_text(config->tree), "top", json_text(config->top), "recorded",
                      (json_int_t)(config->started / NANOSECONDS), "asRecorded",
                      config->as_recorded, "problems", json_list(&config->problems, json_text),
                      "caveats", json_list(&config->caveats, json_text), "edited",
                      edited_files(selection, config), "changedInputs",
                      changed_inputs(selection, config), "failedSince",
                      selection_run_failed(selection, config)));
    }
    return list;
}

/* A link may name an image by one of its other forms, and an older link by its whole path. */
static json_t *other_names(const struct group *group)
{
    const struct config *const config = group->config;
    json_t *const names =
        json_pack("[o]", json_text(group->target ? group->target : GROUPS_NO_TARGET));

    for (size_t i = 0; group->target && i < config->copies.count; i++)
        if (text_is(names_original(config, config->copies.items[i]), group->target))
            json_array_append_new(names, json_text(config->copies.items[i]));
    return names;
}

/* answered tells, for each unit, whether it gave a trace. */
static json_t *target_list(const struct groups *groups, const bool *answered)
{
    json_t *const list = json_array();

    for (size_t i = 0; i < groups->count; i++) {
        const struct group *const group = &groups->items[i];
        size_t stale = 0;
        for (size_t u = 0; u < group->unit_count; u++)
            stale += !answered[group->units[u]];
        json_array_append_new(
            list,
            json_pack("{so so so so so so}", "label", json_text(group->label), "config",
                      json_text(group->config->name), "path",
                      json_text(group->target ? names_of(group->config, group->target) : NULL),
                      "names", other_names(group), "units", encode_number(group->unit_count),
                      "stale", encode_number(stale)));
    }
    return list;
}

static json_t *unit_list(const struct selection *selection, const struct tally *tally,
                         const bool *answered)
{
    json_t *const list = json_array();

    for (size_t i = 0; i < selection->unit_count; i++) {
        const struct unit *const unit = selection->units[i];
        json_t *const targets = json_array();
        for (size_t g = 0; g < tally->units[i].count; g++)
            json_array_append_new(targets, encode_number(tally->units[i].groups[g]));
        json_array_append_new(
            list, json_pack("[oooi]", json_text(names_of(unit->config, unit->source)),
                            json_text(names_of(unit->config, unit->object)), targets, answered[i]));
    }
    return list;
}

/* A row lists a macro's definitions, each with the units that end with it. The page adds those up
 * for whichever targets or configurations it shows. The macros of one header have the same units,
 * so a page has a pool of those sets. */
static json_t *encode_row(const struct macro_row *row, struct pool *sets)
{
    json_t *const definitions = json_array();

    for (size_t i = 0; i < row->count; i++) {
        const struct definition *const definition = &row->definitions[i];
        char *const text = macros_is_defined(definition) ? macros_value_text(definition) : NULL;
        json_array_append_new(definitions,
                              json_pack("[ooo]", json_text(text), encode_place(&definition->origin),
                                        pool_add_runs(sets, &definition->units)));
        free(text);
    }
    return json_pack("[oo]", json_text(row->name), definitions);
}

static void write_page(struct site *site, const struct macro_table *table,
                       const struct strvec *names, size_t first)
{
    char *const key = mem_format("macros-%zu", first / ROWS_A_PAGE);
    json_t *const rows = json_array();
    struct pool sets = {0};
    struct buf page = {0};

    for (size_t i = first; i < names->count && i < first + ROWS_A_PAGE; i++)
        json_array_append_new(rows, encode_row(map_get(&table->rows, names->items[i]), &sets));
    buf_add_text(&page, "{\"rows\":");
    encode_print(&page, rows);
    buf_add_text(&page, ",\"sets\":[");
    pool_drain(&sets, &page);
    buf_add_text(&page, "]}");
    site_add(site, key, &page);
    buf_free(&page);
    free(key);
}

/* Writes the macro table in pages, so that a browser loads only the rows that it shows, with the
 * macros that differ first; and an index of names for the filter. Returns what the overview needs
 * to know of them. */
static json_t *write_macros(struct site *site, const struct macro_table *table,
                            const struct groups *groups)
{
    struct strvec all = map_sorted_keys(&table->rows), names = {0}, alike = {0};

    for (size_t i = 0; i < all.count; i++)
        strvec_add(macros_differs(table, all.items[i], groups) ? &names : &alike, all.items[i]);
    const size_t differing = names.count;
    strvec_add_all(&names, alike.items);
    for (size_t first = 0; first < names.count; first += ROWS_A_PAGE)
        write_page(site, table, &names, first);
    site_add_json(site, "macro-names", json_list(&names, json_text));
    json_t *const summary = json_pack("{so so si}", "count", encode_number(names.count),
                                      "differing", encode_number(differing), "page", ROWS_A_PAGE);
    strvec_free(&all);
    strvec_free(&names);
    strvec_free(&alike);
    return summary;
}

static void add_user(struct map *users, const char *name, uint32_t file)
{
    runs_add(map_value(map_enter(users, name), sizeof(struct unit_runs)), file);
}

/* Adds a file to a map from names: for each macro that it spells out or goes through, and each name
 * that it tests. Files come in the order of their numbers. The page finds the lines in those files'
 * own sheets, so the site holds no use twice. */
static void add_users(struct map *users, struct sheet *sheet, uint32_t file,
                      const struct macro_table *macros)
{
    const struct map *const items = pool_items(&sheet->pool);

    for (size_t i = 0; i < sheet->version_count; i++)
        for (struct mention at = {.source = sheet->versions[i].source}; mention_next(&at);)
            if (at.role == MENTION_TEST ||
                (at.role != MENTION_DEFINED && map_find(&macros->rows, at.name.data)))
                add_user(users, at.name.data, file);
    for (size_t i = 0; i < items->count; i++) {
        json_t *const name = outcome_macro_name(items->entries[i].key);
        if (name)
            add_user(users, json_string_value(name), file);
        json_decref(name);
    }
}

/* Writes the map, and frees it. */
static void write_users(struct site *site, struct map *users)
{
    struct buf json = {0};

    buf_add_char(&json, '[');
    for (size_t i = 0; i < users->count; i++) {
        struct unit_runs *const files = users->entries[i].value;
        encode_print(&json,
                     json_pack("[oo]", json_text(users->entries[i].key), encode_runs(files)));
        buf_add_text(&json, ",\n");
        free(files->items);
    }
    buf_add_char(&json, ']');
    site_add(site, "users", &json);
    buf_free(&json);
    map_free_all(users);
}

struct findings {
    struct macro_table macros;
    struct map sheets;        /* from a short path to a struct sheet */
    size_t *last_with_source; /* by the first unit that has a source, the last */
};

static void visit(const struct trace *trace, size_t unit, void *context)
{
    struct findings *const findings = context;

    macros_add(trace, unit, &findings->macros);
    sheet_add_trace(&findings->sheets, trace, unit);
    struct sheet *const own =
        trace->inclusion_count > 0 ? map_get(&findings->sheets, trace->inclusions->name) : NULL;
    if (own && findings->last_with_source[findings->macros.first_with_source[unit]] == unit)
        sheet_shelve(own);
}

/* Writes each sheet and frees it, and returns the overview's list of files. */
static json_t *write_sheets(struct site *site, struct findings *findings, struct tally *tally,
                            struct report *report)
{
    json_t *const list = json_array();
    struct strvec names = map_sorted_keys(&findings->sheets);
    struct map users = {0};

    for (size_t i = 0; i < names.count; i++) {
        struct sheet *const sheet = map_get(&findings->sheets, names.items[i]);
        json_t *const versions = json_array();
        char *const key = mem_format("file-%zu", i);
        struct buf json = {0};
        for (size_t v = 0; v < sheet->version_count; v++)
            json_array_append_new(versions, tally_version(tally, sheet, i, v));
        json_array_append_new(list, json_pack("[ooiii]", json_text(names.items[i]), versions,
                                              sheet->stale.count > 0, (int)sheet->stale_lines,
                                              sheet->is_script));
        report->stale_files += sheet->stale.count > 0;
        add_users(&users, sheet, (uint32_t)i, &findings->macros);
        sheet_finish(sheet, &findings->macros, &json);
        site_add(site, key, &json);
        buf_free(&json);
        free(key);
    }
    report->files = names.count;
    strvec_free(&names);
    map_free(&findings->sheets);
    write_users(site, &users);
    return list;
}

/* Returns whether all the units answered. */
static bool survey_all(const struct selection *selection, struct findings *findings)
{
    static const struct strvec every_macro;

    macros_open(&findings->macros, selection->units, selection->unit_count, &every_macro);
    findings->last_with_source = mem_alloc(selection->unit_count, sizeof(size_t));
    for (size_t i = 0; i < selection->unit_count; i++)
        findings->last_with_source[findings->macros.first_with_source[i]] = i;
    const bool answered = survey_run(&(struct survey){.units = selection->units,
                                                      .unit_count = selection->unit_count,
                                                      .visit = visit,
                                                      .context = findings});
    for (size_t i = 0; i < selection->unit_count; i++)
        if (!findings->macros.answered[i])
            sheet_add_stale(&findings->sheets, selection->units[i], i);
    free(findings->last_with_source);
    return answered;
}

/* Lint searches the tree, so it has nothing to say of a record alone. */
static json_t *lint_list(const struct selection *selection)
{
    const struct lint_findings found =
        selection->configs[0]->as_recorded ? (struct lint_findings){0} : lint_find(selection);
    json_t *const list = json_array();

    for (size_t i = 0; i < found.count; i++)
        json_array_append_new(list, json_pack("[[oo]o]", json_text(found.items[i].file),
                                              encode_number(found.items[i].line),
                                              json_text(found.items[i].message)));
    return list;
}

char *report_write(struct report *report, const char *folder)
{
    const struct selection *const selection = report->selection;
    const struct groups groups = groups_of(selection);
    const bool has_patch = report->patch != NULL;
    struct findings findings = {0};
    struct tally tally;
    struct site site;
    char *const error = site_open(&site, folder);

    if (error)
        return error;
    json_t *const lint = lint_list(selection);
    report->targets = groups.count;
    report->complete = survey_all(selection, &findings) && selection_is_complete(selection) &&
                       selection->stale.count == 0;

    const bool *const answered = findings.macros.answered;
    tally_open(&tally, &groups, selection->unit_count);
    site_add_json(&site, "units", unit_list(selection, &tally, answered));
    json_t *const files = write_sheets(&site, &findings, &tally, report);
    tally_close(&tally, &site);
    json_t *const macros = write_macros(&site, &findings.macros, &groups);
    if (has_patch)
        site_add_json(&site, "patch", report->patch);
    return site_publish(&site,
                        json_pack("{sI so so so so so so sb so so}", "made", (json_int_t)time(NULL),
                                  "narrowing", json_list(&report->narrowing, json_text), "configs",
                                  config_list(selection), "targets", target_list(&groups, answered),
                                  "units", encode_number(selection->unit_count), "files", files,
                                  "macros", macros, "hasPatch", has_patch, "lint", lint, "gaps",
                                  json_list(&selection->gaps, json_text)));
}
