/* Sends itself a message, and prints what arrives. */
#include "courier.h"

#include <stdio.h>

int main(void)
{
    struct courier self;
    char reply[COURIER_MTU];

    if (courier_open(&self) < 0 || COURIER_SEND(&self, "ping", sizeof "ping") < 0 ||
        courier_receive(&self, reply) < 0) {
        perror("ping");
        return 1;
    }
    puts(reply);
#ifdef COURIER_STATS
    printf("%lu bytes sent\n", self.bytes_sent);
#endif
    return 0;
}
