/* The simulator keeps GM's rules, seen through GM's own calls. */
#include "gm_rig.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>

enum { NOT_YET = -1, SIZE = 5, SEND_TOKENS = 61, RECEIVE_TOKENS = 254 };

static void note(struct gm_port *port, void *result, gm_status_t status)
{
    (void)port;
    *(int *)result = (int)status;
}

static void send_to(unsigned node, unsigned port_id, unsigned priority, int *result)
{
    char *const text = gm_dma_malloc(rig.port, 3);

    memcpy(text, "hi", 3);
    *result = NOT_YET;
    gm_send_with_callback(rig.port, text, SIZE, 3, priority, node, port_id, note, result);
}

static int await(const int *result)
{
    while (*result == NOT_YET)
        gm_unknown(rig.port, gm_blocking_receive(rig.port));
    return *result;
}

static void callbacks_run_only_in_gm_unknown(void **state)
{
    int result;

    (void)state;
    send_to(NODE_C, 2, GM_LOW_PRIORITY, &result);
    union gm_recv_event *const event = gm_receive(rig.port);
    assert_int_equal(GM_RECV_EVENT_TYPE(event), 29);
    assert_int_equal(result, NOT_YET);
    gm_unknown(rig.port, event);
    assert_int_equal(result, GM_SUCCESS);
    assert_int_equal(GM_RECV_EVENT_TYPE(gm_receive(rig.port)), 0);
}

static void a_route_restored_before_the_callback_is_restored_too_soon(void **state)
{
    int result;

    (void)state;
    set_route(NODE_C, "8,5,-3");
    send_to(NODE_C, 2, GM_LOW_PRIORITY, &result);
    set_route(NODE_C, "7,-2");
    assert_int_equal(await(&result), GM_SUCCESS);
    assert_file("wire", SHORT_WAY);
}

/* Leaves a message held behind a failed one, though the route is good again. */
static void fail_and_hold(int *held)
{
    int lost, other;

    set_route(NODE_C, "3");
    send_to(NODE_C, 2, GM_LOW_PRIORITY, &lost);
    send_to(NODE_C, 2, GM_LOW_PRIORITY, held);
    assert_int_equal(await(&lost), GM_SEND_TIMED_OUT);
    set_route(NODE_C, "7,-2");
    send_to(NODE_C, 2, GM_HIGH_PRIORITY, &other);
    assert_int_equal(await(&other), GM_SUCCESS);
    assert_int_equal(*held, NOT_YET);
}

static void resuming_lets_held_messages_go(void **state)
{
    int held, resumed = NOT_YET;

    (void)state;
    fail_and_hold(&held);
    gm_resume_sending(rig.port, GM_LOW_PRIORITY, NODE_C, 2, note, &resumed);
    assert_int_equal(await(&held), GM_SUCCESS);
    assert_int_equal(await(&resumed), GM_SUCCESS);
    assert_file("wire", NO_CABLE SHORT_WAY SHORT_WAY);
}

static void dropping_ends_held_messages(void **state)
{
    int held;

    (void)state;
    fail_and_hold(&held);
    gm_drop_sends(rig.port, GM_LOW_PRIORITY, NODE_C, 2, NULL, NULL);
    assert_int_equal(await(&held), GM_SEND_DROPPED);
    send_to(NODE_C, 2, GM_LOW_PRIORITY, &held);
    assert_int_equal(await(&held), GM_SUCCESS);
}

