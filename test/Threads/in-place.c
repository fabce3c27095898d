// A kernel with several stores has a version for arrays that are apart, which
// must not run on one array under two names.
// RUN: accc -O2 %s -o %t
// RUN: env ACC_NOTIFY=1 ACC_NUM_CORES=3 %t 2>&1 | FileCheck %s
#include <stdio.h>

#define N 100000
static int a[2 * N], b[2 * N], order[N];

// In place, the second statement reads what the first has stored.
__attribute__((noinline)) static void step(int *to, const int *from, int n) {
#pragma acc region
  for (int i = 0; i < n; i++) {
    to[2 * i] = from[2 * i + 1] + 1;
    to[2 * i + 1] = from[2 * i] * 2;
  }
}

// No test at the launch sees these subscripts.
__attribute__((noinline)) static void scatter(int *to, const int *from, int n) {
#pragma acc parallel loop copy(to[0:2 * n]) copyin(from[0:2 * n], order)
  for (int i = 0; i < n; i++) {
    to[2 * order[i]] = from[2 * order[i] + 1] + 1;
    to[2 * order[i] + 1] = from[2 * order[i]] * 2;
  }
}

// Nor does any see these rows.
__attribute__((noinline)) static void through(int **rows, int *to, int *seen, int n) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++) {
    to[i] = 1;
    *rows[i] += 2;
    seen[i] = to[i];
  }
}

int main(void) {
  for (int i = 0; i < N; i++)
    a[2 * i] = 3, a[2 * i + 1] = 10, order[i] = N - 1 - i;
  // CHECK: launch kernel {{.*}} device=threads
  // CHECK-NEXT: 11 6
  step(b, a, N);
  fprintf(stderr, "%d %d\n", b[N], b[N + 1]);
  // CHECK: launch kernel {{.*}} device=threads
  // CHECK-NEXT: 11 22
  step(a, a, N);
  fprintf(stderr, "%d %d\n", a[N], a[N + 1]);
  // CHECK: launch kernel {{.*}} device=threads
  // CHECK-NEXT: 23 46
  scatter(a, a, N);
  fprintf(stderr, "%d %d\n", a[N], a[N + 1]);

  static int *rows[N];
  for (int i = 0; i < N; i++)
    rows[i] = a + i;
  // CHECK: launch kernel {{.*}} device=threads
  // CHECK-NEXT: 3 3
  through(rows, a, b, N);
  fprintf(stderr, "%d %d\n", a[77], b[77]);
}
