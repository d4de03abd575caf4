/* The first thing to load into a doubtful card: it blinks once a second. */
#include "lanai.h"

int main(void)
{
    for (;;)
        LANAI_SET_LED(lanai.clock / LANAI_TICKS(500000) & 1);
}
