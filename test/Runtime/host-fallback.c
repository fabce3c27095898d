// Host fallbacks of kernels that use device addresses, and beside a thread
// that works on its own data. A GPU's addresses are no memory of the process, so
// the runtime is also told of buffers at reserved and at unmapped addresses.
// RUN: accc -O1 %s -o %t -pthread -lm -lOpenCL
// DEFINE: %{run} = %simulated env ACCC_MEMORY=separate ACC_NOTIFY=1 %t
// RUN: %{run} real 2>&1 | FileCheck %s
// RUN: %{run} reserved 2>&1 | FileCheck %s
// RUN: %{run} unmapped 2>&1 | FileCheck %s

// CHECK: host run {{.*}}function=withObstacle
// CHECK: host run {{.*}}function=withOverlap {{.*}}overlaps
// CHECK: host run {{.*}}function=withRounding {{.*}}rounding mode
// CHECK: launch kernel {{.*}}function=addOne
// CHECK: cause=another thread's region is running on the host
// CHECK: all is right
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <assert.h>
#include <dlfcn.h>
#include <fenv.h>
#include <math.h>
#include <openacc.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

enum { N = 1000, Room = 1 << 24 };
static const char *mode;
static int asksForAddress;

cl_kernel clCreateKernel(cl_program program, const char *name, cl_int *status) {
  asksForAddress = strcmp(name, "accc_address") == 0;
  return REAL(clCreateKernel)(program, name, status);
}

// All data here is small, and of one size, so it shares one buffer.
cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                           size_t at, size_t bytes, void *to, cl_uint n,
                           const cl_event *after, cl_event *done) {
  static char *elsewhere;
  cl_int status =
      REAL(clEnqueueReadBuffer)(queue, buffer, blocks, at, bytes, to, n, after, done);
  if (!asksForAddress || bytes != sizeof elsewhere || strcmp(mode, "real") == 0)
    return status;
  if (!elsewhere) {
    elsewhere = mmap((void *)(1L << 37), Room, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (strcmp(mode, "unmapped") == 0)
      munmap(elsewhere, Room);
  }
  memcpy(to, &elsewhere, bytes);
  return status;
}

static int triangle(int n) {
  __asm__("");
  return n * (n + 1) / 2;
}

static void withObstacle(int *values) {
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    values[i] += triangle(i % 5);
}

static void withOverlap(int *from, int *to) {
#pragma acc kernels deviceptr(from, to)
  for (int i = 0; i < N - 1; i++)
    to[i] = from[i] + 2;
}

static void withRounding(int *values) {
  fesetround(FE_UPWARD);
#pragma acc parallel loop deviceptr(values)
  for (int i = 0; i < N; i++)
    values[i] = lrint(values[i] + 0.25);
  fesetround(FE_TONEAREST);
}

static void addOne(int *values) {
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    values[i]++;
}

static void useAddresses(void) {
  static int seen[N] = {5}, mapped[N];
  int *own = acc_malloc(sizeof seen), *shown = mapped, status = -1;
  acc_memcpy_to_device(own, seen, sizeof seen);
  withObstacle(own);
  withOverlap(own, own + 1);
  withRounding(own);
  addOne(own);
  acc_memcpy_from_device(seen, own, sizeof seen);
  assert(seen[10] == 27);

#pragma acc data copy(mapped)
  {
    addOne(mapped);
#pragma acc host_data use_device(shown)
    withObstacle(shown);
    assert(mapped[4] == 0);
  }
  assert(mapped[4] == 11);

  if (fork() == 0) {
    addOne(own);
    acc_memcpy_from_device(seen, own, sizeof seen);
    _exit(seen[10] != 28);
  }
  wait(&status);
  assert(status == 0);
  acc_free(own);
}

static pthread_barrier_t turn;
static void meet(void) { pthread_barrier_wait(&turn); }

// It fills its array while the first thread is in the middle of a region.
static void *workBeside(void *unused) {
  static int own[N];
#pragma acc data copyin(own)
  {
    addOne(own);
#pragma acc update host(own[0:10])
    own[0] = 40;
    meet(), meet();
    assert(own[0] == 40);
    own[1] = 41;
    meet();
#pragma acc update device(own[0:10])
    addOne(own);
#pragma acc update host(own)
    assert(own[0] == 41 && own[1] == 42 && own[2] == 2 && own[N - 1] == 2);
  }
  return unused;
}

// Its store lands on bytes that only the device has yet.
static void *overwriteBeside(void *unused) {
  static int own[N];
#pragma acc data copyin(own)
  {
    addOne(own);
    own[0] = 40;
    meet(), meet();
    own[1] = 256;
    meet();
#pragma acc update device(own[0:2])
    addOne(own);
#pragma acc update host(own)
    assert(own[0] == 41 && own[1] == 257 && own[2] == 2);
  }
  return unused;
}

// All its directives come while the first thread's region waits for it.
static void *moveDataBeside(void *unused) {
  static int own[N], scratch[N] = {3};
  int *fresh = calloc(N, sizeof *fresh), *staying = calloc(N, sizeof *staying);
#pragma acc enter data copyin(own, scratch)
  addOne(own), addOne(scratch);
  own[0] = 40;
  meet(), meet();
#pragma acc update device(own[0:1])
  addOne(own);
#pragma acc update host(own[0:2]) async
#pragma acc wait
  assert(own[0] == 41 && own[1] == 2);
#pragma acc exit data delete(scratch)
  assert(scratch[0] == 3);
#pragma acc data copy(fresh[0:N])
  addOne(fresh);
  assert(fresh[N - 1] == 1);
  free(fresh);
#pragma acc enter data create(staying[0:N])
  addOne(staying);
  meet(), meet();
  assert(own[0] == 41 && own[1] == 2);
  addOne(own), addOne(staying);
#pragma acc exit data copyout(own, staying[0:N])
  assert(own[0] == 42 && own[N - 1] == 3 && staying[5] == 2);
  return unused;
}

static void runBeside(void *(*work)(void *), int meetings) {
  pthread_t other;
  pthread_create(&other, 0, work, 0);
  meet();
#pragma acc parallel loop
  for (int i = 0; i < 2; i++)
    meet();
  while (meetings-- > 3)
    meet();
  pthread_join(other, 0);
}

static void *addOneInThread(void *argument) {
  int *values = argument;
#pragma acc data present(values[0:N])
  addOne(values);
  return 0;
}

static void delegate(int *values) {
  pthread_t worker;
  pthread_create(&worker, 0, addOneInThread, values);
  pthread_join(worker, 0);
}

static void waitForOtherThreads(void) {
  static int values[N];
#pragma acc data copy(values)
  {
    addOne(values);
#pragma acc serial
    for (int i = 0; i < 2; i++)
      delegate(values);
    addOne(values);
  }
  assert(values[7] == 4);
}

int main(int count, char **arguments) {
  mode = arguments[count - 1];
  useAddresses();

  pthread_barrier_init(&turn, 0, 2);
  runBeside(workBeside, 3);
  runBeside(overwriteBeside, 3);
  waitForOtherThreads();
  runBeside(moveDataBeside, 4);
  puts("all is right");
}
