//===- HandWritten.cpp - Textbook OpenCL kernels --------------------------===//

#include "Peers.h"

#include <CL/opencl.hpp>
#include <openacc.h>

constexpr char Source[] = R"(
__kernel void triad(__global float *restrict a, long at_a,
                    __global const float *restrict b, long at_b,
                    __global const float *restrict c, long at_c, int n) {
  size_t i = get_global_id(0);
  if (i < n)
    a[at_a + i] = b[at_b + i] + 3 * c[at_c + i];
}

__kernel void product(__global float *restrict a, long at_a,
                      __global const float *restrict b, long at_b,
                      __global const float *restrict c, long at_c, int n) {
  __local float left[16][16], right[16][16];
  int x = get_local_id(0), y = get_local_id(1);
  int j = get_global_id(0), i = get_global_id(1);
  a += at_a, b += at_b, c += at_c;
  float sum = 0;
  for (int from = 0; from < n; from += 16) {
    left[y][x] = b[i * n + from + x];
    right[y][x] = c[(from + y) * n + j];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 16; ++k)
      sum += left[y][k] * right[k][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  a[i * n + j] = sum;
})";

static std::function<void()> launcher(const char *Name, Data &Arrays, int N,
                                      const cl::NDRange &Global,
                                      const cl::NDRange &Local) {
  static cl::Program Program(
      cl::Context(static_cast<cl_context>(acc_get_current_opencl_context()),
                  true),
      Source, true);
  cl::Kernel Kernel(Program, Name);
  cl_uint Next = 0;
  for (const std::vector<float> *Array : {&Arrays.A, &Arrays.B, &Arrays.C}) {
    size_t Offset = 0;
    Kernel.setArg(Next++, cl::Buffer(static_cast<cl_mem>(acc_get_opencl_buffer(
                                         Array->data(), &Offset)),
                                     true));
    Kernel.setArg(Next++, static_cast<cl_long>(Offset / sizeof(float)));
  }
  Kernel.setArg(Next, N);
  cl::CommandQueue Queue(
      static_cast<cl_command_queue>(acc_get_opencl_queue(acc_async_sync)),
      true);
  return [=] {
    Queue.enqueueNDRangeKernel(Kernel, cl::NullRange, Global, Local);
    Queue.finish();
  };
}

std::vector<Peer> handWritten(const Case &C, Data &Arrays, int N) {
  if (C.Name == "triad")
    return {{"hand-written",
             launcher("triad", Arrays, N, cl::NDRange(N), cl::NDRange(256)),
             true}};
  if (C.Name == "product-ikj" || C.Name == "product-ijk")
    return {
        {"16x16 tiles",
         launcher("product", Arrays, N, cl::NDRange(N, N), cl::NDRange(16, 16)),
         true}};
  return {};
}
