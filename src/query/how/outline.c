#include "query/how/outline.h"

#include "base/mem.h"
#include "base/text.h"
#include "lang/syntax/directive.h"
#include "query/render/active.h"
#include "query/trace/versions.h"
#include "query/why/headers.h"
#include "record/names.h"

#include <stdlib.h>
#include <string.h>

/* How often one header is put in for dead #includes, and how far they are followed. */
enum { MOST_COPIES = 3, MOST_DEPTH = 50 };

struct builder {
    struct outline *outline;
    struct header_search search;
    size_t next;       /* the first of the trace's inclusions that has no sheet yet */
    struct map copies; /* from a path to an unsigned: how many sheets it has */
    unsigned depth;    /* of dead #includes */
};

static void add_sheet(struct builder *builder, struct sheet sheet,
                      const struct inclusion *inclusion, uint32_t moment);

static unsigned *copies_of(struct builder *builder, const char *path)
{
    return map_value(map_enter(&builder->copies, path), sizeof(unsigned));
}

static void add_next_inclusion(struct builder *builder, uint32_t branch)
{
    const struct inclusion *const inclusion = &builder->outline->trace->inclusions[builder->next++];

    /* Its guard would keep any later copy out. */
    if (inclusion->source->guarded)
        *copies_of(builder, inclusion->file->path) = MOST_COPIES;
    add_sheet(
        builder,
        (struct sheet){inclusion->file->path, inclusion->name, inclusion->source, .branch = branch},
        inclusion, 0);
}

/* Adds the files that came in by now through -include or through a system header. */
static void add_strays(struct builder *builder, uint32_t moment)
{
    const struct trace *const trace = builder->outline->trace;

    while (builder->next < trace->inclusion_count &&
           trace->inclusions[builder->next].parent == SOURCE_NONE &&
           trace_moment(&trace->inclusions[builder->next], 0) <= moment)
        add_next_inclusion(builder, OUTLINE_NONE);
}

/* Adds the sheet that an #include leads to; false if that is not one of the project's. */
static bool follow(struct builder *builder, const struct inclusion *inclusion,
                   const struct node *node)
{
    const struct trace *const trace = builder->outline->trace;
    const struct sheet sheet = builder->outline->sheets[node->sheet];

    if (node->was_live) {
        const struct inclusion *const next = &trace->inclusions[builder->next];
        const bool is_entered = builder->next < trace->inclusion_count &&
                                next->parent == (uint32_t)(inclusion - trace->inclusions) &&
                                next->from.line < node->directive->next_line;
        if (is_entered)
            add_next_inclusion(builder, node->parent);
        return is_entered;
    }
    const struct file *const header =
        header_included(&builder->search, sheet.path, sheet.source, node->directive);
    const struct source *const source =
        header ? versions_source(trace->unit->config, header, trace->dialect) : NULL;
    if (!source || builder->depth == MOST_DEPTH || *copies_of(builder, header->path) >= MOST_COPIES)
        return false;
    ++*copies_of(builder, header->path);
    builder->depth++;
    add_sheet(builder,
              (struct sheet){header->path, names_of(trace->unit->config, header->path), source,
                             .branch = node->parent},
              NULL, node->moment);
    builder->depth--;
    return true;
}

static void link_change(struct outline *outline, const struct source *source, struct node *node)
{
    const struct token subject = directive_subject(source, node->directive);
    struct map_entry *const entry = map_adopt(&outline->changes, lex_spelling(&subject));

    if (entry->value)
        node->previous = *(uint32_t *)entry->value;
    *(uint32_t *)map_value(entry, sizeof(uint32_t)) = outline->node_count;
}

static bool find_kind(const struct source *source, const struct directive *directive,
                      enum node_kind *kind)
{
    const bool is_other = directive->kind == DIRECTIVE_OTHER;

    if (directive->kind < DIRECTIVE_ENDIF)
        *kind = NODE_BRANCH;
    else if (directive->kind == DIRECTIVE_INCLUDE)
        *kind = NODE_INCLUDE;
    else if (directive->kind == DIRECTIVE_DEFINE ||
             (is_other && directive_is(source, directive, "undef")))
        *kind = NODE_CHANGE;
    else if (is_other && directive_is(source, directive, "error"))
        *kind = NODE_ERROR;
    else
        return false;
    return true;
}

