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
cpp -std=c99

when -cl-fast-relaxed-math
#define __FAST_RELAXED_MATH__ 1

when -cl-std=[Cc][Ll]1.2
error an OpenCL 1.1 device has no OpenCL C 1.2; use the profile opencl-1.2
when -cl-std=[Cc][Ll]2.0
error an OpenCL 1.1 device has no OpenCL C 2.0; use the profile opencl-2.0
when -cl-std=[Cc][Ll]3.0
error an OpenCL 1.1 device has no OpenCL C 3.0; use the profile opencl-3.0

// Every other value: too short, too long, or wrong in one of its five places.
when -cl-std= -cl-std=? -cl-std=?? -cl-std=??? -cl-std=???? -cl-std=??????* -cl-std=[!Cc]* -cl-std=?[!Ll]* -cl-std=??[!1-3]* -cl-std=???[!.]* -cl-std=??1.[!0-2] -cl-std=??[23].[!0]
error -cl-std is one of CL1.0, CL1.1, CL1.2, CL2.0 and CL3.0
