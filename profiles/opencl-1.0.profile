// The compiler of a little-endian OpenCL 1.0 device, with no extension and no vendor's macro.
version 1.0
use opencl.part

#define __OPENCL_VERSION__ 100

when -cl-std=[Cc][Ll]1.1
error an OpenCL 1.0 device has no OpenCL C 1.1; use the profile opencl-1.1
when -cl-std=[Cc][Ll]1.2
error an OpenCL 1.0 device has no OpenCL C 1.2; use the profile opencl-1.2
when -cl-std=[Cc][Ll]2.0
error an OpenCL 1.0 device has no OpenCL C 2.0; use the profile opencl-2.0
when -cl-std=[Cc][Ll]3.0
error an OpenCL 1.0 device has no OpenCL C 3.0; use the profile opencl-3.0
