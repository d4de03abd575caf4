#include "query/dead.h"

#include "base/mem.h"

#include <stdlib.h>
#include <string.h>

bool dead_same_contents(const struct source *a, const struct source *b)
{
    return a == b || (a->text.length == b->text.length &&
                      memcmp(a->text.data, b->text.data, a->text.length) == 0);
}

static char *condition_of(const struct source *source, const struct directive *branch)
{
    char *const own = source_directive_text(source, branch);

    if (branch->kind == DIRECTIVE_IF)
        return own;
    char *const first = source_directive_text(source, &source->directives[branch->group]);
    char *const both = branch->kind == DIRECTIVE_ELSE ? mem_format("#else of %s", first)
                                                      : mem_format("%s, after %s", own, first);
    free(own);
    free(first);
    return both;
}

/* Returns, for each line, whether a branch that opens there was taken. */
static bool *taken_lines(const struct file_variants *file, const struct source *source)
{
    bool *const taken = mem_alloc(source->line_count + 1, sizeof *taken);

    for (size_t v = 0; v < file->variant_count; v++) {
        const struct variant *const variant = &file->variants[v];
        if (!dead_same_contents(source, variant->source))
            continue;
        for (uint32_t i = 0; i < variant->source->directive_count; i++)
            taken[variant->source->directives[i].line] |= variant->taken[i];
    }
    return taken;
}

static void add_ranges(struct dead_ranges *ranges, const struct file_variants *file,
                       const struct variant *variant)
{
    const struct source *const source = variant->source;
    bool *const taken = taken_lines(file, source);

    for (uint32_t i = 0; i < source->directive_count; i++) {
        const struct directive *const branch = &source->directives[i];
        if (branch->kind >= DIRECTIVE_ENDIF || taken[branch->line])
            continue;
        const uint32_t end = source->directives[branch->next].first_line;
        if (end > branch->next_line)
            *MEM_APPEND(ranges->items, ranges->count) = (struct dead_range){
                variant, branch->next_line, end - 1, condition_of(source, branch)};
        i = branch->next - 1;
    }
    free(taken);
}

struct dead_ranges dead_ranges(const struct file_variants *file)
{
    struct dead_ranges ranges = {0};

    for (size_t v = 0; v < file->variant_count; v++) {
        size_t first = 0;
        while (!dead_same_contents(file->variants[first].source, file->variants[v].source))
            first++;
        if (first == v)
            add_ranges(&ranges, file, &file->variants[v]);
    }
    return ranges;
}

void dead_free(struct dead_ranges *ranges)
{
    for (size_t i = 0; i < ranges->count; i++)
        free(ranges->items[i].condition);
    free(ranges->items);
    *ranges = (struct dead_ranges){0};
}
