#include "query/why/inquiry.h"

#include "base/choose.h"
#include "base/fs.h"
#include "base/map.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "lang/syntax/directive.h"
#include "query/project.h"
#include "query/render/active.h"
#include "query/trace/messages.h"
#include "query/trace/survey.h"
#include "query/trace/versions.h"
#include "query/why/headers.h"
#include "record/names.h"

#include <stdlib.h>
#include <string.h>

/* Finding leads goes through every inclusion, and an X-macro header has thousands of readings. */
enum { MOST_READINGS_WITH_LEADS = 100 };
enum { MOST_INCLUDE_DEPTH = 200 }; /* as in GCC */

struct round {
    struct inquiry *inquiry;
    const struct unit **units; /* those to ask */
    struct route *routes;      /* for each; only `unit` is set if it read the file in the run */
    size_t count;
    struct lead_finder finder;
};

/* Appends the absolute path of each file in the tree that wanted is a path of, or a tail of one. */
static void find_on_disk(const struct selection *selection, const char *wanted,
                         struct strvec *paths)
{
    char *const from_top = path_join(selection->configs[0]->tree, wanted);
    const char *const exact = fs_exists(wanted) ? wanted : fs_exists(from_top) ? from_top : NULL;
    struct strvec alike = {0};

    if (!exact) {
        project_add_visible(selection->configs[0]->tree, selection->out, &alike);
        strvec_sort_unique(&alike);
        choose_matches(&alike, wanted, paths);
    } else if (!fs_is_folder(exact)) {
        strvec_adopt(paths, path_locate(exact));
    }
    strvec_free(&alike);
    free(from_top);
}

/* A file that no unit of any configuration reads can only be found on the disk. */
static char *open_unread(struct inquiry *inquiry, const char *wanted, char *error)
{
    const struct selection *const selection = inquiry->selection;
    struct strvec paths = {0};

    find_on_disk(selection, wanted, &paths);
    if (paths.count > 0) {
        free(error);
        error = NULL;
    }
    if (paths.count > 1) {
        char *const list = groups_brief_list(&paths);
        error = mem_format("'%s' could be any of %s, and no unit read one", wanted, list);
        free(list);
    } else if (paths.count == 1) {
        inquiry->subject.path = mem_strdup(paths.items[0]);
        inquiry->subject.name = mem_strdup(names_of(selection->configs[0], paths.items[0]));
    }
    strvec_free(&paths);
    return error;
}

char *inquiry_open(struct inquiry *inquiry, const char *wanted)
{
    struct subject *const subject = &inquiry->subject, *const wide = &inquiry->elsewhere;
    char *error = subject_find(subject, inquiry->selection, wanted);

    if (!error || !subject->is_unknown)
        return error;
    if (inquiry->everything == inquiry->selection)
        return open_unread(inquiry, wanted, error);
    free(error);
    error = subject_find(wide, inquiry->everything, wanted);
    subject->name = wide->name;
    subject->path = wide->path;
    return error && wide->is_unknown ? open_unread(inquiry, wanted, error) : error;
}

static void note_unread(struct inquiry *inquiry)
{
    const struct config *const config = inquiry->elsewhere.unit_count > 0
                                            ? inquiry->elsewhere.units[0]->config
                                            : inquiry->selection->configs[0];
    const struct file *const file = header_at(config, inquiry->subject.path);
    const struct source *const source =
        file ? versions_source(config, file, (struct dialect){0}) : NULL;

    if (source)
        source_note_line(source, inquiry->line, &inquiry->asked);
}

/* A generated header may have other text on that line for each board. */
static void note_version(const struct inquiry *inquiry, const struct source *source,
                         struct explanation *explanation)
{
    char *const text =
        inquiry->line <= source->line_count ? source_line_text(source, inquiry->line) : NULL;

    if (text && !explanation->other_text && !text_is(text, inquiry->asked.text))
        explanation->other_text = text;
    else
        free(text);
}

static void add_reading(struct round *round, struct explanation *explanation,
                        const struct trace *trace, const struct inclusion *inclusion, uint32_t line)
{
    struct reading *const reading = MEM_APPEND(explanation->readings, explanation->reading_count);
    struct why why;

    why_open(&why, trace, inclusion);
    *reading = (struct reading){inclusion->from, why_line(&why, line)};
    why_close(&why);
    if (explanation->reading_count <= MOST_READINGS_WITH_LEADS)
        why_add_leads(&reading->line, trace, &round->finder);
    if (round->inquiry->detail != DETAIL_HELPERS)
        why_drop_helpers(&reading->line);
}

