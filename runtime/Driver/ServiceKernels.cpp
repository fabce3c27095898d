//===- ServiceKernels.cpp - The runtime's own kernels ---------------------===//

#include "Driver/ServiceKernels.h"

namespace accc::runtime {

constexpr const char *AddressSource = R"(
__kernel void accc_address(__global char *buffer, __global ulong *result,
                           long at) {
  result[at] = (ulong)buffer;
}
)";

constexpr const char *FindChangesSource = R"(
#define DIFFER(type) \
  (((__global const type *)(now + now_offset))[i] != \
   ((__global const type *)(before + before_offset))[i])

__kernel void accc_find_changes(__global const char *now, long now_offset,
                                __global const char *before, long before_offset,
                                __global uchar *marks, long marks_offset,
                                long count, long size) {
  long items = (count + 7) / 8;
  long share = (items + get_num_groups(0) - 1) / get_num_groups(0);
  long first = get_group_id(0) * share, end = min(first + share, items);
  for (long item = first + get_local_id(0); item < end;
       item += get_local_size(0)) {
    int bits = 0;
    for (int bit = 0; bit < 8; ++bit) {
      long i = min(8 * item + bit, count - 1);
      bits |= (size == 4   ? DIFFER(uint)
               : size == 8 ? DIFFER(ulong)
               : size == 2 ? DIFFER(ushort)
                           : DIFFER(uchar)) << bit;
    }
    marks[marks_offset + item] = bits;
  }
}
)";

constexpr const char *TriadSource = R"(
__kernel void triad(__global float4 *a, __global const float4 *b,
                    __global const float4 *c) {
  size_t i = get_global_id(0);
  float4 x = b[i], y = c[i];
  x.s0 += 3 * y.s0, x.s1 += 3 * y.s1, x.s2 += 3 * y.s2, x.s3 += 3 * y.s3;
  a[i] = x;
}
)";

constexpr const char *MultiplyAddSource = R"(
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
__kernel void multiply_add(__global VECTOR *out) {
  VECTOR scale = out[0], x[CHAINS], sum = 0;
  for (int c = 0; c < CHAINS; c++)
    x[c] = (VECTOR)(get_global_id(0) + c);
#pragma unroll 8
  for (int step = 0; step < STEPS; step++)
#pragma unroll
    for (int c = 0; c < CHAINS; c++)
      x[c] = x[c] * scale + 1;
  for (int c = 0; c < CHAINS; c++)
    sum += x[c];
  out[get_global_id(0) + 1] = sum;
}
)";

const char *sourceOf(Service Wanted) {
  switch (Wanted) {
  case Service::Address:
    return AddressSource;
  case Service::FindChanges:
    return FindChangesSource;
  case Service::Triad:
    return TriadSource;
  case Service::MultiplyAdd:
    return MultiplyAddSource;
  }
  return nullptr;
}

} // namespace accc::runtime
