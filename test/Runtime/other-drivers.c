// The driver at hand poses as others, and sees what the runtime asks of them.
// RUN: accc -O1 --acc-require-offload %s -o %t -lOpenCL
// DEFINE: %{run} = env ACC_NOTIFY=1 ACCC_SCHEDULE=gpu
// RUN: %simulated %{run} %t mesa 2>&1 | FileCheck %s --check-prefix=MESA
// RUN: %simulated %{run} %t llvmpipe 2>&1 | FileCheck %s --check-prefix=LLVMPIPE
// RUN: %simulated %{run} %t addresses 2>&1 | FileCheck %s --check-prefix=ADDRESSES
// RUN: %simulated %{run} %t intel 2>&1 | FileCheck %s --check-prefix=INTEL
// RUN: env ACC_DEVICE_TYPE=opencl ACC_NOTIFY=1 %t floats 2>&1 | FileCheck %s --check-prefix=FLOATS
// RUN: env ACC_DEVICE_TYPE=opencl ACC_NOTIFY=1 %t rocm 2>&1 | FileCheck %s --check-prefix=ROCM

// MESA:      launch kernel
// MESA-NEXT: sum 64
// LLVMPIPE:  warning: Mesa's llvmpipe is left out
// LLVMPIPE:  host run
// LLVMPIPE:  sum 64
// ADDRESSES: declared 0x5002 of fixed buffers
// ADDRESSES: launch kernel
// ADDRESSES: rows 63
// INTEL:     declared 0x4201 of fixed buffers
// INTEL:     launch kernel
// INTEL:     rows 63
// FLOATS:    launch kernel
// FLOATS:    half 2.500000
// ROCM:      part 0
// ROCM-NEXT: part 4294967040
// ROCM-NEXT: first 7 4294967047
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <assert.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REAL(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

static const struct Pose {
  const char *key, *platform, *device, *extensions;
  cl_uint vendor;
} *pose, poses[] = {
    {"mesa", "rusticl", "NV120", "cl_khr_fp64 cl_khr_int64_base_atomics", 0x10de},
    {"llvmpipe", "rusticl", "llvmpipe (LLVM 15.0.6, 256 bits)", "", 0},
    {"addresses", "rusticl", "a GPU", "cl_ext_buffer_device_address", 0},
    {"intel", "Intel(R) OpenCL Graphics", "Arc", "cl_intel_unified_shared_memory", 0x8086},
    {"floats", "any", "no doubles", "", 0},
    {"rocm", "AMD Accelerated Parallel Processing", "gfx90a", "", 0x1002}};

static int is(const char *key) { return strcmp(pose->key, key) == 0; }

static cl_int give(const void *from, size_t bytes, void *to, size_t *size) {
  if (to) memcpy(to, from, bytes);
  if (size) *size = bytes;
  return CL_SUCCESS;
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, size_t room,
                         void *to, size_t *size) {
  if (name == CL_PLATFORM_NAME)
    return give(pose->platform, strlen(pose->platform) + 1, to, size);
  return REAL(clGetPlatformInfo)(platform, name, room, to, size);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t room, void *to,
                       size_t *size) {
  const cl_device_type gpu = CL_DEVICE_TYPE_GPU;
  switch (name) {
  case CL_DEVICE_NAME: return give(pose->device, strlen(pose->device) + 1, to, size);
  case CL_DEVICE_EXTENSIONS:
    return give(pose->extensions, strlen(pose->extensions) + 1, to, size);
  case CL_DEVICE_VENDOR_ID: return give(&pose->vendor, sizeof pose->vendor, to, size);
  case CL_DEVICE_TYPE: return give(&gpu, sizeof gpu, to, size);
  default: return REAL(clGetDeviceInfo)(device, name, room, to, size);
  }
}

// Of each part of a very wide grid, only the first group runs.
cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint rank,
                              const size_t *at, const size_t *all, const size_t *group,
                              cl_uint n, const cl_event *after, cl_event *done) {
  if (is("rocm")) {
    assert(all[0] <= 0xffffffff);
    fprintf(stderr, "part %zu\n", at ? at[0] : 0);
    all = group;
  }
  return REAL(clEnqueueNDRangeKernel)(queue, kernel, rank, at, all, group, n, after, done);
}

static int fixedBuffers;

cl_mem clCreateBufferWithProperties(cl_context context, const cl_mem_properties *wanted,
                                    cl_mem_flags flags, size_t bytes, void *host,
                                    cl_int *status) {
  fixedBuffers += wanted[0] == 0x5000 && wanted[1] == CL_TRUE && !wanted[2];
  return clCreateBuffer(context, flags, bytes, host, status);
}

static void *allocate(cl_context context, cl_device_id device, const void *properties,
                      size_t bytes, cl_uint alignment, cl_int *status) {
  fixedBuffers += context && device && !properties;
  *status = CL_SUCCESS;
  return aligned_alloc(alignment, bytes);
}

static cl_int release(cl_context context, void *memory) {
  free(memory);
  return context ? CL_SUCCESS : CL_INVALID_CONTEXT;
}

void *clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *name) {
  return strcmp(name, "clDeviceMemAllocINTEL") == 0 ? (void *)allocate
         : strcmp(name, "clMemFreeINTEL") == 0
             ? (void *)release
             : REAL(clGetExtensionFunctionAddressForPlatform)(platform, name);
}

cl_int clSetMemObjectDestructorCallback(cl_mem buffer, void (*call)(cl_mem, void *),
                                        void *data) {
  return buffer && call && data ? CL_SUCCESS : CL_INVALID_VALUE;
}

cl_int clSetKernelExecInfo(cl_kernel kernel, cl_kernel_exec_info name, size_t bytes,
                           const void *value) {
  assert(kernel && bytes && value);
  fprintf(stderr, "declared %#x of %s buffers\n", name, fixedBuffers ? "fixed" : "plain");
  return CL_SUCCESS;
}

static void addAtomically(void) {
  static double sum[1];
#pragma acc parallel loop
  for (int i = 0; i < 64; i++)
#pragma acc atomic
    sum[i / 64] += 1;
  printf("sum %g\n", sum[0]);
}

static void followRows(void) {
  int *rows[2] = {calloc(64, sizeof(int)), calloc(64, sizeof(int))};
#pragma acc data copy(rows[0:2][0:64])
#pragma acc parallel loop collapse(2)
  for (int i = 0; i < 2; i++)
    for (int j = 0; j < 64; j++)
      rows[i][j] = i * j;
  printf("rows %d\n", rows[1][63]);
}

static void printFloat(void) {
#pragma acc parallel loop
  for (int i = 0; i < 64; i++)
    if (i == 5)
      printf("half %f\n", i * 0.5f);
}

static void runWide(long n) {
  long first[2] = {0};
#pragma acc parallel loop copy(first)
  for (long i = 0; i < n; i++)
    if (i % 256 == 7)
      first[i > 256] = i;
  printf("first %ld %ld\n", first[0], first[1]);
}

int main(int count, char **arguments) {
  for (pose = poses; !is(arguments[count - 1]);)
    pose++;
  if (is("mesa") || is("llvmpipe"))
    addAtomically();
  else if (is("floats"))
    printFloat();
  else if (is("rocm"))
    runWide(5L << 30);
  else
    followRows();
}
