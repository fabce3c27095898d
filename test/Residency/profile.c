// The profile names the host's lines that pull data back.
// RUN: accc -O1 -g %s -o %t && %resident ACCC_PROFILE=1 %t 2>&1 | FileCheck %s
// RUN: accc -O1 %s -o %t && %resident ACCC_PROFILE=1 %t 2>&1 | FileCheck %s --check-prefix BARE
// BARE: main:
// BARE-NEXT: pulled back 'x': {{.*}} bytes
// BARE: advice: compile with -g to see which lines pulled data back
#include "churn.h"

int main(void) {
  unsigned *x = calloc(N, sizeof *x), *volatile copy = malloc(N * sizeof *x), sum = 0;
  FILE *file = tmpfile();
  // CHECK: profile.c, main:
  for (int step = 0; step < 4; step++) {
    churn(x);
    // CHECK-NEXT: [[#@LINE+1]], pulled back 'x': 4 times, {{.*}} ms, 131072 bytes
    sum += x[N / 2];
  }
  churn(x);
  // CHECK-NEXT: [[#@LINE+1]], pulled back 'x': 1 time, {{.*}} ms, 1044480 bytes
  fwrite(x, sizeof *x, N, file);
  churn(x);
  // CHECK-NEXT: [[#@LINE+1]], pulled back 'x': {{.*}} 1044480 bytes
  memcpy(copy, x, N * sizeof *x);
  free(x);
  return sum == 1;
}
