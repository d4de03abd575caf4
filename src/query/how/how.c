#include "query/how/how.h"

#include "base/choose.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "lang/syntax/directive.h"
#include "query/groups.h"
#include "query/how/clash.h"
#include "query/how/search.h"
#include "query/lint/slip.h"
#include "query/project.h"
#include "query/render/active.h"
#include "query/setters.h"
#include "query/trace/messages.h"
#include "query/trace/survey.h"
#include "query/trace/versions.h"
#include "record/names.h"

#include <stdlib.h>
#include <string.h>

/* With a number: what a made-up header defines, to show that it was read. */
#define MADE_UP "GMPP_MADE_UP_HEADER_%zu"

/* How many readings of the file are aimed at, and how many guesses the compiler is asked about. */
enum { MOST_GOALS = 16, MOST_TRIALS = 8 };

/* A proposal as the compiler is given it: as flags, and as copies of the files with its edits. */
struct trial {
    struct strvec words;
    struct map files;      /* from a path to a struct buf with other contents */
    struct strvec headers; /* the names of those that are made up */
};

struct goals {
    struct goal items[MOST_GOALS];
    size_t count;
};

/* Returns the first #error that is live whenever a branch is, or OUTLINE_NONE. */
static uint32_t bound_error(const struct outline *outline, const struct goal *goal)
{
    for (uint32_t i = 0; i < outline->node_count && i != goal->error; i++)
        for (uint32_t branch = goal->branch;
             outline->nodes[i].kind == NODE_ERROR && branch != OUTLINE_NONE;
             branch = outline->nodes[branch].parent)
            if (outline->nodes[i].parent == branch)
                return i;
    return OUTLINE_NONE;
}

static struct goal goal_at(const struct outline *outline, uint32_t sheet, uint32_t line)
{
    const struct source *const source = outline->sheets[sheet].source;
    const uint32_t holder = source_branch_at(source, line);
    const uint32_t branch = holder == SOURCE_NONE
                                ? outline->sheets[sheet].branch
                                : outline_node_of(outline, sheet, &source->directives[holder]);
    const uint32_t own = outline_node_of(outline, sheet, directive_at(source, line));
    const bool is_error = own != OUTLINE_NONE && outline->nodes[own].kind == NODE_ERROR;

    return (struct goal){branch, is_error ? own : OUTLINE_NONE, outline_needs(outline, branch)};
}

/* No flag turns C into C++, though one may choose a version of that. */
static enum truth language_truth(const struct clause *test, void *context)
{
    const struct viewpoint *const viewpoint = context;
    const struct macro *const macro =
        guess_meaning(viewpoint->guess, "__cplusplus", viewpoint->node).macro;

    for (size_t i = 0; i < test->count; i++)
        if (test->tokens[i].kind == TOKEN_NAME &&
            !lex_among(&test->tokens[i], "defined __cplusplus"))
            return TRUTH_UNKNOWN;
    return clause_names(test, "__cplusplus") &&
                   (!macro || (macro->origin.kind == ORIGIN_BUILT_IN &&
                               (test->count == 1 || lex_is(test->tokens, "defined"))))
               ? guess_truth(*viewpoint, test)
               : TRUTH_UNKNOWN;
}

/* Tells whether the unit's language rules a need out, and if so leaves only that one. */
static bool is_foreign(struct guess *guess, struct needs *needs)
{
    for (size_t i = 0; i < needs->count; i++) {
        const struct need need = needs->items[i];
        if (clause_truth(outline_clause(guess->outline, need.node), language_truth,
                         &(struct viewpoint){guess, .node = need.node}) ==
            (need.holds ? TRUTH_FALSE : TRUTH_TRUE)) {
            needs->items[0] = need;
            needs->count = 1;
            return true;
        }
    }
    return false;
}

