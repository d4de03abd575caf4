#include "query/lint/lint.h"

#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "query/lint/review.h"
#include "query/lint/slip.h"
#include "query/project.h"
#include "query/setters.h"
#include "query/where/usage.h"
#include "query/why/leads.h"
#include "record/names.h"
#include "record/repository.h"
#include "record/unsaved.h"
#include "run/sandbox/git.h"

#include <stdlib.h>
#include <string.h>

static const char silencer[] = "gmpp: ignore";

/* Kconfig gives its entries a first part, and a script may join a word of its own to another. */
static bool is_settable(const struct review *review, const char *name)
{
    char *const stem =
        mem_strndup(name, strlen(name) - (text_ends(name, "_MODULE") ? strlen("_MODULE") : 0));
    bool is = (review_word(review, name) | review_word(review, stem)) & WORD_SETTABLE;

    for (const char *cut = stem; !is && (cut = strchr(cut, '_')) && *++cut;) {
        char *const prefix = mem_strndup(stem, (size_t)(cut - stem));
        is = (review_word(review, prefix) & WORD_PREFIX && review_word(review, cut) & WORD_ENTRY) ||
             (review_word(review, prefix) & WORD_OPEN &&
              review_word(review, cut) & (WORD_SCRIPTED | WORD_ENTRY));
        free(prefix);
    }
    free(stem);
    return is;
}

/* Notes the first parts, such as CONFIG_ and ENABLE_, under which Kconfig's entries are defined. */
static void note_prefixes(struct review *review)
{
    for (size_t i = 0; i < review->words.count; i++) {
        const char *const word = review->words.entries[i].key, *const cut = strchr(word, '_');
        if (cut && review_word(review, word) & WORD_SWITCH &&
            review_word(review, cut + 1) & WORD_ENTRY) {
            char *const prefix = mem_strndup(word, (size_t)(cut + 1 - word));
            review_note(review, prefix, WORD_PREFIX);
            free(prefix);
        }
    }
}

static bool is_switch(const char *name, const void *context)
{
    const unsigned bits = review_word(context, name);

    return !(bits & WORD_FOREIGN) &&
           (bits & WORD_SWITCH ||
            (bits & WORD_TESTED && bits & WORD_SETTABLE && !(bits & WORD_ARGUMENT)));
}

struct flagged {
    const struct review *review;
    const struct unit *unit;
};

/* A name that the unit is given as well is a sibling, as HAVE_STRING_H is to HAVE_STRINGS_H. */
static bool is_tested(const char *name, const void *context)
{
    const struct flagged *const flagged = context;

    return review_word(flagged->review, name) & WORD_TESTED && !leads_flag(flagged->unit, name);
}

/* The units have today's commands. A flag was not there at an earlier revision if a file of the
 * build has gained it since. */
static bool is_new_flag(const struct review *review, const char *flag)
{
    bool is_new = false;

    for (size_t i = 0; i < review->past_count && !is_new; i++) {
        struct buf now = {0};
        is_new = !project_is_code(review->past[i].path) &&
                 buf_read_file(&now, review->past[i].path) && now.data &&
                 texts_has_word(now.data, flag) &&
                 !texts_has_word(review->past[i].contents->data, flag);
        buf_free(&now);
    }
    return is_new;
}

static const struct unit *unit_with_flag(const struct selection *selection, const char *name)
{
    for (size_t u = 0; u < selection->unit_count; u++)
        if (leads_flag(selection->units[u], name))
            return selection->units[u];
    return NULL;
}

