/* Printing from a kernel. OpenCL C has printf from 1.2 on, and those versions promise no variadic
 * macros, so each number of arguments has a macro of its own. NDEBUG or NPRINT silences them. */
#ifndef PRINT_H
#define PRINT_H

/* Before OpenCL 1.2, __OPENCL_C_VERSION__ is not defined and counts as 0. */
#if __OPENCL_C_VERSION__ >= 120 && !defined NDEBUG && !defined NPRINT
#define PRINT_WITH(arguments) printf arguments
#else
#define PRINT_WITH(arguments)
#endif

#define PRINT(text) PRINT_WITH((text))
#define PRINT1(text, a) PRINT_WITH((text, a))
#define PRINT2(text, a, b) PRINT_WITH((text, a, b))
#define PRINT3(text, a, b, c) PRINT_WITH((text, a, b, c))
#define PRINT4(text, a, b, c, d) PRINT_WITH((text, a, b, c, d))
#define PRINT5(text, a, b, c, d, e) PRINT_WITH((text, a, b, c, d, e))
#define PRINT6(text, a, b, c, d, e, f) PRINT_WITH((text, a, b, c, d, e, f))
#define PRINT7(text, a, b, c, d, e, f, g) PRINT_WITH((text, a, b, c, d, e, f, g))
#define PRINT8(text, a, b, c, d, e, f, g, h) PRINT_WITH((text, a, b, c, d, e, f, g, h))
#define PRINT9(text, a, b, c, d, e, f, g, h, i) PRINT_WITH((text, a, b, c, d, e, f, g, h, i))

#endif
