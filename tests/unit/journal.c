/* The journal, and the graph of products that is read back from it. */
#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "inject/journal/started.h"
#include "run/judge/graph.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

static struct session session;
static FILE *journal;
static struct entry entry;
static struct graph graph;

static int open_journal(void **state)
{
    (void)state;
    graph = (struct graph){0};
    snprintf(session.scratch, sizeof session.scratch, "%s", fs_make_temporary());
    snprintf(session.journal, sizeof session.journal, "%s", path_join(session.scratch, "journal"));
    journal = fopen(session.journal, "w+e");
    return !journal;
}

static int close_journal(void **state)
{
    (void)state;
    return fclose(journal) != 0 || !fs_remove_tree(session.scratch);
}

static char **words(const char *text)
{
    struct strvec list = {0};

    strvec_split(&list, text, " ");
    return list.items;
}

static void fields_come_back_as_they_were_put(void **state)
{
    struct entry sent = {.kind = ENTRY_STEP, .line = 7};
    struct strvec list = {0};

    (void)state;
    strvec_add(&list, "");
    strvec_add_all(&list, words("two\nlines \xe9"));
    entry_put(&sent, "");
    entry_put_number(&sent, INT64_MIN);
    entry_put_list(&sent, &list);
    assert_int_equal(entry_send(&sent, &session), 0);
    assert_true(entry_read(&entry, journal));
    assert_int_equal(entry.kind, ENTRY_STEP);
    assert_int_equal(entry.line, 7);
    assert_string_equal(entry_take(&entry), "");
    assert_true(entry_take_number(&entry) == INT64_MIN);
    const struct strvec back = entry_take_list(&entry);
    assert_string_equal(strvec_join(&back, "|"), "|two\nlines|\xe9");
    assert_string_equal(entry_take(&entry), "");
    assert_false(entry_read(&entry, journal));
}

static void entries_of_many_writers_never_mix(void **state)
{
    enum { WRITERS = 4, EACH = 50 };
    char text[3000] = "";
    int count = 0;

    (void)state;
    for (int writer = 0; writer < WRITERS; writer++) {
        if (fork() != 0)
            continue;
        memset(text, 'a' + writer, sizeof text - 1);
        for (int i = 0; i < EACH; i++)
            journal_note(&session, ENTRY_READ, writer, text, text, NULL);
        _exit(0);
    }
    while (wait(NULL) > 0)
        continue;
    for (; entry_read(&entry, journal); count++) {
        memset(text, 'a' + (int)entry.line, sizeof text - 1);
        assert_string_equal(entry_take(&entry), text);
        assert_string_equal(entry_take(&entry), text);
    }
    assert_int_equal(count, WRITERS * EACH);
}

static void a_cut_entry_is_not_read_and_a_lost_one_is_known(void **state)
{
    (void)state;
    journal_note(&session, ENTRY_READ, 1, "/a/file", NULL, NULL);
    assert_int_equal(truncate(session.journal, 10), 0);
    assert_false(entry_read(&entry, journal));
    assert_false(session.broken);
    unlink(session.journal);
    journal_note(&session, ENTRY_READ, 1, "/a/file", NULL, NULL);
    assert_true(session.broken);
    session.broken = false;
}

static void a_trail_is_followed_by_its_numbers(void **state)
{
    (void)state;
    const int64_t top = trail_note(&session, ENTRY_COMMAND, 1,
                                   &(struct trail){0, TRAIL_BY_DRIVER, "/a.o", words("wrap")});
    const int64_t below =
        trail_note(&session, ENTRY_COMMAND, 1,
                   &(struct trail){top, TRAIL_BY_PROGRAM, "wrap", words("cc a.c")});
    const struct started compile = started_load(journal, below);

    assert_string_equal(strvec_join(&compile.argv, " "), "cc a.c");
    assert_string_equal(compile.directory, path_resolve("."));
    const struct started wrapper = started_load(journal, compile.above);
    assert_int_equal(wrapper.by, TRAIL_BY_DRIVER);
    assert_int_equal(started_load(journal, wrapper.above).number, 0);
}

/* Sends a product through the journal into the graph. The two lists are split at spaces. */
static void make(enum product_kind kind, const char *output, const char *inputs, const char *units)
{
    struct product_entry told = {.kind = kind, .output = output};

    strvec_split(&told.inputs, inputs, " ");
    strvec_split(&told.units, units, " ");
    product_report(&session, 1, &told);
    assert_true(entry_read(&entry, journal));
    graph_add(&graph, &entry, 0);
}

static const char *units_at(const char *path)
{
    struct strvec ids = {0};

    graph_units(&graph, map_get(&graph.at, path), &ids);
    strvec_sort_unique(&ids);
    return strvec_join(&ids, " ");
}

static void a_program_holds_its_archives_units_but_not_its_shared_libraries(void **state)
{
    (void)state;
    make(PRODUCT_OBJECT, "/a.o", "", "1");
    make(PRODUCT_OBJECT, "/b.o", "", "2");
    make(PRODUCT_ARCHIVE, "/l.a", "/a.o", "");
    make(PRODUCT_ARCHIVE, "/l.a", "/l.a /b.o", "");
    make(PRODUCT_PROGRAM, "/s.so", "", "3");
    make(PRODUCT_PROGRAM, "/prog", "/l.a /s.so", "4");
    make(PRODUCT_COPY, "/prog.bin", "/prog", "");
    assert_string_equal(units_at("/l.a"), "1 2");
    assert_string_equal(units_at("/prog"), "1 2 4");
    assert_string_equal(units_at("/prog.bin"), "1 2 4");
    assert_false(graph_is_target(map_get(&graph.at, "/a.o")));
    assert_true(graph_is_target(map_get(&graph.at, "/l.a")));
}

static void a_product_is_followed_through_renaming_and_reuse_of_its_name(void **state)
{
    (void)state;
    make(PRODUCT_OBJECT, "/t.o", "", "1");
    graph_move(&graph, "/t.o", "/a.o", false);
    make(PRODUCT_OBJECT, "/t.o", "", "2");
    make(PRODUCT_ARCHIVE, "/one.a", "/a.o /t.o", "");
    make(PRODUCT_OBJECT, "/t.o", "", "3");
    make(PRODUCT_MEMBERS, "/x", "/one.a", "");
    make(PRODUCT_ARCHIVE, "/two.a", "/x/a.o /t.o", "");
    assert_string_equal(units_at("/one.a"), "1 2");
    assert_string_equal(units_at("/two.a"), "1 3");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, open_journal, close_journal)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(fields_come_back_as_they_were_put),
        TEST(entries_of_many_writers_never_mix),
        TEST(a_cut_entry_is_not_read_and_a_lost_one_is_known),
        TEST(a_trail_is_followed_by_its_numbers),
        TEST(a_program_holds_its_archives_units_but_not_its_shared_libraries),
        TEST(a_product_is_followed_through_renaming_and_reuse_of_its_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
