/* Replaces each sample by the mean of itself and its two neighbours. */
#include "print.h"

__kernel void blur(__global const float *in, __global float *out, int count)
{
    int i = (int)get_global_id(0);

    if (i >= count) {
        PRINT("a spare work-item\n");
        return;
    }
    float left = in[max(i - 1, 0)], right = in[min(i + 1, count - 1)];
    PRINT3("%d: between %f and %f\n", i, left, right);
#ifdef __FAST_RELAXED_MATH__
    out[i] = native_divide(left + in[i] + right, 3.0f);
#else
    out[i] = (left + in[i] + right) / 3.0f;
#endif
}
