/* Both parsers on damaged files: a quick, seeded share of what `make fuzz` does. */
#include "gm_test.h"

#include "../fuzz/gm_checks.h"
#include "base/buf.h"

#include <string.h>

enum { MUTANTS = 10000 };

static const char *const pieces[] = {
    "",     "",           "\n",     "\r",  "\t", " ", "\"",    ",", "-",  "0",     "7",
    "31",   "(",          ")",      ";",   "s",  "h", "\"a\"", "1", "s0", "gmId ", "\xef\xbb\xbf",
    "\xe9", "4294967296", ",1,1,1", "\x01"};

static void mutate(struct buf *text, uint64_t *seed)
{
    const size_t at = random_below(seed, text->length + 1);
    const size_t left = text->length - at;
    const size_t dropped = random_below(seed, (left < 3 ? left : 3) + 1);
    struct buf next = {0};

    buf_add(&next, text->data, at);
    if (random_below(seed, 8) == 0)
        buf_add(&next, text->data + at, random_below(seed, left + 1));
    else
        buf_add_text(&next, pieces[random_below(seed, COUNT_OF(pieces))]);
    buf_add(&next, text->data + at + dropped, left - dropped);
    buf_free(text);
    *text = next;
}

static void fuzz(const char *path, bool (*check)(const void *, size_t))
{
    struct buf clean = {0};
    size_t accepted = 0;
    uint64_t seed = 5;

    assert_true(buf_read_file(&clean, path));
    assert_true(check(clean.data, clean.length));
    for (int i = 0; i < MUTANTS; i++) {
        struct buf text = {0};
        buf_add(&text, clean.data, clean.length);
        for (unsigned n = random_below(&seed, 3) + 1; n > 0; n--)
            mutate(&text, &seed);
        accepted += check(text.data, text.length);
        buf_free(&text);
    }
    buf_free(&clean);
    assert_in_range(accepted, MUTANTS / 100, MUTANTS / 2); /* both outcomes were tried */
}

static void damaged_maps(void **state)
{
    (void)state;
    fuzz("tests/fixtures/gm/three-hosts.map", check_map);
    fuzz("examples/routes/two-ways.map", check_map);
}

static void damaged_route_files(void **state)
{
    (void)state;
    fuzz("tests/fixtures/gm/three-hosts.routes", check_routes);
}

static void a_route_file_cut_at_any_byte_is_refused(void **state)
{
    static const char file[] = "2 1\n\"a\" (2 5)\n\"b\" 15\n\"c\" 7,-2\n\"c\" (1 3)\n\"b\" 2,-15";

    (void)state;
    assert_true(check_routes(file, strlen(file)));
    for (size_t length = 0; length < strlen(file); length++)
        assert_false(check_routes(file, length));
}

static void a_map_cut_at_any_byte_of_its_switches_is_refused(void **state)
{
    struct buf map = {0};

    (void)state;
    assert_true(buf_read_file(&map, "tests/fixtures/gm/three-hosts.map"));
    const size_t whole = (size_t)(strstr(map.data, "\n\nh - \"a\"") - map.data);
    for (size_t length = 0; length <= whole; length++)
        assert_int_equal(check_map(map.data, length), length == whole);
    buf_free(&map);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(damaged_maps), cmocka_unit_test(damaged_route_files),
        cmocka_unit_test(a_route_file_cut_at_any_byte_is_refused),
        cmocka_unit_test(a_map_cut_at_any_byte_of_its_switches_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
