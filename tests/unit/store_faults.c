/* Fails each of the store's reads and writes in turn, through SQLite's own table of system calls.
 */
#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "record/store.h"

#include <errno.h>
#include <setjmp.h>
#include <sqlite3.h>
#include <stdarg.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cmocka.h>

enum { NOISE_DIGESTS = 600 }; /* a few pages that cannot be compressed */

static struct {
    bool is_read, lasts;
    int cause, countdown;
    bool has_struck;
} fault;

static bool strikes(bool is_read)
{
    if (!fault.cause || is_read != fault.is_read ||
        (--fault.countdown != 0 && !(fault.lasts && fault.has_struck)))
        return false;
    errno = fault.cause;
    return fault.has_struck = true;
}

static ssize_t faulty_write(int fd, const void *bytes, size_t length, off_t at)
{
    return strikes(false) ? -1 : pwrite(fd, bytes, length, at);
}

static ssize_t faulty_read(int fd, void *bytes, size_t length, off_t at)
{
    return strikes(true) ? -1 : pread(fd, bytes, length, at);
}

static struct digest noise(uint64_t seed, struct digest bytes[NOISE_DIGESTS])
{
    for (uint64_t i = 0; i < NOISE_DIGESTS; i++)
        bytes[i] = digest_bytes((uint64_t[]){seed, i}, 2 * sizeof i);
    return digest_bytes(bytes, NOISE_DIGESTS * sizeof *bytes);
}

static struct digest record_of(uint64_t seed)
{
    struct digest bytes[NOISE_DIGESTS];

    return noise(seed, bytes);
}

static char *add_record(struct store *store, uint64_t seed)
{
    struct digest bytes[NOISE_DIGESTS];
    const struct digest record = noise(seed, bytes);
    char *const error = store_begin(store);

    if (error)
        return error;
    store_put(store, record, bytes, sizeof bytes);
    store_seal(store, record);
    return store_commit(store, record, &record, 1);
}

/* Does what a run does: adds record 4, seals it, and drops record 3. False if no call failed. */
static bool survives(const char *top, const struct buf *earlier)
{
    static unsigned trial;
    const char *const out = mem_format("%s/%u", top, ++trial);
    const char *const file = path_join(out, ".gmpp/store.db");
    struct store *const store = store_of(out);

    assert_true(fs_make_parents(file) && fs_write_file(file, earlier->data, earlier->length));
    const char *const error = add_record(store, 4);
    if (!error)
        store_collect(store, (struct digest[]){record_of(1), record_of(2), record_of(4)}, 3);
    fault.cause = 0;
    assert_false(error && store_set_aside(store));
    assert_true(store_has(store, record_of(1)) && store_has(store, record_of(2)));
    assert_true(store_has(store, record_of(error ? 3 : 4)));
    return fault.has_struck;
}

static void no_failed_call_loses_a_record(void **state)
{
    sqlite3_vfs *const system = sqlite3_vfs_find(NULL);
    const char *const top = *state;
    struct buf earlier = {0};

    for (uint64_t seed = 1; seed <= 3; seed++)
        assert_null(add_record(store_of(top), seed));
    assert_true(buf_read_file(&earlier, path_join(top, ".gmpp/store.db")));
    system->xSetSystemCall(system, "pwrite", (sqlite3_syscall_ptr)faulty_write);
    system->xSetSystemCall(system, "pwrite64", (sqlite3_syscall_ptr)faulty_write);
    system->xSetSystemCall(system, "pread", (sqlite3_syscall_ptr)faulty_read);
    system->xSetSystemCall(system, "pread64", (sqlite3_syscall_ptr)faulty_read);
    for (int kind = 0; kind < 4; kind++) {
        int at = 0;
        do {
            fault.is_read = kind == 3;
            fault.lasts = kind == 2;
            fault.cause = kind == 0 ? ENOSPC : EIO;
            fault.countdown = ++at;
            fault.has_struck = false;
        } while (survives(top, &earlier));
        assert_true(at > 10);
    }
}

static void a_value_that_is_too_big_is_an_error(void **state)
{
    const size_t length = (size_t)STORE_MOST_BYTES + 1;
    const void *const zeros = mmap(NULL, length, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    struct store *const store = store_of(*state);

    assert_null(add_record(store, 1));
    assert_null(store_begin(store));
    store_put(store, record_of(2), zeros, length);
    const char *const error = store_commit(store, record_of(2), NULL, 0);
    assert_non_null(strstr(error ? error : "", "too big"));
    assert_false(store_set_aside(store));
    assert_true(store_has(store, record_of(1)));
}

static int make_folder(void **state)
{
    *state = fs_make_temporary();
    return !fs_make_folders(path_join(*state, ".gmpp"));
}

static int remove_folder(void **state)
{
    return !fs_remove_tree(*state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(no_failed_call_loses_a_record, make_folder, remove_folder),
        cmocka_unit_test_setup_teardown(a_value_that_is_too_big_is_an_error, make_folder,
                                        remove_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
