/* Compiles only if GM's _gm_set_route has the form that GMROUTE_FORM names, and no other.
 * A trial call would not do: C converts a node id to a 64-bit MAC without a word. */
#include <gm_internal.h>

#define IS(...)                                                                                    \
    __builtin_types_compatible_p(__typeof__(_gm_set_route),                                        \
                                 gm_status_t(struct gm_port *, __VA_ARGS__))
#define TAKES(host) (IS(host, unsigned, char *) + IS(host, unsigned, const char *))

enum {
    BY_MAC = TAKES(const unsigned char *) + TAKES(unsigned char *),
    BY_ID = TAKES(unsigned) + TAKES(unsigned short) + TAKES(int)
};

#ifdef GMROUTE_FORM
_Static_assert(GMROUTE_FORM == 2 ? BY_MAC && !BY_ID : BY_ID && !BY_MAC, "not this form");
#endif
