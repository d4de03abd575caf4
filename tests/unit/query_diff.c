/* The pairing of lines, its hunks, and the differences of flags. */
#include "query/compare/flags.h"
#include "query/compare/hunks.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static struct listing listing_of(const char *text)
{
    struct listing listing = {0};

    listing_add(&listing, text, strlen(text), 1);
    return listing;
}

/* wanted has a sign for each pair: = same, ~ ignored, ! changed, - and + on one side only. */
static void expect_pairs(const char *first, const char *second, const struct dialect *tokens,
                         const char *wanted)
{
    struct listing a = listing_of(first), b = listing_of(second);
    struct pairing pairing;
    struct buf signs = {0};

    assert_true(pairing_make(&pairing, &a, &b, tokens));
    buf_add_text(&signs, "");
    for (size_t i = 0; i < pairing.count; i++) {
        const struct line_pair *const pair = &pairing.items[i];
        buf_add(&signs,
                pair->verdict != LINE_CHANGED    ? &"=~"[pair->verdict]
                : pair->lines[1] == PAIRING_NONE ? "-"
                : pair->lines[0] == PAIRING_NONE ? "+"
                                                 : "!",
                1);
    }
    assert_string_equal(signs.data, wanted);
    buf_free(&signs);
    pairing_free(&pairing);
    listing_free(&a);
    listing_free(&b);
}

static void pairs_lines_by_bytes(void **state)
{
    (void)state;
    expect_pairs("", "", NULL, "");
    expect_pairs("", "a\nb\n", NULL, "++");
    expect_pairs("a\nb\nc\n", "a\nB\nc\n", NULL, "=!=");
    expect_pairs("a\nb\nc\nd\n", "b\nc\nD\ne\n", NULL, "-==!+");
    expect_pairs("a\n", "a", NULL, "!");
}

static void pairs_lines_by_tokens(void **state)
{
    const struct dialect c = {0}, assembly = {.assembler = true};

    (void)state;
    expect_pairs("a = 1<<2;\nb;\n", "a = 1 << 2; /* x\n y */\nb;\n", &c, "~~=");
    expect_pairs("f(a,\nb);\nx;\ny;\n", "f(a, b);\nx;\nz;\n", &c, "~~=!");
    expect_pairs("a + +b;\n", "a ++b;\n", &c, "!");
    expect_pairs("\"a b\"\n", "\"a  b\"\n", &c, "!");
    expect_pairs("nop\nret\n", "nop ret\n", &assembly, "!-");
}

static void expect_body(const struct hunk *hunk, const char *expected)
{
    struct buf body = {0};

    for (size_t i = 0; i < hunk->line_count; i++) {
        hunks_add_line(&body, &hunk->lines[i]);
        buf_add_char(&body, '\n');
    }
    assert_string_equal(body.data, expected);
    buf_free(&body);
}

static void cuts_hunks_and_keeps_each_once(void **state)
{
    struct listing before = listing_of("f()\n2\n3\n4\n5\n6\n7\n8\n9\n10\n11\n12\n13\n14");
    struct listing after[] = {listing_of("f()\n2\n3\n4\nV\n6\n7\n8\n9\n10\n11\n12\n13\n14"),
                              listing_of("f()\n2\n3\n4\nV\n6\n7\n8\n9\n10\n11\n12\n13\n")};
    struct change two[2];
    size_t pairs[] = {0, 1};

    (void)state;
    for (int i = 0; i < 2; i++) {
        two[i] = (struct change){"a.c", {&before, &after[i]}, .pairs = &pairs[i], .pair_count = 1};
        assert_true(pairing_make(&two[i].lines, &before, &after[i], NULL));
    }
    const struct hunks hunks = hunks_of(&(struct changes){.items = two, .count = 2}, false);
    assert_int_equal(hunks.count, 2);
    expect_body(&hunks.items[0], " 2\n 3\n 4\n-5\n+V\n 6\n 7\n 8\n");
    assert_string_equal(hunks.items[0].function, "f()");
    assert_int_equal(hunks.items[0].pair_count, 2);
    expect_body(&hunks.items[1], " 11\n 12\n 13\n-14\n\\ No newline at end of file\n");
    assert_int_equal(hunks.items[1].first[0], 11);
    assert_int_equal(hunks.items[1].count[1], 3);
    for (int i = 0; i < 2; i++) {
        free(hunks.items[i].function);
        free(hunks.items[i].pairs);
        free(hunks.items[i].lines);
        pairing_free(&two[i].lines);
        listing_free(&after[i]);
    }
    free(hunks.items);
    listing_free(&before);
}

static void expect_flags(const char *first, const char *second, const char *wanted)
{
    const struct config configs[] = {{.tree = (char[]){"/old"}}, {.tree = (char[]){"/new"}}};
    struct unit units[] = {{.config = &configs[0]}, {.config = &configs[1]}};

    units[0].compiler = units[1].compiler = (char[]){"/bin/cc"};
    strvec_split(&units[0].arguments, first, " ");
    strvec_split(&units[1].arguments, second, " ");
    for (int i = 0; i < 2; i++)
        units[i].preprocess = units[i].arguments;
    char *const found = flags_difference(&units[0], &units[1]);
    assert_string_equal(found ? found : "", wanted);
    free(found);
    strvec_free(&units[0].arguments);
    strvec_free(&units[1].arguments);
}

static void tells_flags_from_names(void **state)
{
    (void)state;
    expect_flags("cc -I/old/inc -I /old -o a.o -MF a.d /old/a.c",
                 "cc -I/new/inc -I /new -o b.o -MF b.d /new/a.c", "");
    expect_flags("cc -I/older a.c", "cc -I/newer a.c", "-I/older became -I/newer");
    expect_flags("cc -D A -D B a.c", "cc -D A a.c", "removed -D B");
    expect_flags("cc -Ia -Ib a.c", "cc -Ib -Ia a.c", "reordered or repeated");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pairs_lines_by_bytes),
        cmocka_unit_test(pairs_lines_by_tokens),
        cmocka_unit_test(cuts_hunks_and_keeps_each_once),
        cmocka_unit_test(tells_flags_from_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
