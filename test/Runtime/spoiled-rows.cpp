// `parallel` writes attached rows in place, so an error branch cannot be undone.
// The program ends, with its own message if the host's run still gives it.
// RUN: accc++ %s -o %t
// RUN: %simulated ACCC_MEMORY=separate ACC_NOTIFY=1 not %t 2>&1 | FileCheck %s
// CHECK: launch kernel
// CHECK: passed 1
// CHECK: error: an error branch is taken, and what kernels have written
// CHECK-NOT: caught
#include <cstdio>
#include <stdexcept>

constexpr int N = 64;

static void raise(int **rows, int limit) {
#pragma acc parallel loop present(rows)
  for (int i = 0; i < N; i++) {
    if (i >= limit)
      throw std::runtime_error("past the limit");
    for (int j = 0; j < N; j++)
      rows[i][j]++;
  }
}

int main() {
  int **rows = new int *[N];
  for (int i = 0; i < N; i++)
    rows[i] = new int[N]();
#pragma acc enter data copyin(rows[0:N][0:N])
  raise(rows, N);
#pragma acc update self(rows[0:N][0:N])
  std::fprintf(stderr, "passed %d\n", rows[3][3]);
  try {
    raise(rows, 5);
  } catch (const std::runtime_error &) {
    std::fprintf(stderr, "caught\n");
  }
}