/* Readings with nothing to tell but "live", as of a config.h that is included twice, are one. */
static void merge_plain_readings(struct explanation *explanation)
{
    for (size_t i = 0; i < explanation->reading_count; i++) {
        const struct why_line *const line = &explanation->readings[i].line;
        if (line->condition_count > 0 || line->expansion || line->constant.text)
            return;
    }
    while (explanation->reading_count > 1)
        why_free_line(&explanation->readings[--explanation->reading_count].line);
}

/* Returns the verdict on a line of any file, and adds the readings if they are wanted. */
static enum verdict explain(struct round *round, struct explanation *explanation,
                            const struct trace *trace, const char *name, uint32_t line)
{
    bool is_read = false, has_line = false, is_live = false, is_dead = false;

    for (size_t i = 0; i < trace->inclusion_count; i++) {
        const struct inclusion *const inclusion = &trace->inclusions[i];
        if (!text_is(inclusion->name, name) || trace_is_repeat(trace, inclusion))
            continue;
        is_read = true;
        if (text_is(name, round->inquiry->subject.name)) {
            source_note_line(inclusion->source, round->inquiry->line, &round->inquiry->asked);
            note_version(round->inquiry, inclusion->source, explanation);
        }
        has_line |= line <= inclusion->source->line_count;
        if (line > inclusion->source->line_count || (inclusion->cut > 0 && line > inclusion->cut))
            continue;
        if (active_is_live(inclusion->taken, source_branch_at(inclusion->source, line)))
            is_live = true;
        else
            is_dead = true;
        if (round->inquiry->detail != DETAIL_VERDICT)
            add_reading(round, explanation, trace, inclusion, line);
    }
    if (is_live || is_dead)
        return !is_dead ? VERDICT_LIVE : is_live ? VERDICT_MIXED : VERDICT_DEAD;
    if (is_read)
        return has_line ? VERDICT_UNREACHED : VERDICT_NO_LINE;
    return trace->inclusion_count == 0 || trace->inclusions[0].cut > 0 ? VERDICT_UNREACHED
                                                                       : VERDICT_UNREAD;
}

static void visit(const struct trace *trace, size_t index, void *context)
{
    struct round *const round = context;
    struct inquiry *const inquiry = round->inquiry;
    const struct route *const route = &round->routes[index];
    struct explanation explanation = {0};

    explanation.verdict = explain(round, &explanation, trace, inquiry->subject.name, inquiry->line);
    if (explanation.verdict == VERDICT_UNREAD && route->file) {
        explanation.route = *route;
        explain(round, &explanation, trace, route->file, route->line);
    }
    if (explanation.verdict == VERDICT_UNREACHED && trace->failure)
        explanation.error = messages_first_error(trace->failure);
    merge_plain_readings(&explanation);
    inquiry->visit(&explanation, route->unit, inquiry->context);
    for (size_t i = 0; i < explanation.reading_count; i++)
        why_free_line(&explanation.readings[i].line);
    free(explanation.readings);
    free(explanation.error);
    free(explanation.other_text);
}

struct hunt {
    const char *path;
    struct header_search search;
    struct dialect dialect;
    struct map seen;       /* the paths of the files that are read, or have been followed */
    struct map read_names; /* the base names of those that are read */
};

/* Returns the first #include of a header that leads to the file, or NULL. */
static const struct directive *find_include(struct hunt *hunt, const struct file *header,
                                            unsigned depth)
{
    const struct source *const source = versions_source(hunt->search.config, header, hunt->dialect);

    for (uint32_t i = 0; source && i < source->directive_count; i++) {
        const struct directive *const include = &source->directives[i];
        bool is_quoted;
        char *const name = include->kind == DIRECTIVE_INCLUDE
                               ? directive_header(source, include, &is_quoted)
                               : NULL;
        /* Most name a header that is read anyway, and need not be looked for. */
        const bool is_worthwhile = name && (text_is(path_base(name), path_base(hunt->path)) ||
                                            !map_find(&hunt->read_names, path_base(name)));
        free(name);
        const struct file *const next =
            is_worthwhile ? header_included(&hunt->search, header->path, source, include) : NULL;
        if (next && (text_is(next->path, hunt->path) ||
                     (depth < MOST_INCLUDE_DEPTH && map_add(&hunt->seen, next->path) &&
                      find_include(hunt, next, depth + 1))))
            return include;
    }
    return NULL;
}

