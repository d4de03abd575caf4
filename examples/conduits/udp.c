/* A UDP socket on the loopback interface, connected to its own port. */
#include "conduit.h"

#include <netinet/in.h>
#include <sys/socket.h>

int conduit_open(int descriptors[2])
{
    struct sockaddr_in own = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    struct sockaddr *address = (struct sockaddr *)&own;
    socklen_t size = sizeof own;
    int udp = descriptors[0] = descriptors[1] = socket(AF_INET, SOCK_DGRAM, 0);

    if (udp < 0 || bind(udp, address, size) < 0 || getsockname(udp, address, &size) < 0)
        return -1;
    return connect(udp, address, size);
}
