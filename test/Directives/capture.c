// `capture` gives a copy that is apart from the host's on every kind of device.
// RUN: accc -O1 -pthread %s -o %t
// DEFINE: %{check} = ACC_NOTIFY=1 %t 2>&1 | FileCheck %s --implicit-check-not warning
// RUN: %simulated SIMULATED_GPU=1 ACCC_OFFLOAD=always %{check} --check-prefixes CHECK,KERNELS
// RUN: env ACC_DEVICE_TYPE=multicore ACCC_OFFLOAD=always %{check} --check-prefixes CHECK,KERNELS
// RUN: env ACC_DEVICE_TYPE=cpu %{check} --check-prefixes CHECK,KERNELS
// RUN: env ACC_DEVICE_TYPE=multicore %{check}
// RUN: env ACC_DEVICE_TYPE=multicore %t shared 2>&1 | FileCheck %s --check-prefix SHARED
// RUN: not accc -fsyntax-only -DWRONG %s 2>&1 | FileCheck %s --check-prefix WRONG
#include <openacc.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 3000 };
static int x[N], y[N], grid[4][4];

static void add(int *to) {
#pragma acc parallel loop present(to[0:N]) async
  for (int i = 0; i < N; i++) to[i] += 1;
#pragma acc wait
}

static void fill(int *to, int value) {
  for (int i = 0; i < N; i++) to[i] = value;
}

static void show(const char *what) {
  fprintf(stderr, "%s %d %d %d\n", what, x[0], x[N - 1], y[N - 1]);
}

static void *own_data(void *total) {
  int *own = malloc(sizeof x);
  for (int round = 0; round < 20; round++) {
    fill(own, round);
#pragma acc data copy(capture: own[0:N])
    {
      fill(own, -1);
      add(own);
    }
    *(int *)total += own[N - 1];
  }
  return 0;
}

static void *add_to_x(void *unused) { return add(x), (void *)0; }

// What cannot stay apart keeps the changes of both sides.
static void share(void) {
  pthread_t other;
#pragma acc data copy(capture: x, y)
  {
    add(x);
    y[N - 1] = 7;
    // SHARED: warning: the captured copy of 'y' becomes one with the host's, since the program asks for its address
    ((int *)acc_deviceptr(y))[N - 1] += 1;
    // SHARED: warning: the captured copy of 'x' {{.*}} since another thread may use it
    pthread_create(&other, 0, add_to_x, 0);
    pthread_join(other, 0);
    add(x);
  }
  // SHARED: shared 3 3 8
  show("shared");
}

int main(int argc, char **argv) {
  if (argc > 1)
    return share(), 0;
  fill(x, 1);
#pragma acc data copy(capture: x) copyout(capture, zero: y)
  {
    fill(x, 50), fill(y, 60);
    // KERNELS: launch kernel
#pragma acc parallel loop
    for (int i = 0; i < N; i++) y[i] += x[i]++;
    // CHECK: inside 50 50 60
    show("inside");
  }
  // CHECK: after 2 2 1
  show("after");

#pragma acc data copyin(capture: x) create(zero, capture: y)
  {
    // CHECK: entered 2 2 1
    show("entered");
    add(x);
#pragma acc update self(x[0:1])
    // CHECK: updated 3 2 1
    show("updated");
    x[N - 1] = 10;
    acc_update_device(&x[N - 1], sizeof *x);
#pragma acc data copy(capture: x) copyout(alwaysout: y)
    add(x), add(y);
    // CHECK: nested 3 10 1
    show("nested");
    // The host runs this one, on the device's values.
#pragma acc serial
    fprintf(stderr, "%s %d\n", getenv("ACC_NOTIFY"), x[N - 1]++);
    // CHECK: {{^}}1 11
#pragma acc parallel loop if(0)
    for (int i = 0; i < N; i++) x[i] += 100;
    // CHECK: self 103 110 1
    show("self");
#pragma acc parallel loop copy(alwaysout: x)
    for (int i = 0; i < N; i++) x[i] *= 2;
    add(x), add(y);
  }
  // CHECK: dropped 8 24 1
  show("dropped");

#pragma acc parallel loop copyin(capture: x) copyout(y)
  for (int i = 0; i < N; i++) y[i] = x[i] *= 2;
  // CHECK: compute 8 24 48
  show("compute");

#pragma acc data copy(capture: grid[1:2][1:2])
  {
    grid[1][3] = 5;
#pragma acc parallel loop
    for (int i = 1; i < 3; i++) grid[i][2] = i;
  }
  // CHECK: block 5 2
  fprintf(stderr, "block %d %d\n", grid[1][3], grid[2][2]);

  pthread_t other;
  int totals[2] = {0, 0};
  pthread_create(&other, 0, own_data, &totals[0]);
  own_data(&totals[1]);
  pthread_join(other, 0);
  // CHECK: threads 210 210
  fprintf(stderr, "threads %d %d\n", totals[0], totals[1]);
#ifdef WRONG
  // WRONG: error: 'capture' is allowed only on 'data' and compute constructs
#pragma acc enter data copyin(capture: x)
#endif
}
