/* The rule for probes: what a shell does with a failure, and what follows from the signs. */
#include "base/mem.h"
#include "base/proc.h"
#include "inject/probe/fate.h"
#include "inject/probe/probe.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/* In each text, the command in question is `cc -c a.c`. */
static const struct {
    enum fate fate;
    const char *text;
} texts[] = {
    {FATE_FATAL, "cc -c a.c"},
    {FATE_FATAL, "cd . && cc -c a.c && echo ok"},
    {FATE_FATAL, "if false; then o=-O; else o=; fi; cc $o -c \"a\".'c'"},
    {FATE_FATAL, "cc -c a.c || { echo failed >&2; exit 1; }; echo ok"},
    {FATE_FATAL, "cc -c a.c || (echo failed; false)"},
    {FATE_FATAL, "cc -c a.c || exit; echo ok"},
    {FATE_FATAL, "set -e; cc -c a.c; echo ok"},
    {FATE_FATAL, "set -o errexit; (cc -c a.c; echo ok); echo ok"},
    {FATE_FATAL, "if cc -c a.c; then echo ok; else exit 1; fi"},
    {FATE_FATAL, "if ! cc -c a.c; then exit 2; fi; echo ok"},
    {FATE_FATAL, "cc -c a.c; rc=$?; echo; exit $rc"},
    {FATE_FATAL, "cc -c a.c\nrc=$?\nif [ $rc -ne 0 ]; then exit $rc; fi\necho ok"},
    {FATE_FATAL, "for f in a; do cc -c $f.c || fail=yes; done; test -z \"$fail\""},
    {FATE_FATAL, "on='exit 1'; false && on=fail=yes; cc -c a.c || eval $on; test -z \"$fail\""},
    {FATE_FATAL, "step=\"cc $o -c a.c && echo ok\"; eval $step"},
    {FATE_FATAL, "die() { echo \"$1\"; exit 1; }\nrun() { \"$@\" || die $1; }\nrun cc -c a.c; :"},
    {FATE_FATAL, "case x in (y | z) : ;; *) cc -c a.c ;; esac"},
    {FATE_FATAL, ": <<END\ncc -c a.c || it's\nEND\nX=$(echo \")\") cc \\\n -c a.c # || :"},
    {FATE_FATAL, "cc -c b.c || cc -c a.c"},
    {FATE_DROPPED, "cc -c a.c; echo ok"},
    {FATE_DROPPED, "set -e; set +e; cc -c a.c; echo ok"},
    {FATE_DROPPED, "(cc -c a.c; :) || exit 1"},
    {FATE_DROPPED, "cc -c a.c 2>&1 | cat"},
    {FATE_DROPPED, "for f in a b; do cc -c $f.c; echo; done"},
    {FATE_TESTED, "cc -c a.c || true"},
    {FATE_TESTED, "cc -c a.c || cc -DSLOW -c a.c || exit 1"},
    {FATE_TESTED, "set -e; cc -c a.c && echo yes; echo ok"},
    {FATE_TESTED, "if cc -c a.c; then echo yes; fi"},
    {FATE_TESTED, "! cc -c a.c"},
    {FATE_TESTED, "(cc -c a.c || exit 1) || echo no"},
    {FATE_TESTED, "while cc -c a.c; do break; done"},
    {FATE_TESTED, "until cc -c a.c; do break; done"},
    {FATE_TESTED, "cc -c a.c; echo $?"},
    {FATE_TESTED, "cc -c a.c; case $? in 0) : ;; *) : ;; esac"},
    {FATE_TESTED, "cc -c a.c; if test -f a.o; then echo yes; fi"},
    {FATE_TESTED, "cc -c a.c 2>&1 | grep -q warning || echo no"},
    {FATE_TESTED, "echo \"`cc -c a.c`\""},
    {FATE_TESTED, "try() { cc -c $1; }; try a.c || echo no"},
    {FATE_TESTED, "cc -c a.c & wait"},
    {FATE_UNKNOWN, "eval \"$FROM_OUTSIDE\""},
    {FATE_TESTED, "log=$(cc -c a.c 2>&1) || echo no"},
    {FATE_UNKNOWN, "log=$(cc -c a.c 2>&1); if [ $? -gt 0 ]; then exit 1; fi; echo $log"},
    {FATE_UNKNOWN, "cc -c b.c"},
    {FATE_UNKNOWN, "cc -c a.c 'open"},
    {FATE_UNKNOWN, "if cc -c a.c; then"},
};

