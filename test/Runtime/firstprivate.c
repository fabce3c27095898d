// What is firstprivate starts from the host's value, whatever the device holds.
// RUN: %simulated %compare %s
// RUN: accc -Wall -Werror %s -o %t
// RUN: %simulated env ACCC_OFFLOAD=always ACCC_MEMORY=separate ACC_NOTIFY=1 \
// RUN:   %t 2>&1 >/dev/null | FileCheck %s
// RUN: gcc -w %s -o %t.plain && %t.plain > %t.expected
// RUN: %simulated env ACCC_OFFLOAD=always ACCC_MEMORY=separate ACCC_VERIFY=1 \
// RUN:   %t | diff - %t.expected
#include <stdio.h>
#include <stdlib.h>

enum { N = 100 };
static int out[N], global = 1;

static void print(void) {
  long sum = 0;
  for (int i = 0; i < N; i++)
    sum += out[i] * (i % 7 + 1L);
  printf("%ld\n", sum);
}

// CHECK-NOT: host run
// CHECK: launch kernel {{.*}} function=on_device
static void on_device(int n) {
  int array[N] = {0}, target[N] = {0}, varying[n];
  int *range = target, *pair = target;
  struct {
    int scale, table[N], *original;
  } model = {1, {0}, array};
  for (int i = 0; i < n; i++)
    varying[i] = 0;
#pragma acc data copyin(array, target, varying, model)
  {
    for (int i = 0; i < N; i++)
      array[i] = i, target[i] = 3 * i, varying[i] = 5 * i, model.table[i] = 7;
    model.scale = 2;
#pragma acc parallel loop firstprivate(array, varying, model) \
    firstprivate(range[0:n], pair[4:2])
    for (int i = 0; i < N; i++)
      out[i] = array[i] + range[i] + pair[5] + varying[i] +
               model.scale * model.table[i];
  }
  print();
}

// CHECK-NOT: host run
// CHECK: launch kernel {{.*}} function=queued
static void queued(void) {
  int step[N];
  for (int round = 0; round < 20; round++) {
    for (int i = 0; i < N; i++)
      step[i] = round * i;
#pragma acc parallel loop firstprivate(step) async
    for (int i = 0; i < N; i++)
      out[i] += step[i];
  }
#pragma acc wait
  print();
}

// CHECK: host run {{.*}} function=on_host
static void on_host(void) {
  int local = 1, target[2] = {1, 2};
  const int *view = target;
#pragma acc enter data copyin(local, global, target)
  local = 20, global = 300, target[1] = 4000;
#pragma acc parallel loop firstprivate(view[0:2])
  for (int i = 0; i < N; i++)
    out[i] = local + global + view[1] + (rand() < 0);
#pragma acc exit data delete(local, global, target)
  print();
}

int main(void) {
  on_device(N);
  queued();
  on_host();
}
