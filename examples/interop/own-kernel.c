// A hand-written OpenCL kernel runs between two regions, on their resident
// array and in their queue.
//   accc -O2 own-kernel.c -o own-kernel -lOpenCL
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>

// An array may lie anywhere in its buffer, so the kernel takes an offset.
static const char *source =
    "kernel void swap_bytes(global char *buffer, ulong offset) {\n"
    "  global uint *x = (global uint *)(buffer + offset) + get_global_id(0);\n"
    "  *x = as_uint(as_uchar4(*x).wzyx);\n"
    "}\n";

static void check(cl_int status, const char *step) {
  if (status != CL_SUCCESS)
    fprintf(stderr, "%s failed with %d\n", step, status), exit(1);
}

static void swap_bytes(unsigned *x, size_t n) {
  cl_int status;
  cl_device_id device = acc_get_current_opencl_device();
  cl_program program = clCreateProgramWithSource(acc_get_current_opencl_context(), 1, &source, NULL, &status);
  check(status, "creating the program");
  check(clBuildProgram(program, 1, &device, "", NULL, NULL), "building");
  cl_kernel kernel = clCreateKernel(program, "swap_bytes", &status);
  check(status, "creating the kernel");

  size_t offset;
  cl_mem buffer = acc_get_opencl_buffer(x, &offset);
  check(clSetKernelArg(kernel, 0, sizeof buffer, &buffer), "passing the buffer");
  check(clSetKernelArg(kernel, 1, sizeof offset, &offset), "passing the offset");
  check(clEnqueueNDRangeKernel(acc_get_opencl_queue(acc_async_sync), kernel, 1, NULL, &n, NULL, 0, NULL, NULL),
        "launching");
  clReleaseKernel(kernel);
  clReleaseProgram(program);
}

int main(void) {
  int n = 1 << 16, wrong = 0;
  unsigned *x = malloc(n * sizeof *x);
#pragma acc data create(x[0:n])
  {
#pragma acc kernels
    for (int i = 0; i < n; i++)
      x[i] = i;
    swap_bytes(x, n);
#pragma acc kernels
    for (int i = 0; i < n; i++)
      wrong += x[i] != ((i & 255u) << 24 | (i >> 8) << 16);
  }
  printf("%d of %d words are wrong\n", wrong, n);
  free(x);
  return wrong != 0;
}
