// A split region that calls exit is never left, but exit handlers are no part
// of it.
// RUN: %compare %s
// RUN: accc -O1 %s -o %t
// RUN: env ACCC_OFFLOAD=always ACC_NOTIFY=1 %t 2>&1 | FileCheck %s
#include <stdio.h>
#include <stdlib.h>

static int flow[5000];

static void count(void) {
  int wet = 0;
  for (int i = 0; i < 5000; i++)
    wet += flow[i] != 0;
  fprintf(stderr, "counted\n");
  printf("%d\n", wet);
}

// CHECK: launch kernel{{.*}}function=count
// CHECK: counted
// CHECK-NOT: function=count{{.*}}grid
// CHECK: host run{{.*}}function=count{{.*}}the program is exiting
int main(void) {
  atexit(count);
#pragma acc region
  for (int step = 0;; step++) {
    for (int i = 0; i < 5000; i++)
      flow[i] += i % 3;
    if (step == 1)
      exit(0);
    count();
  }
}
