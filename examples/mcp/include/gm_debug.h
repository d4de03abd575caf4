/* Assertions (make DEBUG=1) and the trace (make TRACE=1). Both cost nothing when they are off. */
#ifndef GM_DEBUG_H
#define GM_DEBUG_H

#include "gm_types.h"

/* Leaves the place and the reason where the driver can read them, and halts the card. */
void debug_halt(const char *file, gm_u32_t line, const char *reason);
/* Adds a record to the ring of recent events. */
void debug_trace(const char *what, gm_u32_t value);

#if GM_DEBUG
#define GM_ASSERT(truth) ((truth) ? (void)0 : debug_halt(__FILE__, __LINE__, #truth))
#else
#define GM_ASSERT(truth) (void)0
#endif

#if GM_TRACE
#define GM_LOG(what, value) debug_trace(what, value)
#else
#define GM_LOG(what, value) (void)0
#endif

#endif