/* Tells whether nothing can reach a goal, and if so makes that the answer. */
static bool is_hopeless(struct guess *guess, struct goal *goal, struct how *how)
{
    const uint32_t error = bound_error(guess->outline, goal);
    const enum how_outcome outcome = clash_find(guess, &goal->needs)   ? HOW_CONTRADICTION
                                     : error != OUTLINE_NONE           ? HOW_ERROR
                                     : is_foreign(guess, &goal->needs) ? HOW_LANGUAGE
                                                                       : HOW_NOT_FOUND;

    if (outcome == HOW_NOT_FOUND)
        return false;
    strvec_free(&how->reasons);
    how->outcome = outcome;
    if (outcome == HOW_ERROR)
        strvec_adopt(&how->reasons, outline_text(guess->outline, error));
    for (size_t i = 0; outcome != HOW_ERROR && i < goal->needs.count; i++) {
        char *const text = outline_text(guess->outline, goal->needs.items[i].node);
        strvec_adopt(&how->reasons, mem_format("%s  would have to be %s", text,
                                               goal->needs.items[i].holds ? "true" : "false"));
        free(text);
    }
    return true;
}

static void find_goals(const struct how_question *question, struct guess *guess,
                       struct goals *goals, struct how *how)
{
    const struct outline *const outline = guess->outline;

    for (uint32_t i = 0; i < outline->sheet_count && goals->count < MOST_GOALS; i++) {
        if (!text_is(outline->sheets[i].name, question->file))
            continue;
        struct goal goal = goal_at(outline, i, question->line);
        if (is_hopeless(guess, &goal, how))
            free(goal.needs.items);
        else
            goals->items[goals->count++] = goal;
    }
}

/* Returns a change as a flag or as a directive, to free. */
static char *spell(const struct change *change)
{
    const char *const name = change->macro.name, *const body = change->macro.body;

    if (change->node != OUTLINE_NONE)
        return body ? mem_format("#define %s %s", name, body) : mem_format("#undef %s", name);
    if (change->has_value)
        return mem_format("-D%s=%s", name, body);
    return mem_format("-%c%s", body ? 'D' : 'U', name);
}

static struct buf *add_file(struct trial *trial, const char *path)
{
    return map_enter(&trial->files, path)->value = mem_alloc(1, sizeof(struct buf));
}

/* Copies a file with all its edits. Each takes up as many lines as what it replaces. */
static void add_edited(struct trial *trial, const struct outline *outline,
                       const struct changes *changes, const struct sheet *sheet)
{
    const struct source *const source = sheet->source;
    struct buf *const text = add_file(trial, sheet->path);
    uint32_t done = 0;

    for (uint32_t i = 0; i < source->directive_count; i++) {
        const struct directive *const directive = &source->directives[i];
        for (size_t c = 0; c < changes->count && done < directive->end; c++) {
            const struct change *const change = changes->items[c];
            if (change->node == OUTLINE_NONE || outline->nodes[change->node].directive != directive)
                continue;
            char *const spelling = spell(change);
            buf_add(text, source->text.data + done, directive->start - done);
            buf_add_text(text, spelling);
            for (uint32_t line = directive->first_line; line < directive->next_line; line++)
                buf_add_char(text, '\n');
            done = directive->end;
            free(spelling);
        }
    }
    buf_add(text, source->text.data + done, source->text.length - done);
}

static void add_changes(struct trial *trial, const struct outline *outline,
                        const struct changes *changes)
{
    for (size_t i = 0; i < changes->count; i++) {
        const struct change *const change = changes->items[i];
        if (change->node == OUTLINE_NONE) {
            /* Under -Werror, a second definition would be an error. */
            if (change->macro.body)
                strvec_adopt(&trial->words, mem_format("-U%s", change->macro.name));
            strvec_adopt(&trial->words, spell(change));
            continue;
        }
        const struct sheet *const sheet = &outline->sheets[outline->nodes[change->node].sheet];
        if (!map_find(&trial->files, sheet->path))
            add_edited(trial, outline, changes, sheet);
    }
}

