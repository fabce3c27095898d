// Each error reaches the program's callbacks with OpenACC's code. The program
// forks for each, since none returns.
// RUN: accc -O1 %s -o %t
// RUN: %simulated SIMULATED_GPU=1 ACCC_OFFLOAD=always ACCC_DEVICE_MEMORY=1M %t 2>&1 | FileCheck %s --implicit-check-not wrong --implicit-check-not warning
// CHECK: 27 of 27 errors
//
// The callbacks run in order, and then the runtime's own message follows.
// RUN: not %simulated SIMULATED_GPU=1 %t returns 2>&1 | FileCheck %s --check-prefix RETURNS --implicit-check-not removed
// RETURNS: first: error-codes.c main update implicit=1 version=1 device=1 'x' (400 bytes at {{.*}}) is not present on the device
// RETURNS-NEXT: second
// RETURNS-NEXT: accc: {{.*}}error-codes.c:{{[0-9]+}}: error: 'x' {{.*}} is not present
//
// A tool hears of an error that comes before any other work.
// RUN: gcc -shared -fPIC -DTOOL -I%build/include %s -o %t.so
// RUN: not env ACC_PROFLIB=%t.so %t early too 2>&1 | FileCheck %s --check-prefix TOOL
// TOOL: the tool hears 15
#include <acc_callback.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef TOOL
static void hear(acc_callback_info *at, acc_event_info *event, acc_api_info *api) {
  printf("the tool hears %d\n", event->error_event.error_code);
}

void acc_register_library(acc_prof_reg add, acc_prof_reg drop, acc_prof_lookup_func find) {
  ((acc_prof_reg)find("acc_callback_register"))(acc_ev_error, hear, acc_reg);
}
#else
static int x[100], y[100], large[1 << 20], queues[1];

static void absent(void) {
#pragma acc parallel loop present(x)
  for (int i = 0; i < 100; i++) x[i] = i;
}

static void in_part(void) {
#pragma acc data copyin(x[0:50])
#pragma acc data copy(x[40:20])
  ;
}

static void no_address(void) {
#pragma acc host_data use_device(x)
  y[0] = x != y;
}

static void unmap_in_use(void) {
  acc_map_data(x, acc_malloc(sizeof x), sizeof x);
#pragma acc data present(x)
  acc_unmap_data(x);
}

#define ERRORS(E)                                                              \
  E(not_present, absent())                                                     \
  E(not_present, no_address())                                                 \
  E(not_present, acc_update_self(x, 4))                                        \
  E(not_present, acc_memcpy_d2d(x, y, 4, 0, 0))                                \
  E(partly_present, in_part())                                                 \
  E(present, acc_map_data(x, acc_create(x, 8), 8))                             \
  E(present, unmap_in_use())                                                   \
  E(out_of_memory, acc_create(large, sizeof large))                            \
  E(invalid_async, _Pragma("acc wait(-7)"))                                    \
  E(invalid_async, _Pragma("acc enter data create(x) async(-7)"))              \
  E(invalid_async, _Pragma("acc set default_async(-7)"))                       \
  E(invalid_async, acc_async_test(-7))                                         \
  E(invalid_argument, acc_wait_any(-1, queues))                                \
  E(invalid_argument, acc_map_data(x, acc_malloc(8), 0))                       \
  E(invalid_null_pointer, acc_copyin(0, 4))                                    \
  E(invalid_null_pointer, acc_attach(0))                                       \
  E(invalid_null_pointer, acc_unmap_data(0))                                   \
  E(invalid_null_pointer, acc_memcpy_to_device(0, x, 4))                       \
  E(invalid_null_pointer, acc_memcpy_d2d(0, x, 4, 0, 0))                       \
  E(device_unavailable, acc_set_device_num(99, acc_device_gpu))                \
  E(device_unavailable, acc_init_device(99, acc_device_default))               \
  E(device_unavailable, _Pragma("acc wait(devnum: 99 : 1)"))                   \
  E(device_unavailable, (setenv("ACC_DEVICE_NUM", "99", 1), absent()))         \
  E(device_type_unavailable, acc_set_device_type(acc_device_radeon))           \
  E(device_type_unavailable, acc_shutdown(acc_device_radeon))                  \
  E(device_type_unavailable, _Pragma("acc init device_type(abacus)"))          \
  E(device_type_unavailable, (setenv("ACC_DEVICE_TYPE", "radeon", 1), absent()))

static void leave(acc_callback_info *at, acc_event_info *event, acc_api_info *api) {
  exit(100 + event->error_event.error_code);
}

static void first(acc_callback_info *at, acc_event_info *event, acc_api_info *api) {
  acc_error_event_info *error = &event->error_event;
  fprintf(stderr, "first: %s %s %s implicit=%d version=%d device=%d %s\n",
          strrchr(at->src_file, '/') + 1, at->func_name,
          error->parent_construct == acc_construct_update ? "update" : "?", error->implicit,
          at->version == _OPENACC, at->device_type != acc_device_host, error->error_message);
}
static void second(acc_callback_info *at, acc_event_info *event, acc_api_info *api) {
  fputs("second\n", stderr);
}
static void removed(acc_callback_info *at, acc_event_info *event, acc_api_info *api) {
  fputs("removed\n", stderr);
}

int main(int argc, char **argv) {
  if (argc > 2)
    acc_memcpy_device(0, 0, 1);
  if (argc > 1) {
    acc_callback_register(acc_ev_error, first, acc_reg);
    acc_callback_register(acc_ev_error, removed, acc_reg);
    acc_prof_register(acc_ev_error, second, acc_reg);
    acc_callback_unregister(acc_ev_error, removed, acc_reg);
#pragma acc update self(x)
  }
  acc_callback_register(acc_ev_error, leave, acc_reg);
  int all = 0, right = 0, status;
#define TRY(code, ...)                                                         \
  if (++all, fork() == 0) {                                                    \
    __VA_ARGS__;                                                               \
    exit(0);                                                                   \
  }                                                                            \
  wait(&status);                                                               \
  if (WIFEXITED(status) && WEXITSTATUS(status) == 100 + acc_error_##code)      \
    right++;                                                                   \
  else                                                                         \
    fprintf(stderr, "wrong: number %d, %s, gives %#x\n", all, #code, status);
  ERRORS(TRY)
  printf("%d of %d errors\n", right, all);
}
#endif
