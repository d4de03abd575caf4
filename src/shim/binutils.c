#include "shim/binutils.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "cc/language.h"
#include "shim/force.h"
#include "shim/linker.h"

#include <fnmatch.h>
#include <string.h>

/* The options of strip and objcopy whose value may be the next word. */
static const char *const takes_value[] = {
    "-[BFGIKLNORWbijo]",
    "--*target",
    "--binary-architecture",
    "--*-section",
    "--*-relocations",
    "--*ize-symbol",
    "--*ize-symbols",
    "--keep-symbol*",
    "--keep-global-symbol*",
    "--strip-*symbol*",
    "--weaken-symbol*",
    "--redefine-sym*",
    "--add-*",
    "--set-*",
    "--*-start",
    "--*-addresses",
    "--*-address",
    "--*-[lv]ma",
    "--gap-fill",
    "--pad-to",
    "--prefix-*",
    "--byte",
    "--interleave-width",
    "--reverse-bytes",
    "--srec-len",
    "--verilog-data-width",
    "--plugin",
};

static int run_as_given(const struct step *step, const struct strvec *words)
{
    if (step->profile)
        return STATUS_FINE;
    force_paths(step, (char *const[]){(char *)step->program, NULL});
    force_paths(step, words->items + 1);
    step_become(step, step->program, step->argv, LINE_PASSIVE);
}

static struct task begin(const struct step *step, const struct strvec *words,
                         enum product_kind kind)
{
    struct task task = {
        .made = {.kind = kind, .wanted = !(step->line.flags & (LINE_SHELL | LINE_SCRIPT))}};

    strvec_add_all(&task.node.argv, words->items);
    return task;
}

/* Lists the places of the words that are neither options nor their values. */
static size_t find_operands(const struct strvec *words, size_t **places)
{
    size_t count = 0;

    for (size_t i = 1; i < words->count; i++) {
        bool has_value = false;
        if (words->items[i][0] != '-')
            *MEM_APPEND(*places, count) = i;
        for (size_t p = 0; p < COUNT_OF(takes_value) && !strchr(words->items[i], '='); p++)
            has_value |= fnmatch(takes_value[p], words->items[i], 0) == 0;
        i += has_value;
    }
    return count;
}

/* Returns the place of the word that -o names, or 0, and the bytes before the name in it. */
static size_t find_output(const struct strvec *words, size_t *skip)
{
    for (size_t i = words->count; i-- > 1;) {
        const char *const word = words->items[i];
        *skip = 0;
        if (text_among(word, "-o --output"))
            return i + 1 < words->count ? i + 1 : 0;
        *skip = text_after(word, "--output=") ? strlen("--output=") : 2;
        if (*skip > 2 || (text_after(word, "-o") && !text_after(word, "-oformat")))
            return i;
    }
    return 0;
}

int binutils_link(const struct step *step, const struct strvec *words, bool assembles)
{
    struct task task = begin(step, words, PRODUCT_OBJECT);
    size_t skip;
    const size_t output_at = find_output(words, &skip);

    if (output_at == 0 || text_is(words->items[output_at], "/dev/null"))
        return run_as_given(step, words);
    for (size_t i = 1; i < words->count; i++)
        if (i != output_at && words->items[i][0] != '-' &&
            !text_among(words->items[i - 1], "-Map --Map"))
            task_add_input(&task, i, words->items[i]);
    task_set_output(&task, output_at, skip);
    if (!assembles)
        linker_scan(&task);
    if (!step->profile && (step->line.flags & LINE_SHELL))
        return task_run(step, &task, step->argv);
    const bool is_own = text_is(task.made.output, step->line.target);
    if (!step->profile && task.placeholders > 0 &&
        (step->line.flags & (is_own ? LINE_FORGIVES : LINE_TESTS | LINE_FORGIVES)))
        step_note(step, ENTRY_GUESS, mem_format("the link of %s", path_base(task.made.output)));
    return task_do(step, &task, step->argv);
}

int binutils_archive(const struct step *step, const struct strvec *words)
{
    struct task task = begin(step, words, PRODUCT_ARCHIVE);
    struct buf letters = {0};
    size_t at = 1;

    buf_add_text(&letters, "");
    for (; at < words->count && (words->items[at][0] == '-' || letters.length == 0); at++)
        if (text_among(words->items[at], "--plugin --target --output"))
            at++;
        else if (!text_after(words->items[at], "--"))
            buf_add_text(&letters, words->items[at]);
    if (at < words->count && strchr(letters.data, 'x')) {
        task_add_input(&task, at, words->items[at]);
        task.made.kind = PRODUCT_MEMBERS;
        task.made.output = path_resolve(".");
        graph_report(step->session, step->line.id, &task.made);
    }
    if (at >= words->count || !strpbrk(letters.data, "rqs") || strpbrk(letters.data, "abidlmptxMN"))
        return run_as_given(step, words);
    task.updates = true;
    task_set_output(&task, at, 0);
    while (++at < words->count)
        task_add_input(&task, at, words->items[at]);
    return task_do(step, &task, step->argv);
}

/* Rewrites the file that the word at names. Other operands are left out of the command. */
static int rewrite(const struct step *step, const struct strvec *words, size_t at,
                   const size_t *operands, size_t count)
{
    struct task task = {.made.kind = PRODUCT_COPY, .updates = true};

    for (size_t i = 0, next = 0; i < words->count; i++) {
        const bool is_operand = next < count && operands[next] == i;
        next += is_operand;
        if (i == at)
            task.node.output_at = task.node.argv.count;
        if (i == at || !is_operand)
            strvec_add(&task.node.argv, words->items[i]);
    }
    task_set_output(&task, task.node.output_at, 0);
    if (step->profile && !fs_exists(task.node.output))
        return STATUS_FINE;
    return task_do(step, &task, task.node.argv.items);
}

static int convert(const struct step *step, const struct strvec *words, size_t input_at,
                   size_t output_at, size_t skip)
{
    struct task task = begin(step, words, PRODUCT_COPY);

    task_add_input(&task, input_at, words->items[input_at]);
    task_set_output(&task, output_at, skip);
    return task_do(step, &task, step->argv);
}

int binutils_strip(const struct step *step, const struct strvec *words)
{
    size_t *operands = NULL, skip;
    const size_t count = find_operands(words, &operands), output_at = find_output(words, &skip);
    int status = STATUS_FINE;

    if (count == 0 || (output_at != 0 && count > 1))
        return run_as_given(step, words);
    if (output_at != 0)
        return convert(step, words, operands[0], output_at, skip);
    for (size_t i = 0; i < count; i++)
        if (rewrite(step, words, operands[i], operands, count) != STATUS_FINE)
            status = STATUS_FAILED;
    return status;
}

int binutils_objcopy(const struct step *step, const struct strvec *words)
{
    size_t *operands = NULL;
    const size_t count = find_operands(words, &operands);

    for (size_t i = 1; i < words->count; i++)
        if (text_after(words->items[i], "--dump-section"))
            return run_as_given(step, words);
    if (count == 1)
        return rewrite(step, words, operands[0], operands, count);
    return count == 2 ? convert(step, words, operands[0], operands[1], 0)
                      : run_as_given(step, words);
}

int binutils_edit(const struct step *step, const struct strvec *words)
{
    const size_t last = words->count - 1;

    if (last == 0 || !language_is_object(words->items[last]))
        return run_as_given(step, words);
    return rewrite(step, words, last, &last, 1);
}
