/* The card's registers, whichever its generation. The layouts are invented for this example. */
#ifndef LANAI_H
#define LANAI_H

#include "gm_types.h"

#if LANAI_GENERATION >= 9
#include "lanai9.h"
#elif LANAI_GENERATION == 7
#include "lanai7.h"
#elif LANAI_GENERATION == 4
#include "lanai4.h"
#else
#error "GM_LANAI_MAJOR_VERSION is not a generation that the firmware knows"
#endif

/* lanai-gcc defines lanai as 1. This frees the name, and `#ifdef lanai` still works. */
#ifdef lanai
#undef lanai
#define lanai lanai
#endif

/* The linker puts this at the top of the address space. */
extern volatile struct lanai_registers lanai;

#define LANAI_TICKS(microseconds) ((microseconds)*LANAI_TICKS_PER_US)

#endif
