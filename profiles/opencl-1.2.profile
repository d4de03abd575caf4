// The compiler of a little-endian OpenCL 1.2 device, with no extension and no vendor's macro.
version 1.2
use opencl.part

#define __OPENCL_VERSION__ 120
#define __OPENCL_C_VERSION__ 120

when -cl-std=[Cc][Ll]1.0
#define __OPENCL_C_VERSION__ 100
when -cl-std=[Cc][Ll]1.1
#define __OPENCL_C_VERSION__ 110
when -cl-std=[Cc][Ll]1.2
#define __OPENCL_C_VERSION__ 120
when -cl-std=[Cc][Ll]2.0
error an OpenCL 1.2 device has no OpenCL C 2.0; use the profile opencl-2.0
when -cl-std=[Cc][Ll]3.0
error an OpenCL 1.2 device has no OpenCL C 3.0; use the profile opencl-3.0
