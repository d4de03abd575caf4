/* The simulator's gm.h: the part of GM's interface that a program needs to send and receive.
 * The names, numbers and call shapes are GM's; docs/routes.md tells which are assumed. */
#ifndef GM_SIM_GM_H
#define GM_SIM_GM_H

#include <arpa/inet.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* 1 to behave as GM-1, 2 as GM-2. The library must be built with the same value. */
#ifndef GM_SIM_GENERATION
#define GM_SIM_GENERATION 2
#endif

#define GM_API_VERSION_1_0 0x100
#define GM_API_VERSION_1_1 0x101
#define GM_API_VERSION_1_2 0x102
#define GM_API_VERSION_1_3 0x103
#define GM_API_VERSION_1_4 0x104
#define GM_API_VERSION_1_5 0x105
#define GM_API_VERSION_1_6 0x106
#if GM_SIM_GENERATION == 2
#define GM_API_VERSION_2_0 0x200
#define GM_API_VERSION GM_API_VERSION_2_0
#else
#define GM_API_VERSION GM_API_VERSION_1_6
#endif

#define GM_DAEMON_PORT_ID 0
#define GM_MAPPER_PORT_ID 1
#define GM_ETHERNET_PORT_ID 3
#define GM_NUM_PORTS 16
#define GM_NO_SUCH_NODE_ID 0
#define GM_NO_ROUTE 0xFF
#define GM_MTU 4096
#define GM_MAX_HOST_NAME_LEN 128
#define GM_MAX_NETWORK_DIAMETER 24

typedef uint8_t gm_u8_t;
typedef uint16_t gm_u16_t;
typedef uint32_t gm_u32_t;
typedef unsigned long gm_size_t;

enum gm_api_version { GM_SIM_NEWEST_API = GM_API_VERSION };
enum gm_priority { GM_LOW_PRIORITY, GM_HIGH_PRIORITY };

typedef enum gm_status {
    GM_SUCCESS,
    GM_FAILURE,
    GM_INPUT_BUFFER_TOO_SMALL,
    GM_OUTPUT_BUFFER_TOO_SMALL,
    GM_TRY_AGAIN,
    GM_BUSY,
    GM_MEMORY_FAULT,
    GM_INTERRUPTED,
    GM_INVALID_PARAMETER,
    GM_OUT_OF_MEMORY,
    GM_INVALID_COMMAND,
    GM_PERMISSION_DENIED,
    GM_INTERNAL_ERROR,
    GM_UNATTACHED,
    GM_UNSUPPORTED_DEVICE,
    GM_SEND_TIMED_OUT,
    GM_SEND_REJECTED,
    GM_SEND_TARGET_PORT_CLOSED,
    GM_SEND_TARGET_NODE_UNREACHABLE,
    GM_SEND_DROPPED,
    GM_SEND_PORT_CLOSED,
    GM_NODE_ID_NOT_YET_SET,
    GM_STILL_SHUTTING_DOWN,
    GM_CLONE_BUSY,
    GM_NO_SUCH_DEVICE,
    GM_ABORTED
} gm_status_t;

enum gm_recv_event_type {
    GM_NO_RECV_EVENT = 0,
    GM_RECV_EVENT = 11,
    GM_HIGH_RECV_EVENT = 12,
    GM_PEER_RECV_EVENT = 13,
    GM_FAST_RECV_EVENT = 15,
    GM_SENT_TOKENS_EVENT = 29
};

/* An event's fields are in network order, and wrapped so that they cannot be read by mistake. */
typedef struct {
    gm_u8_t n;
} gm_u8_n_t;
typedef struct {
    gm_u16_t n;
} gm_u16_n_t;
typedef struct {
    gm_u32_t n;
} gm_u32_n_t;
typedef struct {
    void *n;
} gm_up_n_t;

#define gm_ntoh_u8(field) ((field).n)
#define gm_ntoh_u16(field) ntohs((field).n)
#define gm_ntoh_u32(field) ntohl((field).n)
#define gm_ntohp(field) ((field).n)
#define GM_RECV_EVENT_TYPE(event) gm_ntoh_u8((event)->recv.type)