/* A compiler stops at a header that it cannot find, such as <windows.h>. So each header that would
 * be newly included is made up, in a folder that is searched after all the others. */
static void add_headers(struct trial *trial, struct guess *guess)
{
    const struct outline *const outline = guess->outline;
    const char *const folder = outline->trace->unit->config->folder;

    for (uint32_t i = 0; i < outline->node_count; i++) {
        const struct node *const node = &outline->nodes[i];
        bool is_quoted;
        if (node->kind != NODE_INCLUDE || (node->was_live && !outline->trace->failure) ||
            !guess_enters(guess, node->parent))
            continue;
        char *const name =
            directive_header(outline->sheets[node->sheet].source, node->directive, &is_quoted);
        char *const path = name ? path_clean(folder, name) : NULL;
        if (path && path_below(folder, path) && !map_find(&trial->files, path)) {
            buf_format(add_file(trial, path), "#define " MADE_UP "\n", trial->headers.count);
            strvec_add(&trial->headers, name);
        }
        free(path);
        free(name);
    }
    if (trial->headers.count > 0) {
        strvec_add(&trial->words, "-idirafter");
        strvec_add(&trial->words, folder);
    }
}

static bool run(const struct how_question *question, const struct trial *trial, struct trace *trace)
{
    struct substitute *const substitutes = mem_alloc(trial->files.count, sizeof *substitutes);

    for (size_t i = 0; i < trial->files.count; i++)
        substitutes[i] =
            (struct substitute){trial->files.entries[i].key, trial->files.entries[i].value};
    const bool has_trace = survey_one(question->unit, question->system_file,
                                      &(struct premise){.words = &trial->words,
                                                        .substitutes = substitutes,
                                                        .substitute_count = trial->files.count,
                                                        .needs = TRACE_BRANCHES | TRACE_MACROS,
                                                        .takes_failed = true},
                                      trace);
    free(substitutes);
    return has_trace;
}

static bool is_live(const struct how_question *question, const struct trace *trace)
{
    for (size_t i = 0; i < trace->inclusion_count; i++) {
        const struct inclusion *const inclusion = &trace->inclusions[i];
        if (text_is(inclusion->name, question->file) &&
            (inclusion->cut == 0 || question->line <= inclusion->cut) &&
            active_is_live(inclusion->taken, source_branch_at(inclusion->source, question->line)))
            return true;
    }
    return false;
}

/* Returns what a name expands to at the end of a trace, to free. */
static char *last_expansion(const struct trace *trace, const char *name)
{
    const struct token call = {name, (uint32_t)strlen(name), .kind = TOKEN_NAME};
    struct macro_expansion expansion =
        macro_expand(&(struct macro_scope){trace, .moment = trace->macro_count}, &call, 1);
    char *const text = macro_text(expansion.result);

    macro_free(&expansion);
    return text;
}

/* Returns a held macro that one trace ends with, and another ends with otherwise; or NULL. */
static const char *moved_macro(const struct strvec *held, const struct trace *trace,
                               const struct trace *other)
{
    for (uint32_t i = 0; held->count > 0 && i < trace->macro_count; i++) {
        const struct macro *const macro = &trace->macros[i];
        if (macro->superseded || !macro->body || !strvec_matches(held, macro->name))
            continue;
        const struct macro *const own =
            trace_macro(other, macro->name, strlen(macro->name), other->macro_count);
        char *const one = last_expansion(trace, macro->name);
        char *const another = last_expansion(other, macro->name);
        const bool has_moved = !own || own->body != macro->body || !text_is(one, another);
        free(one);
        free(another);
        if (has_moved)
            return macro->name;
    }
    return NULL;
}

