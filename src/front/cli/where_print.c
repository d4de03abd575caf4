#include "front/cli/where_print.h"

#include "base/mem.h"
#include "base/text.h"
#include "front/cli/answers.h"
#include "front/cli/command.h"
#include "front/cli/terminal.h"
#include "lang/cc/language.h"
#include "record/names.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* A glob may fit thousands of switches, and each search reads every makefile. */
enum { MOST_NAMES_WITH_LEADS = 20 };

static const char *const kinds[] = {
    [DECLARED_MACRO] = "macro", [DECLARED_FUNCTION] = "function", [DECLARED_VARIABLE] = "variable",
    [DECLARED_TYPE] = "type",   [DECLARED_CONSTANT] = "constant", [DECLARED_LABEL] = "label"};

struct printer {
    const struct selection *selection;
    struct groups groups;
    bool has_leads;
};

bool where_is_name(const char *operand)
{
    const char *at = operand;

    while (texts_is_name_byte(*at) || text_after(at, "::"))
        at += 1 + (*at == ':');
    return at > operand && !*at && !isdigit((unsigned char)*operand);
}

static void print_leads(FILE *out, const struct setters *setters)
{
    for (size_t i = 0; i < setters->count; i++) {
        char *const lead = setters_text(&setters->items[i]);
        fprintf(out, "    a search finds it in %s\n", lead);
        free(lead);
    }
}

/* An option that is off has no definition, and yet the build knows it. */
struct where where_expect(const struct selection *selection, const char *glob)
{
    const struct where where = where_find(selection, glob);

    if (where.count > 0)
        return where;
    diag_warn("%s", where_unknown(selection, glob));
    if (where_is_name(glob))
        print_leads(stderr, setters_of_macro(selection, selection->configs[0], glob));
    exit(STATUS_FAILED);
}

json_t *where_leads_json(const struct setters *setters)
{
    json_t *const list = json_array();

    for (size_t i = 0; i < setters->count; i++) {
        const struct setter *const setter = &setters->items[i];
        json_array_append_new(list,
                              json_pack("{so so so so}", "name", json_text(setter->sought), "file",
                                        json_text(setter->path ? setter->name : NULL), "line",
                                        setter->path ? json_integer(setter->line) : json_null(),
                                        "text", json_text(setter->text)));
    }
    return list;
}

/* Returns the leads of each configuration that has a meaning, each once; its items are to free. */
static struct setters leads_of(const struct printer *printer, const char *name,
                               const struct meaning *meaning)
{
    const struct selection *const selection = printer->selection;
    const struct config *config = NULL;
    struct setters all = {0};

    if (printer->has_leads && !meaning->units && !meaning->condition &&
        language_is_source(meaning->path)) {
        const struct setters *const own = setters_of_source(selection, meaning->path);
        if (own->count > 0)
            *MEM_APPEND(all.items, all.count) = own->items[0];
    }
    for (size_t u = 0; printer->has_leads && meaning->is_set_by_build && u < selection->unit_count;
         u++) {
        if (!meaning->units[u] || selection->units[u]->config == config)
            continue;
        config = selection->units[u]->config;
        setters_merge(&all, setters_of_macro(selection, config, name));
    }
    return all;
}

static struct strvec sources_in(const struct printer *printer, const bool *units,
                                const struct group *group)
{
    struct strvec sources = {0};

    for (size_t i = 0; i < group->unit_count; i++)
        if (units[group->units[i]])
            strvec_add(&sources,
                       names_of(group->config, printer->selection->units[group->units[i]]->source));
    return sources;
}

/* Prints a list after some words, if it has any items, and frees it. */
static void print_list(const char *lead, struct strvec *items)
{
    char *const list = strvec_join(items, ", ");

    if (items->count > 0)
        printf("%s%s\n", lead, list);
    free(list);
    strvec_free(items);
}

/* Tells whether other units of a group have another meaning, in place of this one. */
static bool is_rivalled(const struct where_name *name, const struct meaning *meaning,
                        const struct group *group)
{
    for (const struct meaning *other = name->meanings; other < name->meanings + name->count;
         other++)
        for (size_t i = 0; other->units && meaning->site.body && i < group->unit_count; i++)
            if (other->site.body && other->units[group->units[i]] &&
                !meaning->units[group->units[i]])
                return true;
    return false;
}

