// RUN: %compare --all-regions %s | FileCheck %s
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int n = 999 + argc, *x = calloc(n, sizeof *x), *y = calloc(n, sizeof *y);
  // CHECK: [[@LINE+2]]:{{.*}}warning: 'x[0:n]' includes its last index, but the region touches x[0:n-1]
  // CHECK-NOT: warning
#pragma acc region copy(x[0:n], y[0:n-1])
  for (int i = 0; i < n; i++) x[i] += i, y[i] += 2 * i;
  printf("%d %d\n", x[n - 1], y[n - 1]);
}
