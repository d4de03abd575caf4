#include "inject/shim/binutils.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "inject/probe/probe.h"
#include "inject/shim/defer.h"
#include "inject/shim/force.h"
#include "inject/shim/linker.h"
#include "inject/shim/readers.h"
#include "lang/cc/language.h"

#include <string.h>

static int run_as_given(const struct shim *shim, const struct strvec *words)
{
    if (shim->profile)
        return STATUS_FINE;
    force_program(shim);
    force_paths(shim, words->items + 1, NULL);
    shim_become(shim, shim->program, shim->argv, LINE_PASSIVE | LINE_NOTED);
}

static struct step begin(const struct strvec *words, enum product_kind kind)
{
    struct step step = {.product.kind = kind};

    strvec_add_all(&step.argv, words->items);
    return step;
}

/* Returns a planned step's signs, and notes whether it is surely no part of a probe. */
static unsigned weigh(const struct shim *shim, struct step *step)
{
    const unsigned signs = probe_weigh(probe_signs(shim->session, &shim->line, step->output));

    step->product.wanted = signs & SIGN_CERTAIN;
    return signs;
}

/* Lists the places of the words that are neither options nor their values. */
static size_t find_operands(const struct strvec *words, size_t **places)
{
    size_t count = 0;

    for (size_t i = 1; i < words->count; i++) {
        if (words->items[i][0] != '-')
            *MEM_APPEND(*places, count) = i;
        else
            i += option_classify(READER_OBJCOPY, words->items[i]).following;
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

int binutils_link(const struct shim *shim, const struct strvec *words, bool assembles)
{
    struct step step = begin(words, PRODUCT_OBJECT);
    size_t skip;
    const size_t output_at = find_output(words, &skip);

    if (output_at == 0 || text_is(words->items[output_at], "/dev/null"))
        return run_as_given(shim, words);
    for (size_t i = 1; i < words->count; i++)
        if (i != output_at && words->items[i][0] != '-' &&
            !text_among(words->items[i - 1], "-Map --Map"))
            step_add_input(&step, i, words->items[i]);
    step_set_output(&step, output_at, skip);
    if (!assembles)
        linker_scan(&step, family_named("ld"));
    const unsigned signs = weigh(shim, &step);
    if (signs & (SIGN_CERTAIN | SIGN_OWN))
        shim_note_output(shim, step.output);
    struct shim noting = *shim;
    if (assembles && step.input_count == 0) /* it reads stdin */
        noting.line.flags |= LINE_NOTED;
    return defer_link(&noting, &step, signs);
}

int binutils_positional(const struct shim *shim, const struct strvec *words, bool assembles)
{
    struct step step = begin(words, assembles ? PRODUCT_OBJECT : PRODUCT_PROGRAM);
    const char *output = NULL;
    struct buf script = {0};

    /* The linker's -f names a file that holds the rest of its words. */
    for (size_t i = 2; !assembles && i < words->count; i++) {
        const char *const before = words->items[i - 1], *const name = words->items[i];
        if (*before == '-' && text_ends(before, "f") &&
            buf_read_file(&script, *path_suffix(name) ? name : mem_format("%s.lk", name)))
            strvec_split(&step.argv, script.data, " \t\r\n");
    }
    for (size_t i = 1; i < step.argv.count; i++) {
        const char *const word = step.argv.items[i];
        if (!output && text_among(path_suffix(word), assembles ? ".rel .o" : ".ihx .s19 .elf"))
            output = word;
        else if (*word != '-')
            step_add_input(&step, 0, word);
    }
    if (!output && step.input_count == 0)
        return run_as_given(shim, words);
    step.output = step.product.output = path_locate(
        output ? output : path_with_suffix(step.inputs->path, assembles ? ".rel" : ".ihx"));
    weigh(shim, &step);
    return defer_run_now(shim, &step, shim->argv);
}

int binutils_archive(const struct shim *shim, const struct strvec *words)
{
    struct step step = begin(words, PRODUCT_ARCHIVE);
    struct buf letters = {0};
    size_t at = 1;

    buf_add_text(&letters, "");
    for (; at < words->count && (words->items[at][0] == '-' || letters.length == 0); at++)
        if (text_among(words->items[at], "--plugin --target --output"))
            at++;
        else if (!text_after(words->items[at], "--"))
            buf_add_text(&letters, words->items[at]);
    if (at < words->count && strchr(letters.data, 'x')) {
        step_add_input(&step, at, words->items[at]);
        step.product.kind = PRODUCT_MEMBERS;
        step.product.output = path_resolve(".");
        product_report(shim->session, shim->line.id, &step.product);
    }
    if (at >= words->count || !strpbrk(letters.data, "rqs") || strpbrk(letters.data, "abidlmptxMN"))
        return run_as_given(shim, words);
    step.updates = true;
    step_set_output(&step, at, 0);
    while (++at < words->count)
        step_add_input(&step, at, words->items[at]);
    weigh(shim, &step);
    return defer_or_run(shim, &step, shim->argv);
}

/* Rewrites the file that the word at names. Other operands are left out of the command. */
static int rewrite(const struct shim *shim, const struct strvec *words, size_t at,
                   const size_t *operands, size_t count)
{
    struct step step = {.product.kind = PRODUCT_COPY, .updates = true};

    for (size_t i = 0, next = 0; i < words->count; i++) {
        const bool is_operand = next < count && operands[next] == i;
        next += is_operand;
        if (i == at)
            step.output_at = step.argv.count;
        if (i == at || !is_operand)
            strvec_add(&step.argv, words->items[i]);
    }
    step_set_output(&step, step.output_at, 0);
    if (shim->profile && !fs_exists(step.output))
        return STATUS_FINE;
    return defer_or_run(shim, &step, step.argv.items);
}

static int convert(const struct shim *shim, const struct strvec *words, size_t input_at,
                   size_t output_at, size_t skip)
{
    struct step step = begin(words, PRODUCT_COPY);

    step_add_input(&step, input_at, words->items[input_at]);
    step_set_output(&step, output_at, skip);
    weigh(shim, &step);
    return defer_or_run(shim, &step, shim->argv);
}

int binutils_strip(const struct shim *shim, const struct strvec *words)
{
    size_t *operands = NULL, skip;
    const size_t count = find_operands(words, &operands), output_at = find_output(words, &skip);
    int status = STATUS_FINE;

    if (count == 0 || (output_at != 0 && count > 1))
        return run_as_given(shim, words);
    if (output_at != 0)
        return convert(shim, words, operands[0], output_at, skip);
    for (size_t i = 0; i < count; i++)
        if (rewrite(shim, words, operands[i], operands, count) != STATUS_FINE)
            status = STATUS_FAILED;
    return status;
}

int binutils_objcopy(const struct shim *shim, const struct strvec *words)
{
    size_t *operands = NULL;
    const size_t count = find_operands(words, &operands);

    for (size_t i = 1; i < words->count; i++)
        if (text_after(words->items[i], "--dump-section"))
            return run_as_given(shim, words);
    if (count == 1)
        return rewrite(shim, words, operands[0], operands, count);
    return count == 2 ? convert(shim, words, operands[0], operands[1], 0)
                      : run_as_given(shim, words);
}

int binutils_convert(const struct shim *shim, const struct strvec *words)
{
    struct step step = begin(words, PRODUCT_COPY);
    size_t at = 1;

    while (at < words->count && !fs_exists(words->items[at]))
        at++;
    if (at + 1 < words->count && *words->items[at + 1] != '-')
        return convert(shim, words, at, at + 1, 0);
    /* It reads a file or stdin, and prints. */
    step_add_input(&step, at < words->count ? at : 0,
                   at < words->count ? words->items[at] : "/proc/self/fd/0");
    step.kind = STEP_TOOL;
    step.output = step.product.output = path_resolve("/proc/self/fd/1");
    if (step.input_count == 0 || !readers_has_own_file(shim))
        return run_as_given(shim, words);
    weigh(shim, &step);
    return defer_or_run(shim, &step, shim->argv);
}

int binutils_edit(const struct shim *shim, const struct strvec *words)
{
    const size_t last = words->count - 1;

    if (last == 0 || !language_is_object(words->items[last]))
        return run_as_given(shim, words);
    return rewrite(shim, words, last, &last, 1);
}
