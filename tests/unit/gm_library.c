/* The route library, on the simulator. */
#include "gm_rig.h"

#include <signal.h>
#include <string.h>

static const struct gmroute none = {.length = GMROUTE_NONE};
static const struct gmroute_message hello = {
    .node = NODE_C, .port_id = 2, .data = "hello", .length = 5};

static gm_status_t send_via(const char *text, const struct gmroute_message *message)
{
    const struct gmroute route = route_of(text);
    return gmroute_send_via(rig.mapper, rig.port, &route, message, NULL);
}

static unsigned name_calls;

/* The linker sends GM's two calls for names through these. */
unsigned __real_gm_host_name_to_node_id(struct gm_port *port, char *name);
unsigned __wrap_gm_host_name_to_node_id(struct gm_port *port, char *name);
char *__real_gm_node_id_to_host_name(struct gm_port *port, unsigned node);
char *__wrap_gm_node_id_to_host_name(struct gm_port *port, unsigned node);

unsigned __wrap_gm_host_name_to_node_id(struct gm_port *port, char *name)
{
    name_calls++;
    return __real_gm_host_name_to_node_id(port, name);
}

char *__wrap_gm_node_id_to_host_name(struct gm_port *port, unsigned node)
{
    name_calls++;
    return __real_gm_node_id_to_host_name(port, node);
}

static void hosts_by_name_id_or_mac(void **state)
{
    static const char *const known[] = {"c", "C", "3", "00:60:dd:7f:00:03", "0060DD7F0003"};
    static const char *const unknown[] = {"", "d", "s0", "0", "4", "4294967299", "0060dd7f0009"};

    (void)state;
    for (size_t i = 0; i < COUNT_OF(known); i++)
        assert_int_equal(gmroute_find_host(rig.port, known[i]), NODE_C);
    for (size_t i = 0; i < COUNT_OF(unknown); i++)
        assert_int_equal(gmroute_find_host(rig.port, unknown[i]), GM_NO_SUCH_NODE_ID);
    assert_true(name_calls > 0);
    name_calls = 0;
    assert_int_equal(gmroute_find_host(rig.port, "3"), NODE_C);
    assert_int_equal(gmroute_find_host(rig.port, "00:60:dd:7f:00:03"), NODE_C);
    assert_int_equal(name_calls, 0);
}

static void only_one_message_takes_the_other_route(void **state)
{
    (void)state;
    assert_int_equal(send_via("8,5,-3", &hello), GM_SUCCESS);
    assert_int_equal(gmroute_send(rig.port, &hello), GM_SUCCESS);
    assert_file("wire", LONG_WAY SHORT_WAY);
}

static void a_failed_send_restores_and_enables(void **state)
{
    (void)state;
    assert_int_equal(send_via("3", &hello), GM_SEND_TIMED_OUT);
    assert_route(NODE_C, "7,-2");
    assert_int_equal(gmroute_send(rig.port, &hello), GM_SUCCESS);
    assert_file("wire", NO_CABLE SHORT_WAY);
}

static void no_token_is_lost(void **state)
{
    struct gmroute_message closed = hello;

    (void)state;
    closed.port_id = 9;
    for (int i = 0; i < 100; i++) {
        assert_int_equal(send_via("8,5,-3", &closed), GM_SEND_TARGET_PORT_CLOSED);
        assert_int_equal(send_via("8,5,-3", &hello), GM_SUCCESS);
    }
}

static void having_no_route_is_restored_too(void **state)
{
    (void)state;
    set_route(NODE_B, "1,2");
    assert_int_equal(gmroute_set(rig.mapper, NODE_C, &none), GM_SUCCESS);
    assert_int_equal(send_via("8,5,-3", &hello), GM_SUCCESS);
    assert_route(NODE_A, "0");
    assert_route(NODE_B, "1,2");
    assert_route(NODE_C, "none");
    assert_int_equal(gmroute_send(rig.port, &hello), GM_SEND_TARGET_NODE_UNREACHABLE);
}

static void a_refusal_sends_nothing(void **state)
{
    const struct gmroute route = route_of("8,5,-3");
    enum gmroute_step step;

    (void)state;
    assert_int_equal(gmroute_send_via(rig.port, rig.port, &route, &hello, &step),
                     GM_PERMISSION_DENIED);
    assert_int_equal(step, GMROUTE_SETTING);
    assert_route(NODE_C, "7,-2");
    assert_file("wire", "");
}

static void set_all_undoes_what_came_before_a_failure(void **state)
{
    const struct gmroute_entry entries[] = {
        {NODE_A, none}, {NODE_B, route_of("1")}, {NODE_C, route_of("2")}, {99, route_of("3")}};
    enum gmroute_step step;

    (void)state;
    assert_int_equal(gmroute_set(rig.mapper, NODE_C, &none), GM_SUCCESS);
    assert_int_equal(gmroute_set_all(rig.mapper, entries, 4, &step), GM_INVALID_PARAMETER);
    assert_int_equal(step, GMROUTE_SETTING);
    assert_route(NODE_A, "0");
    assert_route(NODE_B, "15");
    assert_route(NODE_C, "none");
}

static struct gmroute seen_by_handler;

/* The library raises the signal again from ordinary code, so GM may be called here. */
static void look_at_table(int number)
{
    (void)number;
    gmroute_get(rig.port, NODE_C, &seen_by_handler);
}

static void interrupt_on_message(struct gm_port *port, union gm_recv_event *event, void *context)
{
    if (GM_RECV_EVENT_TYPE(event) != GM_RECV_EVENT) {
        gm_unknown(port, event);
        return;
    }
    memcpy(context, gm_ntohp(event->recv.buffer), gm_ntoh_u32(event->recv.length));
    assert_route(NODE_C, "3");
    raise(SIGINT);
}

static void the_programs_handler_runs_after_the_restore(void **state)
{
    struct gmroute_message message = hello;
    struct sigaction action = {.sa_handler = look_at_table}, after;
    char received[8] = "", *const text = gm_dma_malloc(rig.mapper, 2);

    (void)state;
    gm_provide_receive_buffer(rig.port, gm_dma_malloc(rig.port, 16), 4, GM_LOW_PRIORITY);
    text[0] = text[1] = 'x';
    gm_send_with_callback(rig.mapper, text, 4, 2, GM_LOW_PRIORITY, NODE_A, 4, NULL, NULL);
    message.on_event = interrupt_on_message;
    message.context = received;

    sigaction(SIGINT, &action, NULL);
    assert_int_equal(send_via("3", &message), GM_INTERRUPTED);
    sigaction(SIGINT, &(struct sigaction){.sa_handler = SIG_DFL}, &after);
    assert_true(after.sa_handler == look_at_table);
    assert_string_equal(gmroute_deltas(&seen_by_handler).text, "7,-2");
    assert_string_equal(received, "xx");
    assert_int_equal(gmroute_send(rig.port, &hello), GM_SUCCESS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {ON_RIG(hosts_by_name_id_or_mac),
                                       ON_RIG(only_one_message_takes_the_other_route),
                                       ON_RIG(a_failed_send_restores_and_enables),
                                       ON_RIG(no_token_is_lost),
                                       ON_RIG(having_no_route_is_restored_too),
                                       ON_RIG(a_refusal_sends_nothing),
                                       ON_RIG(set_all_undoes_what_came_before_a_failure),
                                       ON_RIG(the_programs_handler_runs_after_the_restore)};

    alarm(60); /* sending that stays disabled would wait for ever */
    return cmocka_run_group_tests(tests, NULL, NULL);
}