/* A line that is itself an #error may fail, if it is the first to. */
static char *objection_to(const struct how_question *question, const struct trace *trace,
                          const struct trace *before, const struct node *own_error)
{
    const char *const lost = moved_macro(question->held, before, trace);
    const char *const moved = lost ? lost : moved_macro(question->held, trace, before);
    char *const error = trace->failure ? messages_first_error(trace->failure) : NULL;
    char *const place =
        mem_format("%s:%u:", path_base(question->file), own_error ? own_error->directive->line : 0);
    char *objection = NULL;

    if (error && !(own_error && strstr(error, place)))
        objection = mem_format("the compiler fails: %s", error);
    else if (!is_live(question, trace))
        objection = mem_strdup("the compiler still skips the line");
    else if (moved)
        objection = mem_format("%s changes, which is held", moved);
    free(place);
    free(error);
    return objection;
}

/* Returns the changes, less each flag whose macro a system header then defines anyway. */
static struct changes not_overridden(const struct changes *changes, const struct trace *trace)
{
    struct changes kept = {0};

    for (size_t i = 0; i < changes->count; i++) {
        const struct change *const change = changes->items[i];
        const char *const name = change->macro.name;
        const struct macro *const last = trace_macro(trace, name, strlen(name), trace->macro_count);
        if (change->node != OUTLINE_NONE || !last || last->origin.kind != ORIGIN_SYSTEM_FILE)
            kept.items[kept.count++] = change;
    }
    return kept;
}

/* As confirm, for just those changes. Sets *fewer to the ones that seem to be needed. */
static char *try_once(const struct how_question *question, struct guess *guess,
                      const struct proposal *proposal, struct strvec *missing,
                      struct changes *fewer)
{
    const struct goal *const goal = proposal->goal;
    struct trial trial = {0};
    struct trace trace = {0};

    guess_suppose(guess, &proposal->changes);
    guess_grant(guess, &goal->needs);
    add_changes(&trial, guess->outline, &proposal->changes);
    add_headers(&trial, guess);
    const struct node *const own_error =
        goal->error == OUTLINE_NONE ? NULL : &guess->outline->nodes[goal->error];
    char *const objection = run(question, &trial, &trace)
                                ? objection_to(question, &trace, guess->outline->trace, own_error)
                                : mem_strdup("the compiler cannot be asked");
    *fewer = objection ? proposal->changes : not_overridden(&proposal->changes, &trace);
    for (size_t i = 0; !objection && i < trial.headers.count; i++) {
        char *const name = mem_format(MADE_UP, i);
        if (trace_macro(&trace, name, strlen(name), trace.macro_count))
            strvec_add(missing, trial.headers.items[i]);
        free(name);
    }
    for (size_t i = 0; i < trial.files.count; i++)
        buf_free(trial.files.entries[i].value);
    map_free_all(&trial.files);
    strvec_free(&trial.headers);
    strvec_free(&trial.words);
    trace_free(&trace);
    return objection;
}

/* Returns NULL if the compiler reaches the line with a proposal, and appends the headers that had
 * to be made up for that. Otherwise returns what happened instead, to free.
 *
 * The search cannot see into a system header that the unit has not read yet. If -DUSE_LIMITS brings
 * in <limits.h>, it may ask for -DINT_MAX=40000 too. Only the compiler shows that needless, and it
 * is then dropped from the proposal. */
static char *confirm(const struct how_question *question, struct guess *guess,
                     struct proposal *proposal, struct strvec *missing)
{
    struct proposal less = *proposal;
    struct changes unused;
    char *const objection = try_once(question, guess, proposal, missing, &less.changes);

    if (less.changes.count < proposal->changes.count) {
        struct strvec missing_again = {0};
        char *const second = try_once(question, guess, &less, &missing_again, &unused);
        strvec_free(&missing_again);
        if (!second)
            *proposal = less;
        free(second);
    }
    return objection;
}

