#include "query/compare/stretches.h"

#include "base/mem.h"
#include "lang/syntax/directive.h"
#include "query/compare/pairing.h"

#include <stdlib.h>

/* A directive of one of the two versions: what opens a dead branch, or a #define. */
struct home {
    int side;
    uint32_t directive; /* SOURCE_NONE for a file that no unit reads */
};

struct gatherer {
    struct stretches *stretches;
    const struct revised_file *file;
    struct stretch *open; /* the last one, if it is this file's */
    struct home home;     /* where that lies */
};

static bool is_dead(const struct revised_file *file, int side, uint32_t branch)
{
    const struct source *const source = file->sources[side];

    return branch != SOURCE_NONE && source && !file->taken[side][source->directives[branch].line];
}

/* Returns the innermost branch that holds both. */
static uint32_t common_branch(const struct source *source, uint32_t a, uint32_t b)
{
    while (a != b && a != SOURCE_NONE && b != SOURCE_NONE)
        *(a > b ? &a : &b) = source->directives[a > b ? a : b].parent;
    return a == b ? a : SOURCE_NONE;
}

static void close_stretch(struct gatherer *gatherer)
{
    if (!gatherer->open || gatherer->home.directive == SOURCE_NONE)
        return;
    const struct source *const source = gatherer->file->sources[gatherer->home.side];
    const struct directive *const directive = &source->directives[gatherer->home.directive];
    const struct token subject = directive_subject(source, directive);
    if (directive->kind == DIRECTIVE_DEFINE)
        strvec_adopt(&gatherer->open->macros, lex_spelling(&subject));
    else
        gatherer->open->condition = directive_chain_text(source, directive);
}

/* Lines in one branch make one stretch. So do adjacent lines, if a dead branch holds them all. */
static bool joins(struct gatherer *gatherer, struct home home, uint32_t line)
{
    if (!gatherer->open || home.side != gatherer->home.side)
        return false;
    if (home.directive == gatherer->home.directive)
        return true;
    const uint32_t common =
        common_branch(gatherer->file->sources[home.side], home.directive, gatherer->home.directive);
    if (line != gatherer->open->last + 1 || !is_dead(gatherer->file, home.side, common))
        return false;
    gatherer->home.directive = common;
    return true;
}

static void add_line(struct gatherer *gatherer, struct home home, struct stretch line)
{
    if (!joins(gatherer, home, line.first)) {
        close_stretch(gatherer);
        gatherer->open = MEM_APPEND(gatherer->stretches->items, gatherer->stretches->count);
        gatherer->home = home;
        *gatherer->open = line;
    } else if (gatherer->open->was_removed == line.was_removed) {
        gatherer->open->last = line.last;
    } else if (gatherer->open->was_removed) {
        *gatherer->open = line;
    }
}

/* A condition guards its own branch, and each later one of its conditional. */
static uint32_t guarded_branch(const struct revised_file *file, uint32_t branch)
{
    const struct directive *const all = file->sources[1]->directives;

    for (; all[branch].kind < DIRECTIVE_ENDIF; branch = all[branch].next)
        if (is_dead(file, 1, branch) && all[all[branch].next].first_line > all[branch].next_line)
            return branch;
    return SOURCE_NONE;
}

/* Returns the directive that makes a changed line untested, or SOURCE_NONE. */
static uint32_t home_of(const struct revised_file *file, int side, uint32_t line, bool is_edit)
{
    const struct source *const source = file->sources[side];
    const uint32_t branch = source ? source_branch_at(source, line) : SOURCE_NONE;
    const bool is_guard = branch != SOURCE_NONE && line < source->directives[branch].next_line;
    const uint32_t holder = is_guard ? source->directives[branch].parent : branch;

    if (is_dead(file, side, holder))
        return is_guard && is_edit ? branch : holder;
    if (is_guard || side == 0)
        return is_edit ? guarded_branch(file, branch) : SOURCE_NONE;
    const struct directive *const directive = directive_at(source, line);
    return directive && directive->kind == DIRECTIVE_DEFINE
               ? (uint32_t)(directive - source->directives)
               : SOURCE_NONE;
}

/* passed is the number of new lines before this pair. */
static void add_pair(struct gatherer *gatherer, const struct line_pair *pair, uint32_t passed)
{
    const struct revised_file *const file = gatherer->file;
    const int side = pair->lines[1] != PAIRING_NONE;
    const uint32_t line = (uint32_t)pair->lines[side] + 1;
    struct home home = {1, SOURCE_NONE};

    if (file->sources[1]) {
        home =
            (struct home){side, home_of(file, side, line, side && pair->lines[0] != PAIRING_NONE)};
        if (home.directive == SOURCE_NONE)
            return;
        const uint32_t gap = source_branch_at(file->sources[1], passed);
        if (side == 0 && is_dead(file, 1, gap))
            home = (struct home){1, gap};
    }
    add_line(gatherer, home,
             (struct stretch){file->name, file->path, line, line, side == 0,
                              .now = side ? line : passed + (passed == 0)});
}

bool stretches_add(struct stretches *stretches, const struct revised_file *file)
{
    struct gatherer gatherer = {stretches, .file = file};
    struct listing texts[2] = {0};
    struct pairing pairing;
    bool is_replaced = false; /* the block of changed lines has some on the second side */
    uint32_t passed = 0;

    for (int side = 0; side < 2; side++)
        if (file->texts[side]->length > 0)
            listing_add(&texts[side], file->texts[side]->data, file->texts[side]->length, 1);
    const bool made = pairing_make(&pairing, &texts[0], &texts[1], file->tokens);
    for (size_t i = 0; i < pairing.count; i++) {
        const struct line_pair *const pair = &pairing.items[i];
        const bool is_new = pair->lines[1] != PAIRING_NONE;
        is_replaced = pair->verdict == LINE_CHANGED && (is_replaced || is_new);
        if (pair->verdict == LINE_CHANGED && (is_new || !is_replaced))
            add_pair(&gatherer, pair, passed);
        passed += is_new;
    }
    close_stretch(&gatherer);
    pairing_free(&pairing);
    listing_free(&texts[0]);
    listing_free(&texts[1]);
    return made;
}
