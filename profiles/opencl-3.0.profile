// The compiler of a little-endian OpenCL 3.0 device, with no extension and no vendor's macro.
// It assumes that the host asks for OpenCL C 3.0. One that passes no -cl-std gets -cl-std=CL1.2.
version 3.0
use opencl.part

#define __OPENCL_VERSION__ 300
#define __OPENCL_C_VERSION__ 300

unless -cl-std=[Cc][Ll]1.*
use opencl-2.part

unless -cl-std=[Cc][Ll][12].*
#define CLK_UNORM_INT_101010_2 0x10e0

when -cl-std=[Cc][Ll]1.0
#define __OPENCL_C_VERSION__ 100
when -cl-std=[Cc][Ll]1.1
#define __OPENCL_C_VERSION__ 110
when -cl-std=[Cc][Ll]1.2
#define __OPENCL_C_VERSION__ 120
when -cl-std=[Cc][Ll]2.0
#define __OPENCL_C_VERSION__ 200
when -cl-std=[Cc][Ll]3.0
#define __OPENCL_C_VERSION__ 300
