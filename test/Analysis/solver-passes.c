// The extents of a sparse matrix are found once, also where only the region can
// tell whether it takes a step.
// RUN: %simulated %compare --all-regions %s | FileCheck %s --implicit-check-not='not known'
// CHECK: found by a pass over the subscripts
#include <stdio.h>

enum { N = 200 };

static int relax(int n, const int *start, const int *column, int *x, int *y, int goal) {
  int step;
#pragma acc region
  for (step = 0; step < 50; step++) {
    int total = 0;
    for (int i = 0; i < n; i++) total += x[i];
    if (total >= goal) break;
    for (int i = 0; i < n; i++) {
      y[i] = 0;
      for (int k = start[i]; k < start[i + 1]; k++) y[i] += x[column[k]];
    }
    for (int i = 0; i < n; i++) x[i] = y[i];
  }
  return step;
}

int main(void) {
  static int start[N + 1], column[2 * N], x[N], y[N];
  for (int i = 0; i < N; i++)
    start[i + 1] = 2 * i + 2, column[2 * i] = i, column[2 * i + 1] = i * 7 % N, x[i] = i % 3;
  printf("%d\n", relax(N, start, column, x, y, 100000));
  printf("%d %d\n", x[5], relax(N, 0, 0, x, y, 1));
}
