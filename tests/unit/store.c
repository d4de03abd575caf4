/* The store, a record as bytes, and what freshness rests on. */
#include "record/store.h"
#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/proc.h"
#include "base/resolver.h"
#include "record/key.h"
#include "record/manifest.h"
#include "record/pack.h"

#include <fcntl.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

static const struct digest nobody = {0};

static int enter_folder(void **state)
{
    *state = fs_make_temporary();
    return chdir(*state) != 0 || !fs_make_folders(".gmpp");
}

static int leave_folder(void **state)
{
    return chdir("/") != 0 || !fs_remove_tree(*state);
}

static struct digest of(const char *text)
{
    return digest_bytes(text, strlen(text));
}

/* Adds a record that is one text, and needs another and a unit of that name. */
static void add_record(struct store *store, const char *record, const char *text, const char *unit)
{
    assert_null(store_begin(store));
    store_put(store, of(record), record, strlen(record));
    store_put(store, of(text), text, strlen(text));
    assert_null(
        store_commit(store, of(record), (struct digest[]){of(record), of(text), of(unit)}, 3));
}

static void drops_only_what_no_record_needs(void **state)
{
    struct store *const store = store_of(*state);
    struct buf text = {0};

    add_record(store, "old", "shared", "old unit");
    add_record(store, "older", "lonely", "old unit");
    add_record(store, "new", "shared", "new unit");
    store_cache_put(store, of("old trace"), of("old unit"), "a", 1);
    store_cache_put(store, of("new trace"), of("new unit"), "b", 1);
    store_cache_put(store, of("what-if"), nobody, "c", 1);
    store_cache_flush(store);
    store_collect(store, (struct digest[]){of("new")}, 1);

    assert_null(store_get(store, of("shared"), &text));
    assert_true(store_cache_get(store, of("new trace"), &text));
    assert_true(store_cache_get(store, of("what-if"), &text));
    assert_string_equal(text.data, "sharedbc");
    assert_false(store_has(store, of("old")));
    assert_false(store_cache_has(store, of("old trace")));
    assert_non_null(strstr(store_get(store, of("lonely"), &text), "store.db"));
}

static void lets_a_few_old_records_wait_among_many(void **state)
{
    struct store *const store = store_of(*state);
    struct digest records[16];

    for (size_t i = 0; i < COUNT_OF(records); i++) {
        const char name[] = {(char)('a' + i), '\0'};
        add_record(store, name, "shared", "unit");
        records[i] = of(name);
    }
    add_record(store, "old", "lonely", "old unit");
    store_collect(store, records, COUNT_OF(records));
    assert_true(store_has(store, of("lonely")));
    add_record(store, "older", "lonely", "old unit");
    store_collect(store, records, COUNT_OF(records));
    assert_false(store_has(store, of("lonely")));
    assert_true(store_has(store, of("shared")));
}

static void trims_the_oldest_entries_that_no_unit_owns(void **state)
{
    struct store *const store = store_of(*state);
    const char *const names[] = {"owned", "first", "second", "third"};
    struct digest noise[64]; /* a kilobyte that cannot be compressed */

    for (size_t i = 0; i < COUNT_OF(noise); i++)
        noise[i] = digest_bytes(&i, sizeof i);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        store_cache_put(store, of(names[i]), i == 0 ? of("unit") : nobody, noise, sizeof noise);
    store_cache_flush(store);
    store_cache_trim(store, sizeof noise * 5 / 2);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_int_equal(store_cache_has(store, of(names[i])), i != 1);
}

static void a_child_may_use_its_parents_store(void **state)
{
    struct store *const store = store_of(*state);

    add_record(store, "record", "text", "unit");
    const pid_t child = fork();
    if (child == 0) {
        store_cache_put(store, of("trace"), nobody, "x", 1);
        store_cache_flush(store);
        _exit(!store_has(store, of("text")));
    }
    assert_int_equal(proc_wait(child), 0);
    assert_true(store_cache_has(store, of("trace")));
}

static void notices_and_mends_a_changed_byte(void **state)
{
    static const char text[] = "too short to be compressed";
    struct buf file = {0};

    add_record(store_of(*state), "record", text, "unit");
    assert_true(buf_read_file(&file, ".gmpp/store.db"));
    char *const found = memmem(file.data, file.length, text, strlen(text));
    assert_non_null(found);
    *found = 'T';
    assert_true(fs_make_folders("other/.gmpp"));
    assert_true(fs_write_file("other/.gmpp/store.db", file.data, file.length));

    struct store *const other = store_of(path_join(*state, "other"));
    assert_non_null(store_get(other, of(text), &file));
    add_record(other, "record", text, "unit");
    assert_true(store_has(other, of(text)));
}

static const char manifest[] =
    "{\"tool\": \"gmpp\", \"format\": 1, \"tree\": \"/t\", \"problems\": [\"oops\"],\n"
    "\"units\": [{\"source\": \"a.c\", \"object\": \"a.o\", \"output\": \"units/a.i\",\n"
    " \"targets\": [\"a\"], \"directory\": \"/t\", \"compiler\": \"cc\", \"arguments\": \"0 1\",\n"
    " \"preprocess\": \"0 1\", \"environment\": \"\", \"reads\": \"1 0\"}],\n"
    "\"words\": [\"cc\", \"a.c\"], \"inputs\": [],\n"
    "\"files\": [{\"path\": \"/t/a.h\", \"hash\": \"1\"}, {\"path\": \"/t/a.c\", \"hash\": "
    "\"2\"}]}";