/* A reserved name is some compiler's, and `#ifndef my_alloc` lets users put in a function. */
static bool looks_like_switch(const char *name)
{
    return name[0] != '_' && strpbrk(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
}

static bool read_file_of(const struct review *review, const struct lint_finding *finding,
                         struct buf *bytes)
{
    return (review_read_past(review, finding->path, bytes) ||
            unsaved_read_file(bytes, finding->path)) &&
           bytes->data;
}

/* Tells whether a suspect's own file clears it. One line may have both spellings, as when it takes
 * an old one for the new; or the code may show that the odd part is a word. */
static bool is_cleared(const struct review *review, struct speller speller,
                       const struct lint_finding *suspect)
{
    struct buf bytes = {0};

    speller.text = read_file_of(review, suspect, &bytes) ? bytes.data : "";
    char *const likely = slip_find(&speller, suspect->name);
    bool is = !likely;
    for (const char *at = speller.text;
         !is && (at = texts_find_word(speller.text, at, suspect->name)); at++) {
        const char *const start = text_line_start(speller.text, at);
        char *const line = mem_strndup(start, strcspn(start, "\r\n"));
        is = texts_has_word(line, suspect->likely);
        free(line);
    }
    free(likely);
    buf_free(&bytes);
    return is;
}

/* A macro may paste its argument to a first part, as CONFIG_IS_ENABLED does. */
static bool may_be_piece(const struct review *review, const char *name)
{
    for (size_t i = 0; review_word(review, name) & WORD_ARGUMENT && i < review->words.count; i++) {
        const char *const word = review->words.entries[i].key;
        if (!text_is(word, name) && (text_ends(word, name) || text_after(word, name)))
            return true;
    }
    return false;
}

/* Takes a suspect or clears it. */
static bool is_guilty(const struct review *review, const struct speller *speller,
                      struct map *likely, struct lint_finding *suspect)
{
    if (suspect->kind == LINT_ZERO) {
        char *const flag = mem_format("%s=0", suspect->name);
        const bool was_there = !is_new_flag(review, flag);
        free(flag);
        return was_there && !(review_word(review, suspect->name) & WORD_NUMBER);
    }
    if (suspect->kind != LINT_MISSPELT)
        return true;
    if (map_add(likely, suspect->name) && looks_like_switch(suspect->name) &&
        !is_settable(review, suspect->name))
        map_find(likely, suspect->name)->value = slip_find(speller, suspect->name);
    suspect->likely = map_get(likely, suspect->name);
    if (!suspect->likely || may_be_piece(review, suspect->name) ||
        is_cleared(review, *speller, suspect))
        return false;
    suspect->message = mem_format("%s is tested, but nothing can define it; did you mean %s?",
                                  suspect->name, suspect->likely);
    return true;
}

/* Pasting may yet form the name, which only the expander can tell. */
static void judge_flag(const struct review *review, struct speller speller, char *name,
                       struct lint_findings *findings)
{
    const struct selection *const selection = review->selection;
    const struct unit *const unit = unit_with_flag(selection, name);
    const struct flagged flagged = {review, unit};

    speller.accepts = is_tested;
    speller.context = &flagged;
    char *const likely = unit && !is_new_flag(review, name) ? slip_find(&speller, name) : NULL;
    if (!likely || usage_find(selection, &(struct strvec){&name, 1, 1}, false).count > 0) {
        free(likely);
        return;
    }
    const struct setters *const setters = setters_of_macro(selection, unit->config, name);
    struct setter place = {name, path_clean(unit->config->tree, unit->source),
                           names_of(unit->config, unit->source), 1, NULL};
    for (size_t i = setters->count; i-- > 0;)
        if (setters->items[i].path && texts_has_word(setters->items[i].text, name))
            place = setters->items[i];
    /* Where a test lacks just this flag, either may be wrong, and one finding tells of both. */
    bool is_told = false;
    for (size_t i = 0; i < findings->count; i++) {
        struct lint_finding *const test = &findings->items[i];
        if (test->kind != LINT_MISSPELT || !text_is(test->likely, name))
            continue;
        is_told = true;
        test->message = mem_format(
            "%s is tested, but nothing can define it, and %s gives -D%s, which nothing uses; spell "
            "them alike",
            test->name, place.text ? mem_format("%s:%u", place.name, place.line) : "the build",
            name);
    }
    if (is_told)
        return;
    *MEM_APPEND(findings->items, findings->count) = (struct lint_finding){
        LINT_UNUSED_FLAG,
        place.path,
        place.name,
        place.line,
        place.text ? place.text : "",
        mem_strdup(name),
        likely,
        mem_format("the build gives -D%s, which nothing tests or uses; did you mean %s?", name,
                   likely)};
}

/* The comment may be on any line of the directive, or alone on the line above that. */
static bool is_silenced(const struct review *review, const struct lint_finding *finding)
{
    struct buf bytes = {0};
    bool is = false;

    if (read_file_of(review, finding, &bytes) && strstr(bytes.data, silencer)) {
        struct source *const source = source_scan(&bytes, (struct dialect){0});
        const uint32_t first = source_logical_line(source, finding->line, false).line;
        const uint32_t end = source_logical_line(source, finding->line, true).line;
        for (uint32_t line = first - (first > 1); line < end || line <= finding->line; line++) {
            char *const text = source_line_text(source, line);
            const char *const comment = strstr(text, silencer);
            is |= comment && (line >= first || strchr("/*", text[strspn(text, " \t")]) ||
                              text + strspn(text, " \t#") == comment);
            free(text);
        }
        source_free(source);
    }
    buf_free(&bytes);
    return is;
}

static int by_place(const void *a, const void *b)
{
    const struct lint_finding *const left = a, *const right = b;
    const int order = strcmp(left->file, right->file);

    if (order != 0 || left->line != right->line)
        return order != 0 ? order : left->line < right->line ? -1 : 1;
    return left->kind != right->kind ? (int)left->kind - (int)right->kind
                                     : strcmp(left->name, right->name);
}

static struct lint_findings run_review(struct review review)
{
    struct speller speller = {.accepts = is_switch, .context = &review};
    struct map likely = {0};

    review_traces(&review);
    review_texts(&review);
    note_prefixes(&review);
    struct lint_findings findings = {.is_complete = review.suspects.is_complete};
    for (size_t i = 0; i < review.words.count; i++) {
        const unsigned bits = *(const unsigned *)review.words.entries[i].value;
        if (bits & (WORD_SWITCH | WORD_FOREIGN) && (bits & WORD_IN_CODE || !(bits & WORD_FLAG)))
            slip_learn(&speller, review.words.entries[i].key);
    }
    for (size_t i = 0; i < review.suspects.count; i++)
        if (is_guilty(&review, &speller, &likely, &review.suspects.items[i]))
            *MEM_APPEND(findings.items, findings.count) = review.suspects.items[i];
    for (size_t i = 0; i < review.words.count; i++)
        if ((*(const unsigned *)review.words.entries[i].value & (WORD_FLAG | WORD_IN_CODE)) ==
            WORD_FLAG)
            judge_flag(&review, speller, review.words.entries[i].key, &findings);
    if (findings.count > 1)
        qsort(findings.items, findings.count, sizeof *findings.items, by_place);
    size_t kept = 0;
    for (size_t i = 0; i < findings.count; i++)
        if ((kept == 0 || by_place(&findings.items[kept - 1], &findings.items[i]) != 0) &&
            !is_silenced(&review, &findings.items[i]))
            findings.items[kept++] = findings.items[i];
    findings.count = kept;
    free(review.suspects.items);
    map_free_all(&speller.parts);
    map_free(&likely);
    map_free_all(&review.words);
    return findings;
}

struct lint_findings lint_find(const struct selection *selection)
{
    return run_review((struct review){.selection = selection});
}

/* Gives a review the files that differ from a revision's. One that it lacks is empty, unless it
 * had another name there. */
static char *read_past(struct review *review, const char *revision)
{
    const struct config *const config = review->selection->configs[0];
    struct git git = git_at(repository_enter(config, config->tree));
    char *const top = git_run(&git, "rev-parse --show-toplevel", NULL);
    char *const wanted = mem_format("%s^{commit}", revision);

    if (git.why)
        return mem_format("--since needs a git checkout: %s", git.why);
    git.folder = top;
    const char *const commit = git_run(&git, "rev-parse --verify --quiet --end-of-options", wanted);
    if (git.why)
        return mem_format("git knows no revision '%s'", revision);
    struct strvec changes =
        git_list(&git, "diff -z --name-status --find-renames --ignore-submodules", commit);
    const struct strvec untracked = git_list(&git, "ls-files -z --others --exclude-standard", NULL);
    for (size_t i = 0; i < untracked.count; i++) {
        if (project_is_code(untracked.items[i])) {
            strvec_add(&changes, "A");
            strvec_add(&changes, untracked.items[i]);
        }
    }
    for (size_t i = 0; i + 1 < changes.count; i += 2) {
        struct buf *const contents = mem_alloc(1, sizeof *contents);
        buf_add_text(contents, "");
        if (!text_is(changes.items[i], "A")) {
            free(git_run(&git, "cat-file blob", mem_format("%s:%s", commit, changes.items[i + 1])));
            buf_add(contents, git.out.data, git.out.length);
        }
        *MEM_APPEND(review->past, review->past_count) =
            (struct substitute){path_join(top, changes.items[i + 1]), contents};
        if (*changes.items[i] == 'R')
            *MEM_APPEND(review->past, review->past_count) =
                (struct substitute){path_join(top, changes.items[++i + 1]), contents};
    }
    return git.why ? mem_strdup(git.why) : NULL;
}

/* Each old finding stands for one of today's that is as alike as can be: on the same line, in the
 * same words, in the same file, or else anywhere, since a file may have been renamed. */
static void drop_old(struct lint_findings *findings, struct lint_findings old)
{
    for (int likeness = 3; likeness >= 0; likeness--) {
        size_t kept = 0;
        for (size_t i = 0; i < findings->count; i++) {
            const struct lint_finding *const now = &findings->items[i];
            const struct lint_finding *then = old.items;
            size_t left = old.count;
            for (; left > 0; left--, then++)
                if (then->kind == now->kind && text_is(then->name, now->name) &&
                    (likeness < 1 || text_is(then->file, now->file)) &&
                    (likeness < 2 || text_is(then->text, now->text)) &&
                    (likeness < 3 || then->line == now->line))
                    break;
            if (left > 0) {
                const size_t index = old.count - left;
                old.items[index] = old.items[--old.count];
            } else {
                findings->items[kept++] = *now;
            }
        }
        findings->count = kept;
    }
}

char *lint_keep_new(struct lint_findings *findings, const struct selection *selection,
                    const char *revision)
{
    struct review review = {.selection = selection};
    char *const error = read_past(&review, revision);

    if (!error && findings->count > 0)
        drop_old(findings, run_review(review));
    return error;
}
