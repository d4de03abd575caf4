#include "base/mem.h"

#include <gm.h>
#include <stdio.h>

static const char *const words[] = {
    [GM_SUCCESS] = "success",
    [GM_FAILURE] = "failure",
    [GM_INPUT_BUFFER_TOO_SMALL] = "input buffer too small",
    [GM_OUTPUT_BUFFER_TOO_SMALL] = "output buffer too small",
    [GM_TRY_AGAIN] = "try again",
    [GM_BUSY] = "busy",
    [GM_MEMORY_FAULT] = "memory fault",
    [GM_INTERRUPTED] = "interrupted",
    [GM_INVALID_PARAMETER] = "invalid parameter",
    [GM_OUT_OF_MEMORY] = "out of memory",
    [GM_INVALID_COMMAND] = "invalid command",
    [GM_PERMISSION_DENIED] = "permission denied",
    [GM_INTERNAL_ERROR] = "internal error",
    [GM_UNATTACHED] = "unattached",
    [GM_UNSUPPORTED_DEVICE] = "unsupported device",
    [GM_SEND_TIMED_OUT] = "send timed out",
    [GM_SEND_REJECTED] = "send rejected",
    [GM_SEND_TARGET_PORT_CLOSED] = "target port closed",
    [GM_SEND_TARGET_NODE_UNREACHABLE] = "target node unreachable",
    [GM_SEND_DROPPED] = "send dropped",
    [GM_SEND_PORT_CLOSED] = "sending port closed",
    [GM_NODE_ID_NOT_YET_SET] = "node id not yet set",
    [GM_STILL_SHUTTING_DOWN] = "still shutting down",
    [GM_CLONE_BUSY] = "clone busy",
    [GM_NO_SUCH_DEVICE] = "no such device",
    [GM_ABORTED] = "aborted",
};

char *gm_strerror(gm_status_t status)
{
    return (char *)((size_t)status < COUNT_OF(words) ? words[status] : "unknown status");
}

void gm_perror(const char *message, gm_status_t status)
{
    fprintf(stderr, "%s: %s\n", message, gm_strerror(status));
}
