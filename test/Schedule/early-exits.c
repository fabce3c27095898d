// Loops that may be left early, around loops that run in parallel.
// RUN: %compare --all-regions %s | FileCheck %s
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static unsigned *numbers(int n) {
  unsigned *a = malloc(n * sizeof *a);
  for (int i = 0; i < n; i++) a[i] = (i * 2654435761u >> 9) % 1000 + 1;
  return a;
}

static void show(const unsigned *a, int n) {
  unsigned sum = 0;
  for (int i = 0; i < n; i++) sum = sum * 31 + a[i];
  printf("%u\n", sum);
}

// CHECK-LABEL: eliminate:
// CHECK: Generating copy(a[0:n*n])
// CHECK: Tested at launch: n <= 2147483646
// CHECK: Loop with an early exit prevents parallelization
// CHECK: No change is needed
// CHECK-NOT: Loop carried
static int eliminate(unsigned *a, int n) {
  long k;
#pragma acc region
  for (k = 0; k < n; k++) {
    if (a[k * n + k] == 0) break;
    for (long i = k + 1; i < n; i++)
      for (long j = k + 1; j < n; j++) a[i * n + j] -= a[i * n + k] * a[k * n + j];
    }
  return k;
}

// The index that was found must leave with the jump.
// CHECK-LABEL: mark:
static int mark(unsigned *a, unsigned *hits, int n) {
  int best;
#pragma acc region copy(hits[0 : n - 1])
  {
    best = 0;
    for (int k = 0; k < n; k++) {
      for (int j = 0; j < n; j++) a[k * n + j] += j;
      if (a[k * n] > 900) best = k;
      if (a[k * n + 1] % 29 == 3) break;
    }
    hits[best]++;
  }
  return best;
}

// CHECK-LABEL: solve:
// CHECK-NOT: Its extent is not known
static int solve(unsigned *x, unsigned *y, const unsigned *from, unsigned *history, int n, int most) {
  int step;
#pragma acc region
  for (step = most; step > 0; step--) {
    unsigned sum = 0;
    for (int i = 0; i < n; i++) sum += y[i] = x[from[i]] + 1;
    for (int i = 0; i < n; i++) x[i] = y[i];
    history[step - 1] = sum;
    if (sum % 7 == 0) break;
  }
  return step;
}

// CHECK-LABEL: extend:
// CHECK-NOT: Its extent is not known
static int extend(unsigned *basis, const unsigned *from, int n, int most) {
  int step = 0;
  unsigned sum = 1;
#pragma acc region
  while (sum % 5 && step < most) {
    sum = 0;
    for (int i = 0; i < n; i++) {
      basis[(step + 1) * n + i] = i + basis[step * n + from[i]];
      sum += from[i] + step;
    }
    step++;
  }
  return step;
}

int main(void) {
  int n = 90;
  for (int last = 0; last < 200; last += 50) {
    unsigned *a = numbers(n * n);
    if (last < n) memset(a + last * n, 0, n * sizeof *a);
    printf("%d\n", eliminate(a, n)), show(a, n * n);
  }
  unsigned *a = numbers(n * n), *hits = numbers(n);
  printf("%d\n", mark(a, hits, n)), show(a, n * n), show(hits, n);
  unsigned *x = numbers(1001), *history = numbers(40);
  printf("%d\n", solve(x, numbers(1001), numbers(1001), history, 1001, 40));
  show(x, 1001), show(history, 40);
  unsigned *basis = numbers(9 * 1001);
  printf("%d\n", extend(basis, numbers(1001), 1001, 8)), show(basis, 9 * 1001);
}
