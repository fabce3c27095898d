// CUDA C++ for cuda-caller.c. Both functions take addresses on the device.
#include <thrust/execution_policy.h>
#include <thrust/sort.h>

static __global__ void square(long *values, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    values[i] *= values[i];
}

extern "C" void square_all(long *values, int count) {
  square<<<(count + 255) / 256, 256>>>(values, count);
}

extern "C" void sort_all(long *values, int count) {
  thrust::sort(thrust::device, values, values + count);
}
