// Each call of OpenCL fails in its turn, under launchers that the compiler has
// written. The host still has each region's input, so the answers stand.
// RUN: accc -O1 --acc-require-offload %s -o %t
// DEFINE: %{run} = %simulated env ACCC_OFFLOAD=always ACCC_MEMORY=separate
// RUN: %{run} ACCC_SCHEDULE=gpu %t 2>%t.log | FileCheck %s
// RUN: %{run} ACCC_SCHEDULE=cpu %t 2>>%t.log | FileCheck %s
// RUN: not grep -v "warning: .*CL_OUT_OF_RESOURCES.*the host runs the region" %t.log
// CHECK-COUNT-4: right after {{([4-9]|[1-9][0-9]+)}} faults
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <openacc.h>
#include <stdio.h>

static int calls_left = -1;

#define CALL(name, ...)                                                        \
  (calls_left-- == 0 ? CL_OUT_OF_RESOURCES                                     \
                     : ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))(__VA_ARGS__))

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                            size_t at, size_t bytes, const void *from, cl_uint n,
                            const cl_event *after, cl_event *done) {
  return CALL(clEnqueueWriteBuffer, queue, buffer, blocks, at, bytes, from, n, after, done);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                           size_t at, size_t bytes, void *to, cl_uint n,
                           const cl_event *after, cl_event *done) {
  return CALL(clEnqueueReadBuffer, queue, buffer, blocks, at, bytes, to, n, after, done);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint rank,
                              const size_t *at, const size_t *all, const size_t *group,
                              cl_uint n, const cl_event *after, cl_event *done) {
  return CALL(clEnqueueNDRangeKernel, queue, kernel, rank, at, all, group, n, after, done);
}

enum { N = 700 };
static int x[N], y[N];

// After a fault, the launcher reads this sum as 0, which never ends the loop.
static int converge(int n) {
  int sum = 0;
#pragma acc region
  while (sum < 20000) {
    sum = 0;
    for (int i = 0; i < n; i++)
      sum += y[i] += x[i] % 17;
  }
  return sum;
}

static int filter(int n) {
  int kept = 3;
#pragma acc region
  for (int i = 0; i < n - 3; i++)
    if (x[i] % 3)
      y[kept++] = x[i];
  return kept;
}

static int scatter(int n) {
#pragma acc region
  for (int i = 0; i < n; i++)
    y[x[i]] = i;
  return 0;
}

static int steer(int n) {
  int best = -1, where = 0;
#pragma acc region
  {
    for (int i = 0; i < n; i++)
      if (x[i] > best)
        best = x[i], where = i;
    for (int i = 0; i < n / best + where; i++)
      y[i] += best;
  }
  return where;
}

static unsigned run(int (*region)(int), int failing_call) {
  for (int i = 0; i < N; i++)
    x[i] = i * 37 % 601, y[i] = i % 5;
  calls_left = failing_call;
  unsigned hash = region(N);
  for (int i = 0; i < N; i++)
    hash = hash * 31 + y[i];
  return hash;
}

int main(void) {
  int (*regions[])(int) = {converge, filter, scatter, steer};
  for (int r = 0; r < 4; r++) {
    acc_set_device_type(acc_device_host);
    unsigned expected = run(regions[r], -1);
    acc_set_device_type(acc_device_default);
    int call = 0;
    while (run(regions[r], call) == expected && calls_left < 0)
      call++;
    printf("%s after %d faults\n",
           calls_left >= 0 && run(regions[r], -1) == expected ? "right" : "wrong", call);
  }
}
