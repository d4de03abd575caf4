/* The lexer and the reader of a compiler's output on damaged texts: a quick, seeded share of what
 * `make fuzz` does. And the search for a macro's definition at a moment. */
#include "gm_test.h"

#include "../fuzz/text_checks.h"
#include "query/trace/trace.h"

#include <string.h>

enum { MUTANTS = 3000 };

static const char *const pieces[] = {
    "",    "\n",   "\r",      "\\\n",     "\"", "'",      "/*",       "*/", "//",          "R\"(",
    ")\"", "?\?/", "#if 1\n", "#endif\n", "#",  "# 1 \"", "#define ", "(",  "\xef\xbb\xbf"};

static void mutate(struct buf *text, uint64_t *seed)
{
    const size_t at = 1 + random_below(seed, text->length);
    const size_t left = text->length - at;
    const size_t dropped =
        random_below(seed, 20) ? random_below(seed, (left < 4 ? left : 4) + 1) : left;
    struct buf next = {0};

    buf_add(&next, text->data, at);
    buf_add_text(&next, pieces[random_below(seed, COUNT_OF(pieces))]);
    buf_add(&next, text->data + at + dropped, left - dropped);
    next.data[0] = (char)random_below(seed, LEX_DIALECTS);
    buf_free(text);
    *text = next;
}

/* The clean text, in a dialect with raw strings, separators and trigraphs, gives that count. */
static void fuzz(const char *path, size_t (*check)(const void *, size_t), size_t count)
{
    struct buf clean = {0};
    uint64_t seed = 9;

    assert_true(buf_read_file(&clean, path));
    clean.data[0] = 7;
    assert_int_equal(check(clean.data, clean.length), count);
    for (int i = 0; i < MUTANTS; i++) {
        struct buf text = {0};
        buf_add(&text, clean.data, clean.length);
        for (unsigned n = random_below(&seed, 4) + 1; n > 0; n--)
            mutate(&text, &seed);
        check(text.data, text.length);
        buf_free(&text);
    }
    buf_free(&clean);
}

static void damaged_sources(void **state)
{
    (void)state;
    fuzz("tests/fixtures/text/seed.source", check_source, 11);
}

static void damaged_outputs(void **state)
{
    (void)state;
    fuzz("tests/fixtures/text/seed.output", check_output, 13);
}

static void every_moment_finds_its_change(void **state)
{
    enum { CHANGES = 1000 };
    const struct spelt_macro *const spelt[] = {spelling_of("A 1", 3, true),
                                               spelling_of("B", 1, false)};
    struct trace trace = {0};
    const struct macro *last = NULL;
    uint64_t seed = 3;

    (void)state;
    trace_reserve(&trace, CHANGES);
    for (int i = 0; i < CHANGES; i++) {
        const struct spelt_macro *const one = spelt[random_below(&seed, 2)];
        trace_add_macro(&trace, one, &(struct origin){0});
    }
    for (uint32_t moment = 0; moment < CHANGES; moment++) {
        assert_ptr_equal(trace_macro(&trace, "AB", 1, moment), last);
        last = trace.macros[moment].id == spelt[0]->id ? &trace.macros[moment] : last;
    }
    trace_free(&trace);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(damaged_sources),
        cmocka_unit_test(damaged_outputs),
        cmocka_unit_test(every_moment_finds_its_change),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