static void add_leads(struct how_way *way, const struct how_question *question, const char *name)
{
    const struct setters *const setters =
        setters_of_macro(question->selection, question->unit->config, name);

    for (size_t i = 0; i < setters->count; i++) {
        char *const lead = setters_text(&setters->items[i]);
        strvec_adopt(&way->notes, mem_format("a search finds %s in %s", name, lead));
        free(lead);
    }
}

static bool is_changed(const char *name, const void *context)
{
    const struct outline *const outline = context;
    const struct macro *const first = outline_initial(outline, name);

    return map_find(&outline->changes, name) ||
           (first && first->origin.kind == ORIGIN_COMMAND_LINE);
}

/* A flag would also cure a misspelling, and hide it. */
static void add_spelling(struct how_way *way, const struct outline *outline, const char *name)
{
    struct speller speller = {.accepts = is_changed, .context = outline};

    for (size_t i = 0; i < outline->changes.count; i++)
        slip_learn(&speller, outline->changes.entries[i].key);
    char *const likely = slip_find(&speller, name);
    if (likely)
        strvec_adopt(
            &way->notes,
            mem_format(
                "%s may be a misspelling of %s; `gmpp lint` tells whether anything can define it",
                name, likely));
    free(likely);
    map_free_all(&speller.parts);
}

static void add_flag(struct how_way *way, const struct how_question *question,
                     const struct outline *outline, const struct change *change)
{
    const char *const name = change->macro.name;
    const struct macro *const first = outline_initial(outline, name);

    strvec_adopt(&way->flags, spell(change));
    if (change->cost == COST_COMPILERS) {
        strvec_adopt(&way->notes,
                     mem_format("%s is a name that the compiler or the system sets, so the line is "
                                "probably meant for another one",
                                name));
        return;
    }
    if (first && first->body && change->macro.body)
        strvec_adopt(&way->notes, mem_format("the command already sets %s to %s; replace that",
                                             name, *first->body ? first->body : "nothing"));
    const size_t noted = way->notes.count;
    add_leads(way, question, name);
    if (way->notes.count == noted && !is_changed(name, outline))
        add_spelling(way, outline, name);
}

static void add_edit(struct how_way *way, const struct how_question *question,
                     const struct outline *outline, const struct change *change)
{
    const struct config *const config = question->unit->config;
    const struct node *const node = &outline->nodes[change->node];
    const struct sheet *const sheet = &outline->sheets[node->sheet];
    const struct file *const file = versions_find(config, sheet->path);

    *MEM_APPEND(way->edits, way->edit_count) = (struct how_edit){
        mem_strdup(sheet->name), node->directive->line,
        source_directive_text(sheet->source, node->directive), spell(change), file && file->kept};
    if (file && setters_is_generated(config, file))
        add_leads(way, question, change->macro.name);
}

/* A header that the compiler did not find may be in the project, in a folder that it does not
 * search. */
static void place_missing(struct how_way *way, const struct selection *selection)
{
    struct strvec paths = way->missing.count > 0 && !selection->configs[0]->as_recorded
                              ? project_files(selection, true)
                              : (struct strvec){0};

    for (size_t i = 0; i < way->missing.count; i++) {
        const char *const name = way->missing.items[i];
        struct strvec found = {0}, shown = {0};
        choose_matches(&paths, name, &found);
        for (size_t f = 0; f < found.count; f++)
            strvec_add(&shown, names_of(selection->configs[0], found.items[f]));
        char *const list = groups_brief_list(&shown);
        if (found.count == 0)
            strvec_adopt(
                &way->notes,
                mem_format("it needs %s, which was not found; an empty header stood in", name));
        else
            strvec_adopt(&way->notes,
                         mem_format("it needs %s, which is not on the include path, though the "
                                    "project has %s; an empty header stood in",
                                    name, list));
        free(list);
        strvec_free(&shown);
        strvec_free(&found);
    }
    strvec_free(&paths);
}

