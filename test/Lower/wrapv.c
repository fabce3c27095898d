// Under -fwrapv signed arithmetic wraps, and everyday loops stay parallel.
// RUN: %simulated %compare --all-regions -fwrapv %s | FileCheck %s
// RUN: accc -fno-strict-overflow -c %s -o %t.o --acc-dump=normalize 2>&1 | FileCheck %s --check-prefix=IR
// CHECK-NOT: {{prevents|not countable}}
// CHECK: wraps:
// IR: b[i64(i * m + j)] = i32(u32(
#include "Inputs/check.h"
#include <limits.h>
#include <stdlib.h>

static void everyday(int n, int m, long count, const int *a, int *b, const int *starts) {
#pragma acc region
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j <= m - 2; j++) {
      int at = i * m + j;
      b[at] = a[at - m] + a[(i + 1) * m + j] - a[at + 1];
    }
#pragma acc region
  for (int i = 0; i + 4 <= n * m; i += 4)
    out[i + 3] = b[i] + a[(i + 1) % n] + a[i >> 1 << 1];
#pragma acc region
  for (long i = count - 1; i >= 0; i--)
    out[2 * i + 1] += a[count - i];
#pragma acc region
  for (int i = 0; i < n * m; i++)
    out[i] += a[a[i] % n * m] + a[starts[i / m] / m * m];
  int sum = 0, kept = 0;
#pragma acc region
  for (int row = 0; row < n; row++)
    for (int k = starts[row]; k < starts[row + 1]; k++)
      sum += a[k] * INT_MAX;
#pragma acc region
  for (int i = 0; i < n * m; i++)
    if (a[i] % 3)
      b[kept++] = a[i];
  printf("%d %d %d\n", sum, kept, b[kept - 1]);
  show("everyday");
}

static void wraps(const int *near, const long *far, long top) {
#pragma acc region
  for (int i = 0; i < N; i++) {
    int x = near[i], up = x, low = ~x;
    long y = far[i];
    up++, low--;
    out[i] = (x + 100 < x) + 2 * (up < x) + 4 * (low > ~x) + 8 * (x * 2 / 2 != x) +
             16 * (-~x < 0) + 32 * (abs(~x) < 0) + 64 * (y + 1000 < y) + 128 * (y * 4 / 4 == y) +
             256 * ((long)(x + 7) + i);
  }
  show("tests");
#pragma acc region
  for (int i = 0; i < N; i++)
    if (far[i] + 100 < far[i])
      out[i] = 1 + (top + i < top);
  show("guard");
#pragma acc region
  for (int i = 0; i < N; i++)
    if ((far[i] + 100) / 2 < far[i] / 2)
      out[i] = 1;
  show("within");
#pragma acc region
  for (int i = 0; i < N; i++) {
    int steps = 0;
    for (int k = near[i]; k > 0; k += 1 << 28)
      steps++;
    for (int k = near[i]; k != INT_MIN + 2; k++)
      steps++;
    for (long k = far[i]; k != LONG_MIN + 2; k++)
      steps++;
    for (int k = near[i] - 300; k + 200 > 0; k += 7)
      steps++;
    out[i] = steps;
  }
  show("counters");
}

int main(void) {
  static int a[N], b[N], starts[17], near[N];
  static long far[N];
  for (int i = 0; i < N; i++)
    a[i] = i * i % 101, starts[i / 16 + 1] = i, near[i] = INT_MAX - i, far[i] = LONG_MAX - i;
  everyday(16, 16, 100, a, b, starts);
  wraps(near, far, LONG_MAX - 50);
}
