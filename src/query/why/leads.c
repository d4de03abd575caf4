#include "query/why/leads.h"

#include "base/mem.h"
#include "base/text.h"
#include "lang/syntax/directive.h"
#include "query/render/active.h"
#include "query/trace/survey.h"
#include "query/trace/versions.h"
#include "query/why/headers.h"
#include "record/names.h"

#include <stdlib.h>
#include <string.h>

/* A #define in a header that some unit read. */
struct sighting {
    const struct unit *unit;
    const struct file *file;
    uint32_t line;
};

/* What the whole output folder knows of a name. */
struct findings {
    struct sighting *sightings;
    size_t sighting_count;
    struct leads flags;
};

/* Takes over place and detail. Each place is given once. */
static void add_lead(struct leads *leads, enum lead_kind kind, char *place, char *detail)
{
    for (size_t i = 0; i < leads->count; i++) {
        if (text_is(leads->items[i].place, place)) {
            free(place);
            free(detail);
            return;
        }
    }
    *MEM_APPEND(leads->items, leads->count) = (struct lead){kind, place, detail};
}

/* Returns the index of the first #define of a name from that index on, or SOURCE_NONE. */
static uint32_t find_define(const struct source *source, const char *name, uint32_t from)
{
    for (uint32_t i = from; i < source->directive_count; i++) {
        if (source->directives[i].kind != DIRECTIVE_DEFINE)
            continue;
        const struct token subject = directive_subject(source, &source->directives[i]);
        if (lex_is(&subject, name))
            return i;
    }
    return SOURCE_NONE;
}

static void search_header(struct findings *findings, const struct unit *unit,
                          const struct file *file, const char *name)
{
    const struct file *const header = header_at(unit->config, file->path);
    struct buf text = {0};

    if (header)
        free(versions_read(unit->config, header, &text));
    const struct source *const source =
        text.data && strstr(text.data, name)
            ? versions_source(unit->config, header, dialect_of(unit))
            : NULL;
    const uint32_t at = source ? find_define(source, name, 0) : SOURCE_NONE;
    buf_free(&text);
    if (at != SOURCE_NONE)
        *MEM_APPEND(findings->sightings, findings->sighting_count) =
            (struct sighting){unit, file, source->directives[at].line};
}

static void search_headers(struct findings *findings, const struct config *config, const char *name)
{
    bool *const seen = mem_alloc(config->file_count, sizeof *seen);

    for (size_t u = 0; u < config->unit_count; u++) {
        const struct unit *const unit = &config->units[u];
        for (size_t i = 1; i < unit->read_count; i++) {
            const uint32_t index = unit->reads[i];
            if (!seen[index] && versions_is_own(config, &config->files[index]))
                search_header(findings, unit, &config->files[index], name);
            seen[index] = true;
        }
    }
    free(seen);
}

const char *leads_flag(const struct unit *unit, const char *name)
{
    char *const *const words = unit->arguments.items;
    const char *found = NULL;

    for (size_t i = 1; i < unit->arguments.count; i++) {
        if (!text_after(words[i], "-D") && !text_after(words[i], "-U"))
            continue;
        const char *const operand =
            words[i][2] || i + 1 == unit->arguments.count ? words[i] + 2 : words[i + 1];
        const char *const rest = text_after(operand, name);
        if (rest && strchr("=(", *rest))
            found = words[i][1] == 'D' ? operand : NULL;
    }
    return found;
}

/* Notes a group's first flag for the name, and the unit that has it if not all do. */
static void search_group(struct map *owners, const struct selection *everything,
                         const struct group *group, const char *name)
{
    const struct unit *first = NULL;
    size_t count = 0;

    for (size_t i = group->unit_count; i-- > 0;) {
        if (leads_flag(everything->units[group->units[i]], name)) {
            first = everything->units[group->units[i]];
            count++;
        }
    }
    if (!first)
        return;
    struct strvec *const labels =
        map_value(map_enter(owners, leads_flag(first, name)), sizeof *labels);
    strvec_adopt(labels, count == group->unit_count
                             ? mem_strdup(group->label)
                             : mem_format("%s (%s%s)", group->label, first->source,
                                          count > 1 ? " and others" : ""));
}

static const struct findings *findings_of(struct lead_finder *finder, const char *name)
{
    struct map_entry *const entry = map_enter(&finder->by_name, name);
    const struct selection *const everything = finder->everything;
    struct map owners = {0}; /* from a flag to the labels of those that have it */

    if (entry->value)
        return entry->value;
    struct findings *const findings = entry->value = mem_alloc(1, sizeof *findings);
    if (!finder->groups.items)
        finder->groups = groups_of(everything);
    for (size_t i = 0; i < everything->config_count; i++)
        search_headers(findings, everything->configs[i], name);
    for (size_t i = 0; i < finder->groups.count; i++)
        search_group(&owners, everything, &finder->groups.items[i], name);
    for (size_t i = 0; i < owners.count; i++) {
        add_lead(&findings->flags, LEAD_FLAG, mem_format("-D%s", owners.entries[i].key),
                 groups_brief_list(owners.entries[i].value));
        strvec_free(owners.entries[i].value);
    }
    map_free_all(&owners);
    return findings;
}

/* Tells whether a branch's own test names a macro, as around a default value. */
static bool tests(const struct source *source, uint32_t branch, const char *name)
{
    if (branch == SOURCE_NONE)
        return false;
    struct lexer lexer =
        source_operands(source, &source->directives[source->directives[branch].group]);
    for (struct token token; (token = lex_code(&lexer)).kind != TOKEN_END;)
        if (lex_is(&token, name))
            return true;
    return false;
}