/* inclusion is NULL for a header that was not read; all of it is then at the given moment. */
static void add_sheet(struct builder *builder, struct sheet sheet,
                      const struct inclusion *inclusion, uint32_t moment)
{
    struct outline *const outline = builder->outline;
    const struct source *const source = sheet.source;
    const uint32_t index = outline->sheet_count;
    /* For each branch its node, and for each #if that of its conditional's latest branch. */
    uint32_t *const nodes = mem_alloc(source->directive_count, sizeof *nodes);
    uint32_t *const latest = mem_alloc(source->directive_count, sizeof *latest);

    sheet.first = outline->node_count;
    *MEM_APPEND(outline->sheets, outline->sheet_count) = sheet;
    for (uint32_t i = 0; i < source->directive_count; i++) {
        const struct directive *const directive = &source->directives[i];
        struct node node = {.sheet = index, .directive = directive, .previous = OUTLINE_NONE};
        if (!find_kind(source, directive, &node.kind))
            continue;
        node.parent = directive->parent == SOURCE_NONE ? sheet.branch : nodes[directive->parent];
        node.moment = inclusion ? trace_moment(inclusion, directive->line) : moment;
        node.was_live =
            inclusion &&
            active_is_live(inclusion->taken, node.kind == NODE_BRANCH ? i : directive->parent);
        /* A header with nothing but "#ifndef X, #define X 1, #endif" sets a default. */
        node.is_guard = i == 0 && source->guarded && source->directive_count > 3;
        add_strays(builder, node.moment);
        if (node.kind == NODE_BRANCH) {
            node.previous = directive->group == i ? OUTLINE_NONE : latest[directive->group];
            nodes[i] = latest[directive->group] = outline->node_count;
        } else if (node.kind == NODE_CHANGE) {
            link_change(outline, source, &node);
        }
        if (node.kind != NODE_INCLUDE || !follow(builder, inclusion, &node))
            *MEM_APPEND(outline->nodes, outline->node_count) = node;
    }
    free(nodes);
    free(latest);
}

void outline_open(struct outline *outline, const struct trace *trace)
{
    struct builder builder = {.outline = outline};

    *outline = (struct outline){.trace = trace};
    header_open_search(&builder.search, trace->unit);
    while (builder.next < trace->inclusion_count)
        add_next_inclusion(&builder, OUTLINE_NONE);
    header_close_search(&builder.search);
    map_free_all(&builder.copies);
}

uint32_t outline_node_of(const struct outline *outline, uint32_t sheet,
                         const struct directive *directive)
{
    for (uint32_t i = outline->sheets[sheet].first; directive && i < outline->node_count; i++)
        if (outline->nodes[i].sheet == sheet && outline->nodes[i].directive == directive)
            return i;
    return OUTLINE_NONE;
}

struct needs outline_needs(const struct outline *outline, uint32_t branch)
{
    struct needs needs = {0};

    for (; branch != OUTLINE_NONE; branch = outline->nodes[branch].parent)
        for (uint32_t i = branch; i != OUTLINE_NONE; i = outline->nodes[i].previous)
            if (outline->nodes[i].directive->kind != DIRECTIVE_ELSE)
                *MEM_APPEND(needs.items, needs.count) = (struct need){i, i == branch};
    for (size_t i = 0; i < needs.count / 2; i++) {
        const struct need inner = needs.items[i];
        needs.items[i] = needs.items[needs.count - 1 - i];
        needs.items[needs.count - 1 - i] = inner;
    }
    return needs;
}

uint32_t outline_change_before(const struct outline *outline, const char *name, uint32_t node)
{
    const uint32_t *const last = map_get(&outline->changes, name);
    uint32_t change = last ? *last : OUTLINE_NONE;

    while (change != OUTLINE_NONE && change >= node)
        change = outline->nodes[change].previous;
    return change;
}

const struct clause *outline_clause(struct outline *outline, uint32_t index)
{
    struct node *const node = &outline->nodes[index];
    size_t count;

    if (!node->clause) {
        node->tokens =
            directive_condition(outline->sheets[node->sheet].source, node->directive, &count);
        node->clause = mem_alloc(1, sizeof *node->clause);
        *node->clause = clause_parse(node->tokens, count);
    }
    return node->clause;
}

const struct macro *outline_macro(struct outline *outline, uint32_t index)
{
    struct node *const node = &outline->nodes[index];

    if (!node->macro) {
        const struct directive_macro parts =
            directive_macro(outline->sheets[node->sheet].source, node->directive);
        node->macro = mem_alloc(1, sizeof *node->macro);
        *node->macro = (struct macro){parts.name, parts.parameters, .body = parts.body};
        strvec_adopt(&outline->texts, parts.name);
        strvec_adopt(&outline->texts, parts.parameters);
        if (parts.body)
            strvec_adopt(&outline->texts, parts.body);
    }
    return node->macro;
}

const struct macro *outline_initial(const struct outline *outline, const char *name)
{
    const struct trace *const trace = outline->trace;
    const struct macro *macro = trace_macro(trace, name, strlen(name), trace->macro_count);

    while (macro && macro->origin.kind <= ORIGIN_SYSTEM_FILE)
        macro = macro->previous == SOURCE_NONE ? NULL : &trace->macros[macro->previous];
    return macro;
}

char *outline_text(const struct outline *outline, uint32_t index)
{
    const struct node *const node = &outline->nodes[index];
    const struct sheet *const sheet = &outline->sheets[node->sheet];
    char *const directive = source_directive_text(sheet->source, node->directive);
    char *const text = mem_format("%s:%u: %s", sheet->name, node->directive->line, directive);

    free(directive);
    return text;
}

void outline_close(struct outline *outline)
{
    for (uint32_t i = 0; i < outline->node_count; i++) {
        if (outline->nodes[i].clause)
            clause_free(outline->nodes[i].clause);
        free(outline->nodes[i].clause);
        free(outline->nodes[i].tokens);
        free(outline->nodes[i].macro);
    }
    free(outline->nodes);
    free(outline->sheets);
    map_free_all(&outline->changes);
    strvec_free(&outline->texts);
}
