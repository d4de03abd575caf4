// The compiler of a little-endian OpenCL 2.0 device, with no extension and no vendor's macro.
version 2.0

#define __OPENCL_VERSION__ 200
#define __OPENCL_C_VERSION__ 200
#define CL_VERSION_1_0 100
#define CL_VERSION_1_1 110
#define CL_VERSION_1_2 120
#define CL_VERSION_2_0 200
#define CL_VERSION_3_0 300
#define __ENDIAN_LITTLE__ 1
#define __STDC__ 1
#define __STDC_VERSION__ 199901L
cpp -std=gnu99

when -cl-fast-relaxed-math
#define __FAST_RELAXED_MATH__ 1

when -cl-std=[Cc][Ll]1.[01]
#undef __OPENCL_C_VERSION__
when -cl-std=[Cc][Ll]1.2
#define __OPENCL_C_VERSION__ 120
when -cl-std=[Cc][Ll]2.0
#define __OPENCL_C_VERSION__ 200
when -cl-std=[Cc][Ll]3.0
error an OpenCL 2.0 device has no OpenCL C 3.0; use the profile opencl-3.0
