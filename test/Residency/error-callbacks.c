// A callback saves data that has stayed on the device, with another thread's
// help, wherever the error arises. Then it shuts down and exits.
// RUN: accc -O1 -pthread %s -o %t
// DEFINE: %{run} = rm -f %t.saved; %simulated SIMULATED_GPU=1 ACCC_OFFLOAD=always ACC_NOTIFY=3 timeout 60 %t %t.saved
// DEFINE: %{check} = 2>&1 | FileCheck %s --implicit-check-not 'residency off' --implicit-check-not 'error:'
// RUN: %{run} absent %{check} -DERROR="10, status 0"
// RUN: %{run} kernel %{check} -DERROR="3, status 0"
// RUN: %{run} transfer %{check} -DERROR="3, status -5"
// RUN: %{run} touch %{check} -DERROR="3, status -5"
// RUN: %{run} shutdown %{check} -DERROR="5, status -5"
// CHECK: launch kernel
// CHECK: error [[ERROR]]
// CHECK: download data {{.*}}variable=x
// CHECK: saved 1 churn, on a device with memory
// CHECK: exit handler
//
// RUN: %{run} start 2>&1 | FileCheck %s --check-prefix START
// START: error 4, status -5
#define CL_TARGET_OPENCL_VERSION 120
#include "churn.h"
#include <CL/cl_icd.h>
#include <acc_callback.h>
#include <pthread.h>

static unsigned *x, *y;
static const char *file, *mode;
static int is(const char *name) { return strcmp(mode, name) == 0; }

static _Atomic int fails;
// A call of dlsym would switch residency off.
#define DRIVER(object) (*(cl_icd_dispatch **)(object))

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                           size_t at, size_t bytes, void *to, cl_uint n,
                           const cl_event *after, cl_event *done) {
  return fails ? CL_OUT_OF_RESOURCES
               : DRIVER(queue)->clEnqueueReadBuffer(queue, buffer, blocks, at, bytes, to, n, after, done);
}

cl_int clFinish(cl_command_queue queue) {
  cl_int status = DRIVER(queue)->clFinish(queue);
  return fails && (is("kernel") || is("shutdown")) ? CL_OUT_OF_RESOURCES : status;
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint count,
                           const cl_device_id *devices,
                           void (*notify)(const char *, const void *, size_t, void *),
                           void *data, cl_int *status) {
  if (is("start"))
    return *status = CL_OUT_OF_RESOURCES, (cl_context)0;
  return DRIVER(*devices)->clCreateContext(properties, count, devices, notify, data, status);
}

static void *help(void *unused) {
  // The thread that has met the error had the device's lock.
  if (is("absent") || is("kernel"))
    acc_get_property(0, acc_device_current, acc_property_free_memory);
  FILE *out = fopen(file, "w");
  fwrite(x, sizeof *x, N / 2, out);
  fclose(out);
  return 0;
}

static void save(acc_callback_info *at, acc_event_info *event, acc_api_info *api) {
  fails = 0;
  fprintf(stderr, "error %d, status %d\n", event->error_event.error_code,
          (int)event->error_event.runtime_info);
  pthread_t helper;
  pthread_create(&helper, 0, help, 0);
  pthread_join(helper, 0);
  unsigned *saved = calloc(N, sizeof *x);
  fread(saved, sizeof *x, N / 2, fopen(file, "r"));
  for (int i = N / 2; i < N; i++)
    saved[i] = x[i];
  acc_get_property(0, acc_device_current, acc_property_free_memory);
  fprintf(stderr, "saved %d churn, on a device with%s memory\n", churns_of(saved),
          acc_get_property(0, acc_device_current, acc_property_memory) ? "" : "out");
  acc_shutdown(acc_device_current);
  exit(0);
}

static void last(void) { fputs("exit handler\n", stderr); }

int main(int argc, char **argv) {
  file = argv[1], mode = argv[2];
  x = calloc(N, sizeof *x), y = calloc(4 * N, sizeof *y);
  atexit(last);
  acc_callback_register(acc_ev_error, save, acc_reg);
  churn(x);
  if (is("absent")) {
#pragma acc parallel loop present(y[0:N])
    for (int i = 0; i < N; i++) y[i] = x[i];
  } else if (is("kernel")) {
    churn(y);
    fails = 1;
    churn(y);
  } else if (is("transfer")) {
    // A thread of the runtime's meets this one, while the first waits for it.
    acc_copyin(y, 4 * N * sizeof *y);
    fails = 1;
    acc_update_self_async(y, 4 * N * sizeof *y, 1);
    acc_shutdown(acc_device_current);
  } else if (is("touch")) {
    fails = 1;
    return x[N / 2] + 1;
  } else {
    acc_copyin_async(y, 64, 1);
    fails = 1;
    acc_shutdown(acc_device_current);
  }
  return 1;
}
