// A write that is never reached adds nothing to the size of a private copy.
// RUN: %simulated %compare --all-regions %s | FileCheck %s
// CHECK: Privatized array 't'
#include <stdio.h>

static void smooth(int n, unsigned far, unsigned limit, int *t, int *y) {
#pragma acc region
  for (int i = 0; i < n; i++) {
    if (far < limit) t[far] = 1;
    for (int j = 0; j < 4; j++) t[j] = i * j;
    for (int j = 0; j < 4; j++) y[i] += t[3 - j] * j;
  }
}

int main(void) {
  static int t[8], y[300];
  for (int big = 0; big < 2; big++) {
    smooth(300, big ? 4000000000u : 6, 8, t, y);
    printf("%d %d %d\n", y[299], t[3], t[6]);
  }
}