static struct route search_unit(struct hunt *hunt, const struct unit *unit, bool *searched)
{
    const struct config *const config = unit->config;
    struct route route = {0};

    header_open_search(&hunt->search, unit);
    hunt->dialect = dialect_of(unit);
    for (size_t i = 0; i < unit->read_count && !route.file; i++) {
        const struct file *const file = &config->files[unit->reads[i]];
        const bool is_new = !searched[unit->reads[i]] && versions_is_own(config, file);
        const struct directive *const include = is_new ? find_include(hunt, file, 0) : NULL;
        searched[unit->reads[i]] = true;
        if (include)
            route = (struct route){.file = names_of(config, file->path), .line = include->line};
    }
    header_close_search(&hunt->search);
    return route;
}

/* Returns the first route from a group's units to the file at an absolute path. */
static struct route find_route(const struct selection *selection, const struct group *group,
                               const char *path)
{
    const struct config *const config = group->config;
    bool *const searched = mem_alloc(config->file_count, sizeof *searched);
    struct hunt hunt = {.path = path};
    struct route route = {0};

    for (size_t u = 0; u < group->unit_count; u++) {
        const struct unit *const unit = selection->units[group->units[u]];
        for (size_t i = 0; i < unit->read_count; i++)
            if (map_add(&hunt.seen, config->files[unit->reads[i]].path))
                map_add(&hunt.read_names, path_base(config->files[unit->reads[i]].path));
    }
    for (size_t u = 0; u < group->unit_count && !route.file; u++) {
        route = search_unit(&hunt, selection->units[group->units[u]], searched);
        route.unit = group->units[u];
    }
    map_free(&hunt.seen);
    map_free(&hunt.read_names);
    free(searched);
    return route;
}

static bool *mark_readers(const struct selection *selection, const struct subject *subject)
{
    bool *const reads = mem_alloc(selection->unit_count, sizeof *reads);

    for (size_t i = 0; i < subject->unit_count; i++)
        reads[subject->indices[i]] = true;
    return reads;
}

static void add_unit(struct round *round, struct route route)
{
    round->units[round->count] = round->inquiry->selection->units[route.unit];
    round->routes[round->count++] = route;
}

/* Most targets do not read another's source, and it would take long to search them all. */
static void add_routes(struct round *round)
{
    const struct selection *const selection = round->inquiry->selection;
    const struct subject *const subject = &round->inquiry->subject;

    for (size_t i = 0; i < subject->unit_count; i++)
        if (text_is(subject->units[i]->config->files[subject->units[i]->reads[0]].path,
                    subject->path))
            return;
    struct groups groups = groups_of(selection);
    bool *const is_asked = mark_readers(selection, subject);
    for (size_t i = 0; i < groups.count; i++) {
        const struct route route = groups_has_marked(&groups.items[i], is_asked)
                                       ? (struct route){0}
                                       : find_route(selection, &groups.items[i], subject->path);
        if (route.file) {
            add_unit(round, route);
            is_asked[route.unit] = true;
        }
    }
    free(is_asked);
}

bool inquiry_run(struct inquiry *inquiry)
{
    const struct selection *const selection = inquiry->selection;
    const struct subject *const subject = &inquiry->subject;
    struct round round = {inquiry, mem_alloc(selection->unit_count, sizeof(struct unit *)),
                          mem_alloc(selection->unit_count, sizeof *round.routes),
                          .finder = {.everything = inquiry->everything}};
    const bool is_brief = inquiry->detail == DETAIL_VERDICT && selection->what_if.count == 0;

    for (size_t i = 0; i < subject->unit_count; i++)
        add_unit(&round, (struct route){.unit = subject->indices[i]});
    add_routes(&round);
    const bool is_complete = survey_ask(
        &(struct survey){round.units, round.count, subject->system_file, visit, &round},
        &(struct premise){.needs = is_brief ? TRACE_BRANCHES : TRACE_USUAL, .takes_failed = true});
    if (inquiry->asked.most_lines == 0 && !subject->system_file)
        note_unread(inquiry);
    leads_close(&round.finder);
    free(round.units);
    free(round.routes);
    return is_complete;
}

void inquiry_readers(const struct selection *selection, const struct subject *subject,
                     struct strvec *labels)
{
    const struct groups groups = groups_of(selection);
    bool *const reads = mark_readers(selection, subject);

    for (size_t i = 0; i < groups.count; i++)
        if (groups_has_marked(&groups.items[i], reads))
            strvec_add(labels, groups.items[i].label);
    free(reads);
}