typedef union gm_recv_event {
    struct {
        gm_up_n_t buffer;
        gm_u32_n_t length;
        gm_u16_n_t sender_node_id;
        gm_u8_n_t sender_port_id, size, type;
    } recv;
} gm_recv_event_t;

struct gm_port;
typedef void (*gm_send_completion_callback_t)(struct gm_port *port, void *context,
                                              gm_status_t status);

/* Starts GM. Calls are counted. */
gm_status_t gm_init(void);
/* Undoes one gm_init. */
void gm_finalize(void);
/* Opens a port of a card; GM_BUSY if any process has it open. */
gm_status_t gm_open(struct gm_port **port, unsigned unit, unsigned port_id, const char *name,
                    enum gm_api_version version);
/* Closes a port, frees its DMA memory, and forgets its sends. */
void gm_close(struct gm_port *port);

/* Gives this card's node id. */
gm_status_t gm_get_node_id(struct gm_port *port, unsigned *node);
/* Gives the highest node id that there can be. */
gm_status_t gm_max_node_id(struct gm_port *port, unsigned *node);
/* Gives the highest node id that there is. */
gm_status_t gm_max_node_id_in_use(struct gm_port *port, unsigned *node);
/* Gives this card's MAC. */
gm_status_t gm_get_unique_board_id(struct gm_port *port, char mac[6]);
/* Gives a node's MAC. */
gm_status_t gm_node_id_to_unique_id(struct gm_port *port, unsigned node, char mac[6]);
/* Gives the node that has a MAC. */
gm_status_t gm_unique_id_to_node_id(struct gm_port *port, char mac[6], unsigned *node);
/* Returns the node of exactly this name, or GM_NO_SUCH_NODE_ID. */
unsigned gm_host_name_to_node_id(struct gm_port *port, char *name);
/* Returns a node's name, which lasts until the next call; or NULL. */
char *gm_node_id_to_host_name(struct gm_port *port, unsigned node);
/* Gives the route to a node. The length is GM_NO_ROUTE if there is none. */
gm_status_t _gm_get_route(struct gm_port *port, unsigned node, char *route, unsigned *length);

/* Returns memory that the port can send from and receive into, or NULL. */
void *gm_dma_malloc(struct gm_port *port, gm_size_t length);
/* Frees such memory. */
void gm_dma_free(struct gm_port *port, void *memory);
/* Returns the least size class that holds a message. */
unsigned gm_min_size_for_length(gm_size_t length);

/* Queues a message. It costs a send token, and must stay as it is, until the callback. */
void gm_send_with_callback(struct gm_port *port, void *message, unsigned size, gm_size_t length,
                           unsigned priority, unsigned node, unsigned port_id,
                           gm_send_completion_callback_t callback, void *context);
/* After a failed send, lets the messages behind it go. It costs a send token too. */
void gm_resume_sending(struct gm_port *port, unsigned priority, unsigned node, unsigned port_id,
                       gm_send_completion_callback_t callback, void *context);
/* The same, but those messages end with GM_SEND_DROPPED. */
void gm_drop_sends(struct gm_port *port, unsigned priority, unsigned node, unsigned port_id,
                   gm_send_completion_callback_t callback, void *context);

/* Offers a buffer for one message of this size class and priority. It costs a receive token. */
void gm_provide_receive_buffer(struct gm_port *port, void *buffer, unsigned size,
                               unsigned priority);
/* Returns the next event, which lasts until the next call. Its type may be GM_NO_RECV_EVENT. */
union gm_recv_event *gm_receive(struct gm_port *port);
/* Waits for an event. */
union gm_recv_event *gm_blocking_receive(struct gm_port *port);
/* Handles an event that the program does not. This is what runs the send callbacks. */
void gm_unknown(struct gm_port *port, union gm_recv_event *event);

/* Returns a status in words. */
char *gm_strerror(gm_status_t status);
/* Prints a message and a status on stderr. */
void gm_perror(const char *message, gm_status_t status);

#ifdef __cplusplus
}
#endif

#endif