static char *parse_with(const char *old, const char *new, struct config *config)
{
    const char *const at = strstr(manifest, old);
    struct buf text = {0};
    struct digest record;

    buf_format(&text, "%.*s%s%s", (int)(at - manifest), manifest, new, at + strlen(old));
    assert_true(fs_write_file("manifest.json", text.data, text.length));
    *config = (struct config){.folder = path_resolve("."), .store = store_of(path_resolve("."))};
    return manifest_read(config, &record);
}

static void names_the_damage_in_a_manifest(void **state)
{
    static const char *const cases[][3] = {
        {"\"directory\": \"/t", "\"directory\": \"t", "manifest.json: units[0].directory is"},
        {"\"1 0\"", "\"1 2\"", "manifest.json: units[0].reads is"},
        {"\"1 0\"", "\"\"", "manifest.json: units[0].reads is"},
        {"units/a.i", "a", "manifest.json: units[0].output is"},
        {"/t/a.c", "a.c", "manifest.json: files[1].path is"},
        {"\"format\": 1", "\"format\": 2", "manifest.json: record is"},
        {"\"words\"", "words", "manifest.json:5: "},
    };
    struct config config;

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *const error = parse_with(cases[i][0], cases[i][1], &config);
        assert_non_null(error);
        assert_memory_equal(error, cases[i][2], strlen(cases[i][2]));
    }
}

static void a_record_comes_back_whole_or_not_at_all(void **state)
{
    struct config config, back = {0};
    struct buf bytes = {0};

    (void)state;
    assert_null(parse_with("", "", &config));
    config.files[0].size = -1;
    strvec_add(&config.request, "run");
    pack_config(&config, &bytes);
    assert_true(pack_restore(&bytes, &back));
    assert_string_equal(back.files[back.units[0].reads[0]].path, "/t/a.c");
    assert_string_equal(back.request.items[0], "run");
    assert_int_equal(back.files[0].size, -1);
    assert_null(back.units[0].profile);
    assert_true(digest_same(key_of_unit(back.units), config.units[0].key));
    back.lookups[0].digest.low++;
    assert_false(digest_same(key_of_unit(back.units), config.units[0].key));

    size_t whole = 0;
    while (bytes.length > 0) {
        bytes.data[--bytes.length] = '\0';
        whole += pack_restore(&bytes, &(struct config){0});
    }
    assert_int_equal(whole, 1); /* where format 2 ended */
}

static void trusts_no_stamp_of_a_new_file(void **state)
{
    struct stat status;

    (void)state;
    assert_true(fs_write_file("a", "1", 1));
    assert_int_equal(stat("a", &status), 0);
    struct stat newer = status, older = status;
    newer.st_ctim.tv_sec += 60;
    older.st_ctim.tv_sec -= 60;
    const struct stamp racy = stamp_of(&newer), settled = stamp_of(&older);
    assert_false(stamp_holds(&racy, &newer));
    assert_true(stamp_holds(&settled, &older));

    assert_true(stamp_same_file("a", &settled, of("1")));
    assert_true(fs_write_file("a", "2", 1));
    assert_int_equal(
        utimensat(AT_FDCWD, "a", (struct timespec[]){status.st_atim, status.st_mtim}, 0), 0);
    assert_false(stamp_same_file("a", &settled, of("1")));
}

static void follows_links_as_the_system_does(void **state)
{
    const char *const names[] = {"a/b",           "link",        "link/..",
                                 "link/../b/./f", "a//b/up/b/f", "a/b/up/../link/"};
    struct resolver resolver = {0};

    assert_true(fs_make_folders("a/b") && fs_write_file("a/b/f", "", 0));
    assert_int_equal(symlink("a/b", "link") | symlink("..", "a/b/up") | symlink("loop", "loop"), 0);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_string_equal(resolver_follow(&resolver, path_join(*state, names[i])),
                            realpath(names[i], NULL));
    assert_string_equal(resolver_follow(&resolver, path_join(*state, "link/gone/../f")),
                        path_join(*state, "a/b/gone/../f"));
    assert_string_equal(resolver_follow(&resolver, path_join(*state, "loop")),
                        path_join(*state, "loop"));
    resolver_free(&resolver);
}

#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, enter_folder, leave_folder)

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_FOLDER(drops_only_what_no_record_needs),
        IN_FOLDER(lets_a_few_old_records_wait_among_many),
        IN_FOLDER(trims_the_oldest_entries_that_no_unit_owns),
        IN_FOLDER(a_child_may_use_its_parents_store),
        IN_FOLDER(notices_and_mends_a_changed_byte),
        IN_FOLDER(names_the_damage_in_a_manifest),
        IN_FOLDER(a_record_comes_back_whole_or_not_at_all),
        IN_FOLDER(trusts_no_stamp_of_a_new_file),
        IN_FOLDER(follows_links_as_the_system_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
