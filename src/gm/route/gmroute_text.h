/* Myrinet routes and MAC addresses, to and from text. This half of the route library needs no GM.
 *
 * A route has a byte for each switch on the way: 0x80 | (delta & 0x3f), where delta is the exit
 * port less the entry port. */
#ifndef GMROUTE_TEXT_H
#define GMROUTE_TEXT_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    GMROUTE_MAX_HOPS = 24,
    GMROUTE_MIN_DELTA = -32,
    GMROUTE_MAX_DELTA = 31,
    GMROUTE_NONE = 0xff, /* the length that means "no route"; the empty route's is 0 */
    GMROUTE_MAC_LENGTH = 6
};

struct gmroute {
    unsigned char length;
    unsigned char bytes[GMROUTE_MAX_HOPS];
};

/* Text that is returned by value: printf("%s", gmroute_hex(&route).text). */
struct gmroute_text {
    char text[128];
};

/* Returns the route byte for a delta. */
unsigned char gmroute_byte(int delta);
/* Returns the delta in a route byte. */
int gmroute_delta(unsigned char byte);
/* Tells whether two routes are the same. */
bool gmroute_equal(const struct gmroute *a, const struct gmroute *b);

/* Reads deltas ("7,-2"), bytes ("87 be") or the empty route ("", "empty"). On failure, leaves
 * route alone and puts the hop and the reason in why. */
bool gmroute_parse(const char *text, struct gmroute *route, struct gmroute_text *why);
/* The same, for text that may hold only deltas. */
bool gmroute_parse_deltas(const char *text, struct gmroute *route, struct gmroute_text *why);
/* Returns "7,-2", "empty" or "none". */
struct gmroute_text gmroute_deltas(const struct gmroute *route);
/* Returns "87 be", "empty" or "none". */
struct gmroute_text gmroute_hex(const struct gmroute *route);

/* Reads 12 hex digits, with or without ':' or '-' between the pairs. */
bool gmroute_parse_mac(const char *text, unsigned char mac[GMROUTE_MAC_LENGTH]);
/* Returns "00:60:dd:7f:00:01". */
struct gmroute_text gmroute_mac(const unsigned char mac[GMROUTE_MAC_LENGTH]);

#ifdef __cplusplus
}
#endif

#endif
