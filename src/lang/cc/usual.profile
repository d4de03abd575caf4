// What options do in every GCC from 3 on. A profile gets a section of these for each option or
// language that none of its own fits, so that one -dM -E listing serves for more than one command.

when -O*
#define __OPTIMIZE__ 1
#undef __OPTIMIZE_SIZE__
#undef __NO_INLINE__
when -Os -Oz
#define __OPTIMIZE_SIZE__ 1
when -O0
#undef __OPTIMIZE__
#define __NO_INLINE__ 1

when -ffreestanding -fno-hosted
#define __STDC_HOSTED__ 0
when -fhosted
#define __STDC_HOSTED__ 1

when -ansi -std=c* -std=iso*
#define __STRICT_ANSI__ 1
when -std=gnu*
#undef __STRICT_ANSI__

when -ansi -std=*89 -std=*90
#undef __STDC_VERSION__
when -std=*199409
#define __STDC_VERSION__ 199409L
when -std=*99 -std=*9x
#define __STDC_VERSION__ 199901L
when -std=*11 -std=*1x
#define __STDC_VERSION__ 201112L
when -std=*17 -std=*18
#define __STDC_VERSION__ 201710L
when -std=*2x
#define __STDC_VERSION__ 202000L
when -std=*23
#define __STDC_VERSION__ 202311L

when c++ assembler-with-cpp
#undef __STDC_VERSION__
