#include "gm/sim/port.h"

#include "base/mem.h"
#include "gm/sim/world.h"

#include <gm_internal.h>
#include <stdlib.h>

static struct gm_port *open_ports;

struct gm_port *port_first(void)
{
    return open_ports;
}

void port_misuse(const char *call, const char *what)
{
    fprintf(stderr, "gm-sim: %s: %s\n", call, what);
    abort();
}

gm_status_t gm_open(struct gm_port **port, unsigned unit, unsigned port_id, const char *name,
                    enum gm_api_version version)
{
    (void)name;
    (void)version;
    if (port_id >= GM_NUM_PORTS)
        return GM_INVALID_PARAMETER;
    gm_status_t status = gm_init();
    if (status != GM_SUCCESS)
        return status;

    const struct mail_address address = {gm_sim_world.card, port_id};
    if (unit != 0)
        status = GM_NO_SUCH_DEVICE;
    else if (!mail_open(&gm_sim_world.state, address))
        status = GM_BUSY;
    if (status != GM_SUCCESS) {
        gm_finalize();
        return status;
    }
    *port = mem_alloc(1, sizeof **port);
    (*port)->address = address;
    (*port)->next = open_ports;
    open_ports = *port;
    return GM_SUCCESS;
}

gm_status_t _gm_mapper_open(struct gm_port **port, unsigned unit, enum gm_api_version version)
{
    return gm_open(port, unit, GM_MAPPER_PORT_ID, "mapper", version);
}

void gm_close(struct gm_port *port)
{
    struct gm_port **link = &open_ports;

    while (*link && *link != port)
        link = &(*link)->next;
    if (!*link)
        port_misuse(__func__, "the port is not open");
    *link = port->next;
    mail_close(&gm_sim_world.state, port->address);
    for (size_t i = 0; i < port->block_count; i++)
        free(port->blocks[i].start);
    for (size_t i = 0; i < port->send_count; i++)
        free(port->sends[i].told);
    free(port->blocks);
    free(port->disabled);
    buf_free(&port->mail);
    free(port);
    gm_finalize();
}

void *gm_dma_malloc(struct gm_port *port, gm_size_t length)
{
    char *const start = malloc(length ? length : 1);

    if (start)
        *MEM_APPEND(port->blocks, port->block_count) = (struct dma_block){start, length};
    return start;
}

void gm_dma_free(struct gm_port *port, void *memory)
{
    for (size_t i = port->block_count; i-- > 0;)
        if (port->blocks[i].start == memory) {
            port->blocks[i] = port->blocks[--port->block_count];
            free(memory);
            return;
        }
    if (memory)
        port_misuse(__func__, "that is not this port's DMA memory");
}

bool port_has_dma(const struct gm_port *port, const void *memory, gm_size_t length)
{
    for (size_t i = port->block_count; i-- > 0;) {
        const struct dma_block *const block = &port->blocks[i];
        const uintptr_t offset = (uintptr_t)memory - (uintptr_t)block->start;
        if (offset <= block->length && length <= block->length - offset)
            return true;
    }
    return false;
}

/* A size class s holds 2^s - 8 bytes. */
unsigned gm_min_size_for_length(gm_size_t length)
{
    unsigned size = 3;

    while (size < MAIL_SIZES && (1UL << size) - 8 < length)
        size++;
    return size;
}