static void a_message_needs_a_buffer_of_its_size_and_priority(void **state)
{
    char *const buffer = gm_dma_malloc(rig.port, 1 << SIZE);
    int result;

    (void)state;
    gm_provide_receive_buffer(rig.port, gm_dma_malloc(rig.port, 64), SIZE + 1, GM_LOW_PRIORITY);
    gm_provide_receive_buffer(rig.port, buffer, SIZE, GM_HIGH_PRIORITY);
    send_to(NODE_A, 4, GM_LOW_PRIORITY, &result);
    assert_int_equal(await(&result), GM_SEND_TIMED_OUT);

    send_to(NODE_A, 4, GM_HIGH_PRIORITY, &result);
    const union gm_recv_event *const event = gm_receive(rig.port);
    assert_int_equal(GM_RECV_EVENT_TYPE(event), 12);
    assert_ptr_equal(gm_ntohp(event->recv.buffer), buffer);
    assert_int_equal(gm_ntoh_u32(event->recv.length), 3);
    assert_int_equal(gm_ntoh_u16(event->recv.sender_node_id), NODE_A);
    assert_string_equal(buffer, "hi");
    assert_int_equal(await(&result), GM_SUCCESS);
}

static void routes_are_set_only_through_port_1_and_within_limits(void **state)
{
    const gm_u8_t c[] = {0x00, 0x60, 0xdd, 0x7f, 0x00, 0x03}, stranger[6] = {1};
    struct gm_port *second;
    char bytes[25];

    (void)state;
    memset(bytes, 0x81, sizeof bytes);
    assert_int_equal(_gm_mapper_open(&second, 0, GM_API_VERSION), 5);
    assert_int_equal(_gm_set_route(rig.port, c, 1, bytes), 11);
    assert_int_equal(_gm_clear_all_routes(rig.port), 11);
    assert_int_equal(_gm_set_route(rig.mapper, c, 25, bytes), 8);
    assert_int_equal(_gm_set_route(rig.mapper, stranger, 1, bytes), 8);
    assert_route(NODE_C, "7,-2");
    assert_int_equal(_gm_set_route(rig.mapper, c, 24, bytes), GM_SUCCESS);
    assert_int_equal(_gm_clear_all_routes(rig.mapper), GM_SUCCESS);
    assert_route(NODE_C, "none");
}

static void assert_misuse(void (*act)(void), const char *message)
{
    int status;
    const pid_t child = fork();

    if (child == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        signal(SIGABRT, SIG_DFL);
        if (freopen("said", "w", stderr) && setvbuf(stderr, NULL, _IONBF, 0) == 0)
            act();
        _exit(0);
    }
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status));
    assert_file("said", message);
}

static void send_one(void)
{
    static int result;
    send_to(NODE_C, 2, GM_LOW_PRIORITY, &result);
}

static void provide_one(void)
{
    gm_provide_receive_buffer(rig.port, gm_dma_malloc(rig.port, 32), SIZE, GM_LOW_PRIORITY);
}

static void send_from_the_stack(void)
{
    gm_send_with_callback(rig.port, (char[]){"hi"}, SIZE, 3, 0, NODE_C, 2, NULL, NULL);
}

static void tokens_and_dma_memory_are_enforced(void **state)
{
    (void)state;
    assert_misuse(send_from_the_stack,
                  "gm-sim: gm_send_with_callback: the message is not in this port's DMA memory\n");
    for (int i = 0; i < SEND_TOKENS; i++)
        send_one();
    assert_misuse(send_one, "gm-sim: gm_send_with_callback: no send token is left: each comes back "
                            "with its callback\n");
    for (int i = 0; i < RECEIVE_TOKENS; i++)
        provide_one();
    assert_misuse(provide_one, "gm-sim: gm_provide_receive_buffer: no receive token is left: each "
                               "comes back with its message\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_RIG(callbacks_run_only_in_gm_unknown),
        ON_RIG(a_route_restored_before_the_callback_is_restored_too_soon),
        ON_RIG(resuming_lets_held_messages_go),
        ON_RIG(dropping_ends_held_messages),
        ON_RIG(a_message_needs_a_buffer_of_its_size_and_priority),
        ON_RIG(routes_are_set_only_through_port_1_and_within_limits),
        ON_RIG(tokens_and_dma_memory_are_enforced)};

    alarm(60); /* a callback that never comes would be awaited for ever */
    return cmocka_run_group_tests(tests, NULL, NULL);
}
