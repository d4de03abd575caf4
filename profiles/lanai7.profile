// Myricom's lanai7-gcc, for LANai 7 and 8. Only the macro lanai7 was seen, in GM's headers;
// the rest is assumed to be as in lanai-gcc.
names lanai7-gcc lanai7-gcc-[0-9]*
version 2.95.2

#define lanai7 1
#define __lanai7 1
#define __lanai7__ 1
#define __GNUC__ 2
#define __GNUC_MINOR__ 95
#define __STDC__ 1
#define __STDC_VERSION__ 199409L
#define __SIZE_TYPE__ long unsigned int
#define __PTRDIFF_TYPE__ long int
#define __WCHAR_TYPE__ int
cpp -fsigned-char

// These define nothing.
when -m[0-9].[0-9]

when -O*
#define __OPTIMIZE__ 1
when -O0
#undef __OPTIMIZE__

when -ansi
#undef lanai7
#define __STRICT_ANSI__ 1

when assembler-with-cpp
#undef __GNUC__
#undef __GNUC_MINOR__
#undef __STDC__
#undef __STDC_VERSION__
#undef __SIZE_TYPE__
#undef __PTRDIFF_TYPE__
#undef __WCHAR_TYPE__
#undef __OPTIMIZE__
