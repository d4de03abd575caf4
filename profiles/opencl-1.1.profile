// The compiler of a little-endian OpenCL 1.1 device, with no extension and no vendor's macro.
version 1.1

#define __OPENCL_VERSION__ 110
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
error an OpenCL 1.1 device has no OpenCL C 1.2; use the profile opencl-1.2
when -cl-std=[Cc][Ll]2.0
error an OpenCL 1.1 device has no OpenCL C 2.0; use the profile opencl-2.0
when -cl-std=[Cc][Ll]3.0
error an OpenCL 1.1 device has no OpenCL C 3.0; use the profile opencl-3.0
