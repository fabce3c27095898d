// Outside a split region, a callee's loop is the user's own: no kernel runs, and
// its sums keep their order.
// RUN: accc -O2 %s -o %t && gcc -O2 -w %s -o %t.plain && %t.plain > %t.out
// RUN: env ACCC_OFFLOAD=always %t | diff - %t.out
// RUN: env ACCC_OFFLOAD=always ACC_NOTIFY=1 %t 2>&1 >/dev/null | FileCheck %s
// RUN: env ACC_NOTIFY=1 %t 2>&1 >/dev/null | grep -c function=scale | FileCheck %s --check-prefix=ASKED

// Its locals stay in registers, so that the host compiler still vectorizes it.
// RUN: accc -O2 -Rpass=loop-vectorize -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=VECTOR
#include <stdio.h>

enum { N = 4000 };
static float x[N];
static int counts[N];

struct shape {
  int columns;
};

__attribute__((noinline)) float sum(const float *a, int n) {
  float all = 0;
  for (int i = 0; i < n; i++)
    all += a[i];
  return all;
}

__attribute__((noinline)) int scale(int *a, int n, int by) {
  int all = 0;
  // VECTOR: outside.c:[[@LINE+1]]:{{.*}}vectorized loop
  for (int i = 0; i < n; i++)
    all += a[i] = (a[i] + by) & 15;
  return all;
}

// The source does not follow `s` if there are no rows.
__attribute__((noinline)) void clear(int *a, int rows, const struct shape *s) {
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < s->columns; j++)
      a[i * 40 + j] = 0;
}

static void run(int offload, int times) {
#pragma acc region if (offload)
  for (int step = 0; step < times; step++) {
    fprintf(stderr, "%s", step ? "" : sum(x, N) > 0 ? "summed\n" : "?\n");
    clear(counts, 0, (const struct shape *)-4096L);
  }
}

int main(int count, char **arguments) {
  (void)arguments;
  for (int i = 0; i < N; i++)
    x[i] = 1.0f / (float)(i + count);
  // CHECK-NOT: launch
  // CHECK: host run{{.*}}an if or self clause
  // CHECK-NEXT: summed
  printf("%a\n", sum(x, N));
  run(0, 1);
  // CHECK: launch kernel{{.*}}function=sum
  // CHECK: summed
  run(1, 1);
  // CHECK-NOT: function=sum
  printf("%a\n", sum(x, N));

  // A small loop that the runtime keeps turning down is seldom offered to it.
  // ASKED: {{^[0-9][0-9]$}}
#pragma acc region
  for (int step = 0; step < 1000; step++)
    printf("%d\n", scale(counts, 200, step));
}
