/* The card starts here when the driver lets it out of reset: set the stack, clear .bss, run main. */
#include "gm_config.h"

#if LANAI_GENERATION >= 7
#define DELAY_SLOTS nop; nop
#else
#define DELAY_SLOTS nop
#endif

	.text
	.global	_start
_start:
	mov	LANAI_SRAM_LEN, %sp
	mov	__bss_start, %r3
	mov	_end, %r9
clear:
	st	%r0, [%r3++]
	sub.f	%r3, %r9, %r0
	bult	clear
	DELAY_SLOTS
	bt	_main
	DELAY_SLOTS