static struct fate_answer ask(const char *text)
{
    struct strvec argv = {0};

    strvec_split(&argv, "cc -c a.c", " ");
    const struct fate_answer answer =
        fate_ask(&(struct fate_question){.text = text, .argv = argv.items, .output = "/top/a.o"});
    strvec_free(&argv);
    return answer;
}

/* The real shell must fail exactly where the failure is called fatal. */
static bool shell_fails(const char *text)
{
    struct strvec argv = {0};
    struct buf ignored = {0};

    strvec_split(&argv, "sh -c", " ");
    strvec_adopt(
        &argv, mem_format("cc() { [ \"$*\" != '-c a.c' ] && [ \"$*\" != '-c b.c' ]; }\n%s", text));
    const int status = proc_capture(&(struct proc){.argv = argv.items}, &ignored, &ignored);
    buf_free(&ignored);
    strvec_free(&argv);
    return status != 0;
}

static void fates_agree_with_the_shell(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        if (ask(texts[i].text).most != texts[i].fate)
            fail_msg("%s: fate %d", texts[i].text, ask(texts[i].text).most);
        if (texts[i].fate != FATE_UNKNOWN &&
            shell_fails(texts[i].text) != (texts[i].fate == FATE_FATAL))
            fail_msg("%s: the shell disagrees", texts[i].text);
    }
}

static void every_command_that_may_be_the_one_counts(void **state)
{
    const struct fate_answer answer = ask("cc $first -c a.c || cc $second -c a.c");

    (void)state;
    assert_int_equal(answer.least, FATE_FATAL);
    assert_int_equal(answer.most, FATE_TESTED);
    assert_int_equal(ask("if $verbose; then echo cc; fi; cc -c a.c").most, FATE_FATAL);
}

static void output_is_followed_to_files(void **state)
{
    (void)state;
    assert_int_equal(ask("cc -c a.c >list").output, SHELL_TO_OWN_FILE);
    assert_int_equal(ask("cc -c a.c >>list").output, SHELL_TO_SHARED_FILE);
    assert_int_equal(ask("cc -c a.c | sort >list").output, SHELL_TO_SHARED_FILE);
    assert_int_equal(ask("{ cc -c a.c; echo; } >list").output, SHELL_TO_SHARED_FILE);
    assert_int_equal(ask("echo >list; cc -c a.c 2>log | grep x >/dev/null").output,
                     SHELL_TO_CALLER);
}

static void hostile_texts_are_unknown_quickly(void **state)
{
    const char *const pieces[] = {"(", "$(", "{ ", "if :; then ", "\"`", "x='eval $x'; eval $x; "};

    (void)state;
    for (size_t p = 0; p < COUNT_OF(pieces); p++) {
        struct buf text = {0};
        for (int i = 0; i < 5000; i++)
            buf_add_text(&text, pieces[p]);
        assert_int_equal(ask(text.data).most, FATE_UNKNOWN);
        buf_free(&text);
    }
    assert_int_equal(ask("f() { f; f; cc -c a.c; }; f").most, FATE_UNKNOWN);
}

/* Whatever is cut off a text, the parser stays inside it. The sanitizers are the judge. */
static void any_prefix_can_be_asked_about(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        for (size_t length = 0; texts[i].text[length]; length++) {
            char *const prefix = mem_strndup(texts[i].text, length);
            assert_in_range(ask(prefix).most, FATE_FATAL, FATE_UNKNOWN);
            free(prefix);
        }
    }
}