static void take(struct how_way *way, const struct how_question *question,
                 const struct outline *outline, const struct proposal *proposal)
{
    if (proposal->goal->error != OUTLINE_NONE)
        strvec_add(&way->notes, "the line is an #error, so the unit then fails to compile");
    for (size_t i = 0; i < proposal->changes.count; i++) {
        const struct change *const change = proposal->changes.items[i];
        if (change->node == OUTLINE_NONE)
            add_flag(way, question, outline, change);
        else
            add_edit(way, question, outline, change);
    }
    place_missing(way, question->selection);
}

/* Tells whether some changes touch each macro that one of the earlier answers does. */
static bool repeats(const struct changes *changes, const struct changes *earlier, size_t count)
{
    for (const struct changes *old = earlier; old < earlier + count; old++) {
        size_t shared = 0;
        for (size_t i = 0; i < old->count; i++) {
            size_t j = 0;
            while (j < changes->count &&
                   !text_is(changes->items[j]->macro.name, old->items[i]->macro.name))
                j++;
            shared += j < changes->count;
        }
        if (shared == old->count)
            return true;
    }
    return false;
}

static void give_up(struct how *how, const struct search *search, bool has_more)
{
    /* What one way met is no cause, while others are untried. */
    if (search->obstacle && !has_more && !search->gave_up)
        strvec_add(&how->reasons, search->obstacle);
    if (search->error != OUTLINE_NONE) {
        char *const text = outline_text(search->guess->outline, search->error);
        strvec_adopt(&how->reasons, mem_format("one way to it sets off %s", text));
        free(text);
    }
    if (has_more || search->gave_up)
        strvec_add(&how->reasons, "it stopped at its limit, so there may still be a way");
}

static void try_goals(const struct how_question *question, struct guess *guess,
                      const struct goals *goals, struct how *how)
{
    struct search search;
    struct proposal proposal;
    struct changes taken[HOW_MOST_WAYS] = {0};
    unsigned trials = 0;

    strvec_free(&how->reasons);
    search_open(&search, guess, question->held, goals->items, goals->count);
    while (how->way_count < HOW_MOST_WAYS && search_next(&search, &proposal)) {
        struct how_way *const way = &how->ways[how->way_count];
        if (repeats(&proposal.changes, taken, how->way_count))
            continue;
        if (trials++ == MOST_TRIALS)
            break;
        char *const objection = confirm(question, guess, &proposal, &way->missing);
        if (!objection && !repeats(&proposal.changes, taken, how->way_count)) {
            take(way, question, guess->outline, &proposal);
            taken[how->way_count++] = proposal.changes;
        } else {
            strvec_free(&way->missing);
        }
        if (objection && how->reasons.count == 0 && proposal.changes.count > 0)
            strvec_adopt(&how->reasons, mem_format("with the best guess, %s", objection));
        free(objection);
    }
    how->outcome = how->way_count > 0 ? HOW_FOUND : HOW_NOT_FOUND;
    if (how->way_count > 0)
        strvec_free(&how->reasons);
    else
        give_up(how, &search, trials > MOST_TRIALS);
    search_close(&search);
}

bool how_find(const struct how_question *question, struct how *how)
{
    struct trace trace = {0};
    struct outline outline;
    struct guess guess;
    struct goals goals = {0};

    *how = (struct how){.outcome = HOW_NOT_FOUND};
    if (!survey_one(question->unit, question->system_file,
                    &(struct premise){.needs = TRACE_BRANCHES | TRACE_MACROS, .takes_failed = true},
                    &trace))
        return false;
    outline_open(&outline, &trace);
    guess_open(&guess, &outline);
    find_goals(question, &guess, &goals, how);
    if (goals.count > 0)
        try_goals(question, &guess, &goals, how);
    for (size_t i = 0; i < goals.count; i++)
        free(goals.items[i].needs.items);
    guess_close(&guess);
    outline_close(&outline);
    trace_free(&trace);
    return true;
}
