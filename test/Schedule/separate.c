// Outer loops that are ordered only between their stores, or by what they overwrite.
// RUN: %compare --all-regions %s | FileCheck %s
#include <stdio.h>

enum { M = 45, N = 70 };
static double a[M][M], b[M][N], c[M][N];

// CHECK-LABEL: deferred:
// CHECK: A store was moved to a nest of its own
static void deferred(int m, int n) {
#pragma acc region
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) {
      double sum = 0;
      for (int k = 0; k < i; k++) {
        c[k][j] += b[i][j] * a[i][k];
        sum += b[k][j] * a[i][k];
      }
      c[i][j] = 2 * c[i][j] + sum;
    }
}

// Here the rest of the nest waits for the store.
// CHECK-LABEL: awaited:
// CHECK-NOT: moved to a nest
static void awaited(int m, int n) {
#pragma acc region
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) {
      for (int k = i + 1; k < m; k++)
        c[k][j] += b[i][j] * a[i][k];
      c[i][j] = 2 * c[i][j];
    }
}

// CHECK-LABEL: copied:
// CHECK: Values that are overwritten are read from a copy
static void copied(int m, int n) {
#pragma acc region
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++)
      for (int k = i + 1; k < m; k++)
        c[i][j] += a[k][i] * c[k][j];
}

// These reads want the new values.
// CHECK-LABEL: solved:
// CHECK-NOT: from a copy
static void solved(int m, int n) {
#pragma acc region
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < i; k++)
        c[i][j] -= (a[k][i] > 1) * c[k][j];
}

// The second store must go first, and both need the same variable.
// CHECK-LABEL: backwards:
// CHECK: A store was moved to a nest of its own
static void backwards(int m, int n) {
#pragma acc region
  for (int i = 1; i < m; i++)
    for (int j = 0; j < n - 1; j++) {
      double scale = a[i][0] + j;
      c[i][j] += scale * b[i - 1][j + 1];
      b[i][j] = 2 * scale;
    }
}

// Each store waits for the other.
// CHECK-LABEL: cycle:
// CHECK-NOT: moved to a nest
static void cycle(int m, int n) {
#pragma acc region
  for (int i = 1; i < m; i++)
    for (int j = 0; j < n; j++) {
      c[i][j] += b[i - 1][j];
      b[i][j] = c[i - 1][j];
    }
}

int main(void) {
  void (*cases[])(int, int) = {deferred, awaited, copied, solved, backwards, cycle};
  for (int run = 0; run < 12; run++) {
    for (int i = 0; i < M; i++)
      for (int j = 0; j < N; j++)
        a[i][j % M] = (i + j) % 3, b[i][j] = i * j % 5, c[i][j] = j % 7;
    cases[run % 6](run < 6 ? M : 1, N - run);
    double sum = 0;
    for (int i = 0; i < M; i++)
      for (int j = 0; j < N; j++)
        sum += (c[i][j] + b[i][j]) * (i + 2 * j + 1);
    printf("%.0f\n", sum);
  }
}