static void an_output_is_its_rules_own_by_its_whole_name(void **state)
{
    (void)state;
    assert_true(probe_is_own("/t/a.lo", "/t/.libs/a.o"));
    assert_true(probe_is_own("/t/a.o", "/t/.tmp_a.o"));
    assert_true(probe_is_own("/t/a.o", "/t/a.o.tmp"));
    assert_true(probe_is_own("bin/fw", "/t/bin/fw"));
    assert_true(probe_is_own("/t/fw", "/t/fw.new"));
    assert_false(probe_is_own("/t/a.o", "/t/have_data.o"));
    assert_false(probe_is_own("/t/a.o", "/t/abi.o"));
    assert_false(probe_is_own("bin/fw", "/t/sbin/fw"));
    assert_false(probe_is_own("/t/config.h", "/t/config.h.tmp"));
}

static void signs_give_reasons(void **state)
{
    (void)state;
    assert_null(probe_reason(0));
    assert_null(probe_reason(SIGN_OWN | SIGN_UNSEEN | SIGN_LOGGED | SIGN_FOR_TEXT));
    assert_non_null(strstr(probe_reason(SIGN_OWN | SIGN_TESTED), "if it fails"));
    assert_false(probe_weigh(SIGN_UNSEEN) & SIGN_CERTAIN);
    assert_false(probe_weigh(SIGN_OWN | SIGN_HIDDEN) & SIGN_CERTAIN);
    assert_non_null(probe_reason(SIGN_OUTSIDE));
    assert_true(probe_weigh(SIGN_OUTSIDE) & SIGN_CERTAIN);
}

static void tested_links_are_real_but_for_a_scripts_last(void **state)
{
    (void)state;
    assert_int_equal(probe_link(probe_weigh(SIGN_OWN), 9), LINK_DEFERRED);
    assert_int_equal(probe_link(probe_weigh(SIGN_OWN | SIGN_TESTED), 9), LINK_REAL);
    assert_int_equal(probe_link(probe_weigh(SIGN_SCRIPT_TESTS), 9), LINK_REAL);
    assert_int_equal(probe_link(probe_weigh(SIGN_OWN | SIGN_SCRIPT_TESTS), 1), LINK_REAL);
    assert_int_equal(probe_link(probe_weigh(SIGN_OWN | SIGN_SCRIPT_TESTS), 9), LINK_GUESSED);
}

static void what_became_of_a_compile_tells_what_it_was(void **state)
{
    const struct sequel kept = {.compiled = true, .lasts = true, .source_lasts = true};

    (void)state;
    assert_true(probe_was_unit(SIGN_TESTED, kept));
    assert_false(probe_was_unit(SIGN_TESTED | SIGN_FOR_TEXT, kept));
    assert_false(probe_was_unit(SIGN_SHELL, kept));
    assert_true(probe_was_unit(SIGN_HIDDEN, (struct sequel){.compiled = true, .wanted = true}));
    assert_false(probe_was_unit(SIGN_TESTED, (struct sequel){.compiled = true, .used = true}));
    assert_false(probe_was_unit(SIGN_OWN | SIGN_TESTED, (struct sequel){.source_lasts = true}));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fates_agree_with_the_shell),
        cmocka_unit_test(every_command_that_may_be_the_one_counts),
        cmocka_unit_test(output_is_followed_to_files),
        cmocka_unit_test(hostile_texts_are_unknown_quickly),
        cmocka_unit_test(any_prefix_can_be_asked_about),
        cmocka_unit_test(an_output_is_its_rules_own_by_its_whole_name),
        cmocka_unit_test(signs_give_reasons),
        cmocka_unit_test(tested_links_are_real_but_for_a_scripts_last),
        cmocka_unit_test(what_became_of_a_compile_tells_what_it_was),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