static void print_targets(const struct printer *printer, const struct where_name *name,
                          const struct meaning *meaning)
{
    static const char *const leads[] = {
        [FATE_IN_FORCE] = "    in ",
        [FATE_IN_DOUBT] = "    in force unless the link takes the other from its library, in ",
        [FATE_OVERRIDDEN] = "    overridden in "};
    struct strvec labels[COUNT_OF(leads)] = {{0}};

    for (size_t g = 0; g < printer->groups.count; g++) {
        const struct group *const group = &printer->groups.items[g];
        const enum where_fate fate = where_fate(printer->selection, name, meaning, group);
        if (fate == FATE_ABSENT)
            continue;
        struct strvec sources = sources_in(printer, meaning->units, group);
        char *const brief = groups_brief_list(&sources);
        strvec_adopt(&labels[fate], mem_format(is_rivalled(name, meaning, group) ? "%s (%s)" : "%s",
                                               group->label, brief));
        free(brief);
        strvec_free(&sources);
    }
    for (size_t fate = FATE_IN_FORCE; fate < COUNT_OF(leads); fate++)
        print_list(leads[fate], &labels[fate]);
}

static void print_place(const struct origin *origin)
{
    char *const place = trace_origin_text(origin);

    terminal_print(COLOUR_MAGENTA, place);
    free(place);
}

static void print_meaning(const char *name, const struct meaning *meaning)
{
    const struct site *const site = &meaning->site;

    print_place(&site->origin);
    if (site->body)
        printf(": #define %s%s%s%s", name, site->parameters, *site->body ? " " : "", site->body);
    else
        printf(": %s%s %s",
               site->is_weak                                       ? "weak "
               : site->is_inline                                   ? "inline "
               : site->is_local && site->kind <= DECLARED_VARIABLE ? "static "
               : site->is_mangled                                  ? "C++ "
                                                                   : "",
               kinds[site->kind], name);
    if (meaning->value && site->body && !text_is(meaning->value, site->body))
        printf("  comes to %s", meaning->value);
    if (site->until.name)
        printf("  until %s:%u", site->until.name, site->until.line);
    if (!meaning->units)
        printf("  [%s%s]", meaning->condition ? "dead: " : "",
               meaning->condition ? meaning->condition : "the file is not read");
    putchar('\n');
}

static void print_lacking(const struct printer *printer, const struct where_name *name)
{
    struct strvec labels = {0};

    for (size_t g = 0; g < printer->groups.count; g++) {
        size_t i = 0;
        while (i < name->count && where_fate(printer->selection, name, &name->meanings[i],
                                             &printer->groups.items[g]) == FATE_ABSENT)
            i++;
        /* Scripts, and what is never linked, are expected to lack most names. */
        if (i == name->count && !text_ends(printer->groups.items[g].label, GROUPS_NO_TARGET))
            strvec_add(&labels, printer->groups.items[g].label);
    }
    char *const brief = groups_brief_list(&labels);
    if (labels.count > 0)
        printf("not defined in %s\n", brief);
    free(brief);
    strvec_free(&labels);
}

static void print_name(const struct printer *printer, const struct where_name *name)
{
    for (size_t i = 0; i < name->count; i++) {
        const struct meaning *const meaning = &name->meanings[i];
        const struct setters leads = leads_of(printer, name->name, meaning);
        if (!meaning->units && (i == 0 || meaning[-1].units))
            terminal_print(COLOUR_BOLD, i > 0 ? "\nNo selected target compiles:\n"
                                              : "No selected target compiles:\n");
        print_meaning(name->name, meaning);
        print_targets(printer, name, meaning);
        print_leads(stdout, &leads);
        free(leads.items);
        if (meaning->units && (i + 1 == name->count || !meaning[1].units))
            print_lacking(printer, name);
    }
}

