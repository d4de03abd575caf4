/* Routes and MACs, to and from text. */
#include "gm_test.h"

#include <stdio.h>

static void known_bytes(void **state)
{
    const struct gmroute route = route_of("1,0,-1,-15,31,-32");

    (void)state;
    assert_int_equal(route.length, 6);
    assert_memory_equal(route.bytes, "\x81\x80\xbf\xb1\x9f\xa0", 6);
}

static void every_delta_reads_back_from_both_forms(void **state)
{
    (void)state;
    for (int delta = GMROUTE_MIN_DELTA; delta <= GMROUTE_MAX_DELTA; delta++) {
        char text[16];
        snprintf(text, sizeof text, "%d,%d", delta, delta);
        const struct gmroute route = route_of(text), again = route_of(gmroute_hex(&route).text);
        assert_string_equal(gmroute_deltas(&again).text, text);
    }
}

static void spellings_of_one_route(void **state)
{
    static const char *const texts[] = {"7,-2",  "+7, -2", " 7 -2\r\n", "07,-02",
                                        "87 be", "87\tBE", "87,be",     "0x87 0xbe"};

    (void)state;
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        const struct gmroute route = route_of(texts[i]);
        assert_string_equal(gmroute_hex(&route).text, "87 be");
    }
}

static void empty_is_not_none(void **state)
{
    const struct gmroute blank = route_of(""), empty = route_of("empty");
    const struct gmroute none = {.length = GMROUTE_NONE};

    (void)state;
    assert_true(gmroute_equal(&blank, &empty));
    assert_false(gmroute_equal(&empty, &none));
    assert_string_equal(gmroute_deltas(&empty).text, "empty");
    assert_string_equal(gmroute_hex(&none).text, "none");
}

#define EIGHT "-32,-32,-32,-32,-32,-32,-32,-32"

static void longest_route_prints_whole(void **state)
{
    const struct gmroute route = route_of(EIGHT "," EIGHT "," EIGHT);

    (void)state;
    assert_string_equal(gmroute_deltas(&route).text, EIGHT "," EIGHT "," EIGHT);
}

static void faults_name_the_hop_and_leave_the_route(void **state)
{
    static const char *const cases[][2] = {
        {"32", "hop 1: '32' is out of range: a delta is from -32 to 31"},
        {"1,-33", "hop 2: '-33' is out of range: a delta is from -32 to 31"},
        {"90,85", "hop 1: '90' is out of range: a delta is from -32 to 31"},
        {"4294967297", "hop 1: '4294967297' is out of range: a delta is from -32 to 31"},
        {"7,", "hop 2 is missing"},
        {"7,,2", "hop 2 is missing"},
        {"7,be", "hop 2: 'be' is not a delta (a whole number from -32 to 31)"},
        {"1.5", "hop 1: '1.5' is not a delta (a whole number from -32 to 31)"},
        {"87 -2", "hop 2: '-2' is not a route byte (80 to bf), as the first hop is"},
        {"87 c0", "hop 2: 'c0' is not a route byte (80 to bf), as the first hop is"},
        {EIGHT "," EIGHT "," EIGHT ",1", "hop 25: '1' is too many: a route has at most 24 hops"}};
    struct gmroute route = route_of("5");
    struct gmroute_text why;

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_false(gmroute_parse(cases[i][0], &route, &why));
        assert_string_equal(why.text, cases[i][1]);
        assert_string_equal(gmroute_deltas(&route).text, "5");
    }
}

static void macs(void **state)
{
    static const char *const good[] = {"0060dd7f00ab", "00:60:DD:7F:00:AB", "00-60-dd-7f-00-ab"};
    static const char *const bad[] = {"", "0060dd7f00a", "0060dd7f00abc", "00:60:dd:7f:00:zz"};
    unsigned char mac[GMROUTE_MAC_LENGTH];

    (void)state;
    for (size_t i = 0; i < COUNT_OF(good); i++) {
        assert_true(gmroute_parse_mac(good[i], mac));
        assert_string_equal(gmroute_mac(mac).text, "00:60:dd:7f:00:ab");
    }
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_false(gmroute_parse_mac(bad[i], mac));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(known_bytes),
                                       cmocka_unit_test(every_delta_reads_back_from_both_forms),
                                       cmocka_unit_test(spellings_of_one_route),
                                       cmocka_unit_test(empty_is_not_none),
                                       cmocka_unit_test(longest_route_prints_whole),
                                       cmocka_unit_test(faults_name_the_hop_and_leave_the_route),
                                       cmocka_unit_test(macs)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
