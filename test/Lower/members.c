// What a struct's members mean for the struct as a whole.
// RUN: accc -w -Mneginfo %s -o %t 2>&1 | FileCheck %s --check-prefix=REPORT
// RUN: %simulated ACCC_OFFLOAD=always %t | FileCheck %s
#include <stdio.h>

struct port {
  volatile int status;
} port = {4}, copies[100];

struct bits {
  unsigned low : 4, high : 4;
};

int main(void) {
  // REPORT: Volatile access to 'copies[i]'
#pragma acc region
  for (int i = 0; i < 100; i++)
    copies[i] = port;

  // A later designator changes one member of what an earlier one gave.
  // REPORT-NOT: region ignored
  static int sums[100];
#pragma acc region
  for (int i = 0; i < 100; i++) {
    struct bits given = {1, i};
    struct {
      struct bits inner;
    } outer = {.inner = given, .inner.low = 5};
    sums[i] = outer.inner.low + 10 * outer.inner.high;
  }
  // CHECK: 4 75
  printf("%d %d\n", copies[7].status, sums[7]);
}