static json_t *meaning_json(const struct printer *printer, const struct where_name *name,
                            const struct meaning *meaning)
{
    const struct site *const site = &meaning->site;
    const struct setters leads = leads_of(printer, name->name, meaning);
    const bool has_file = site->origin.kind <= ORIGIN_SYSTEM_FILE;
    json_t *const holders = json_array(), *const losers = json_array();

    for (size_t g = 0; g < printer->groups.count; g++) {
        const struct group *const group = &printer->groups.items[g];
        const enum where_fate fate = where_fate(printer->selection, name, meaning, group);
        json_t *const target = fate == FATE_ABSENT
                                   ? NULL
                                   : answers_marked_json(printer->selection, group, meaning->units);
        if (target && fate != FATE_OVERRIDDEN)
            json_array_append(holders, target);
        if (target && fate != FATE_IN_FORCE)
            json_array_append(losers, target);
        json_decref(target);
    }
    json_t *const object = json_pack(
        "{so ss so so so so so so so sb sb sb so so so so}", "name", json_text(name->name), "kind",
        kinds[site->kind], "place", json_adopt(trace_origin_text(&site->origin)), "file",
        json_text(has_file ? site->origin.name : NULL), "line",
        has_file ? json_integer(site->origin.line) : json_null(), "parameters",
        json_text(site->body && *site->parameters ? site->parameters : NULL), "value",
        json_text(site->body), "comes_to", json_text(meaning->value), "until",
        json_adopt(site->until.name ? trace_origin_text(&site->until) : NULL), "weak",
        site->is_weak, "local", site->is_local, "compiled", meaning->units != NULL, "condition",
        json_text(meaning->condition), "targets", holders, "overridden", losers, "leads",
        where_leads_json(&leads));
    free(leads.items);
    return object;
}

void where_print(const struct selection *selection, const struct where *where, bool as_json)
{
    const struct printer printer = {selection, where_groups(selection),
                                    where->count <= MOST_NAMES_WITH_LEADS};
    size_t printed = 0;

    fputs(as_json ? "[" : "", stdout);
    for (const struct where_name *name = where->names; name < where->names + where->count; name++) {
        for (size_t i = 0; as_json && i < name->count; i++)
            command_print_item(selection, printed++,
                               meaning_json(&printer, name, &name->meanings[i]));
        fputs(!as_json && name > where->names ? "\n" : "", stdout);
        if (!as_json)
            print_name(&printer, name);
    }
    if (as_json)
        command_end_findings(selection, printed);
}

static const char *const roles[] = {[MENTION_CODE] = "use",
                                    [MENTION_TEST] = "test",
                                    [MENTION_BODY] = "body",
                                    [MENTION_UNDEF] = "undef"};

static void print_use(const struct usage *usage, const struct groups *groups, bool *units)
{
    struct strvec labels = {0};

    for (size_t g = 0; g < groups->count; g++)
        if (groups_has_marked(&groups->items[g], units))
            strvec_add(&labels, groups->items[g].label);
    print_place(&(struct origin){.line = usage->line, .name = usage->file});
    printf(": %s\n    %s%s", usage->text + strspn(usage->text, " \t"), roles[usage->role],
           usage->role == MENTION_BODY ? " of a macro" : "");
    if (usage->through)
        printf(" of %s, %s %s", usage->name, usage->is_pasted ? "pasted by" : "through",
               usage->through);
    fputs(labels.count == 0 ? "; dead, for no selected target compiles it\n" : "", stdout);
    print_list("; in ", &labels);
}

void where_print_uses(const struct selection *selection, const struct usages *usages, bool as_json)
{
    const struct groups groups = where_groups(selection);

    fputs(as_json ? "[" : "", stdout);
    for (size_t i = 0; i < usages->count; i++) {
        const struct usage *const usage = &usages->items[i];
        bool *const units = runs_mask(&usage->units, selection->unit_count);
        if (as_json)
            command_print_item(selection, i,
                               json_pack("{so ss so sI so so sb sb so}", "name",
                                         json_text(usage->name), "kind", roles[usage->role], "file",
                                         json_text(usage->file), "line", (json_int_t)usage->line,
                                         "text", json_text(usage->text), "through",
                                         json_text(usage->through), "pasted", usage->is_pasted,
                                         "compiled", usage->units.count > 0, "targets",
                                         answers_targets_json(selection, &groups, units)));
        else
            print_use(usage, &groups, units);
        free(units);
    }
    if (as_json)
        command_end_findings(selection, usages->count);
}