/* The #undef that has the last word on a name. {0} if none of the project's has. */
struct undoing {
    const struct inclusion *inclusion;
    const struct directive *directive;
    uint32_t moment;
};

static struct undoing find_undoing(const struct trace *trace, uint32_t moment, const char *name)
{
    const struct macro *const last = trace_macro(trace, name, strlen(name), moment);

    for (size_t i = 0; last && last->origin.kind == ORIGIN_FILE && i < trace->inclusion_count;
         i++) {
        const struct inclusion *const inclusion = &trace->inclusions[i];
        const uint32_t then = (uint32_t)(last - trace->macros);
        const struct directive *const directive =
            text_is(inclusion->name, last->origin.name)
                ? directive_at(inclusion->source, last->origin.line)
                : NULL;
        if (directive && trace_moment(inclusion, directive->line) == then)
            return (struct undoing){inclusion, directive, then};
    }
    return (struct undoing){0};
}

static void add_undoing(struct leads *leads, const struct undoing *undoing)
{
    const struct source *const source = undoing->inclusion->source;
    const uint32_t branch = undoing->directive->parent;
    const bool is_bare = branch == SOURCE_NONE || (branch == 0 && source->guarded);

    add_lead(leads, LEAD_UNDEF,
             mem_format("%s:%u", undoing->inclusion->name, undoing->directive->line),
             is_bare ? NULL : directive_branch_text(source, &source->directives[branch]));
}

/* Tells whether a dead branch's #define would only be undone again. It would not if it comes after
 * the #undef, or if taking the branch leaves the #undef dead:
 *
 *     #if A
 *     #define X     <- a lead
 *     #else
 *     #undef X
 *     #endif */
static bool is_futile(const struct undoing *undoing, const struct inclusion *inclusion,
                      uint32_t branch)
{
    const struct directive *const directives = inclusion->source->directives;

    if (!undoing->inclusion)
        return false;
    if (inclusion != undoing->inclusion)
        return trace_moment(inclusion, directives[branch].line) <= undoing->moment;
    for (uint32_t i = undoing->directive->parent; i != SOURCE_NONE; i = directives[i].parent)
        if (directives[i].group == directives[branch].group)
            return false;
    return directives[branch].line < undoing->directive->line;
}

static void add_own(struct leads *leads, const struct inclusion *inclusion, uint32_t moment,
                    const char *name, const struct undoing *undoing)
{
    const struct source *const source = inclusion->source;
    const struct directive *const directives = source->directives;

    if (!strstr(source->text.data, name))
        return;
    for (uint32_t i = 0; (i = find_define(source, name, i)) != SOURCE_NONE; i++) {
        const uint32_t line = directives[i].line;
        uint32_t branch = directives[i].parent;
        if (tests(source, branch, name) && trace_moment(inclusion, line) >= moment)
            continue;
        if (active_is_live(inclusion->taken, branch)) {
            if (trace_moment(inclusion, line) >= moment)
                add_lead(leads, LEAD_LATER, mem_format("%s:%u", inclusion->name, line), NULL);
            continue;
        }
        while (!active_is_live(inclusion->taken, directives[branch].parent))
            branch = directives[branch].parent;
        if (!is_futile(undoing, inclusion, branch))
            add_lead(leads, LEAD_DEAD, mem_format("%s:%u", inclusion->name, line),
                     directive_branch_text(source, &directives[branch]));
    }
}

static void add_sighting(struct leads *leads, const struct trace *trace, const char *name,
                         const struct sighting *sighting)
{
    const struct config *const config = sighting->unit->config;
    const char *const path = names_of(config, sighting->file->path);
    const bool is_here = text_is(config->name, trace->unit->config->name);
    bool is_included = false;

    for (size_t i = 0; i < trace->inclusion_count; i++) {
        if (!text_is(trace->inclusions[i].name, path))
            continue;
        if (is_here || find_define(trace->inclusions[i].source, name, 0) != SOURCE_NONE)
            return;
        is_included = true;
    }
    add_lead(leads, is_included ? LEAD_VERSION : LEAD_HEADER,
             mem_format("%s:%u", path, sighting->line),
             is_included ? mem_strdup(config->name)
             : is_here   ? mem_strdup(sighting->unit->source)
                         : mem_format("%s in %s", sighting->unit->source, config->name));
}

struct leads leads_find(struct lead_finder *finder, const struct trace *trace, uint32_t moment,
                        const char *name)
{
    const struct findings *const findings = findings_of(finder, name);
    const struct undoing undoing = find_undoing(trace, moment, name);
    struct leads leads = {0};

    if (undoing.inclusion)
        add_undoing(&leads, &undoing);
    for (size_t i = 0; i < trace->inclusion_count; i++)
        if (!trace_is_repeat(trace, &trace->inclusions[i]))
            add_own(&leads, &trace->inclusions[i], moment, name, &undoing);
    for (size_t i = 0; i < findings->sighting_count; i++)
        add_sighting(&leads, trace, name, &findings->sightings[i]);
    for (size_t i = 0; i < findings->flags.count && !leads_flag(trace->unit, name); i++)
        add_lead(&leads, LEAD_FLAG, mem_strdup(findings->flags.items[i].place),
                 mem_strdup(findings->flags.items[i].detail));
    return leads;
}

void leads_free(struct leads *leads)
{
    for (size_t i = 0; i < leads->count; i++) {
        free(leads->items[i].place);
        free(leads->items[i].detail);
    }
    free(leads->items);
}

void leads_close(struct lead_finder *finder)
{
    for (size_t i = 0; i < finder->by_name.count; i++) {
        struct findings *const findings = finder->by_name.entries[i].value;
        free(findings->sightings);
        leads_free(&findings->flags);
    }
    map_free_all(&finder->by_name);
}
