// Subscripts that depend on data: arrays in different objects need no pass over
// them, and those that share one are still told apart, or found to overlap.
// RUN: %compare %s
// RUN: accc -O2 %s -o %t && gcc %s -o %t.plain && %t.plain > %t.expected
// RUN: export ACC_NOTIFY=1 ACC_DEVICE_TYPE=multicore ACCC_OFFLOAD=always
// RUN: %t 2> %t.notices | diff - %t.expected && FileCheck %s < %t.notices
// RUN: accc -O2 -static-libaccc %s -o %t.untracked && %t.untracked 2> /dev/null | diff - %t.expected
#include <stdio.h>
#include <stdlib.h>

enum { N = 5000 };

static void gather(const char *name, int *to, const int *from, const int *at) {
  fprintf(stderr, "%s\n", name);
#pragma acc region
  for (int i = 0; i < N; i++)
    to[i] = from[at[i]] + 1;
  unsigned digest = 0;
  for (int i = 0; i < N; i++)
    digest = digest * 31 + to[i];
  printf("%s %u\n", name, digest);
}

// No pass could find where the chains lead.
static void chase(const char *name, int *ends, const int *next) {
  fprintf(stderr, "%s\n", name);
#pragma acc region
  for (int i = 0; i < N; i++) {
    int at = i;
    while (next[at] > 0)
      at = next[at] / 2;
    ends[i] = at;
  }
  printf("%s %d %d\n", name, ends[N / 2], ends[N - 1]);
}

static void count(const char *name, int *bins, const int *key, const int *n) {
  fprintf(stderr, "%s\n", name);
#pragma acc region
  for (int i = 0; i < *n; i++)
    bins[key[i]]--;
  printf("%s %d %d\n", name, bins[0], *n);
}

static int *filled(int *a, int n, int step, int most) {
  for (int i = 0; i < n; i++)
    a[i] = i * step % most;
  return a;
}
#define HEAP(n, step, most) filled(malloc((n) * sizeof(int)), n, step, most)

static int statics[2][N];

int main(void) {
  int *at = HEAP(N, 7, N), *x = HEAP(N, 3, N), *arena = HEAP(2 * N, 5, N), local[N];
  // CHECK-LABEL: blocks
  // CHECK-NEXT: threads run
  gather("blocks", HEAP(N, 1, N), x, at);
  // CHECK-LABEL: carved
  // CHECK-NEXT: threads run
  gather("carved", arena + N, arena, at);
  // CHECK-LABEL: in place
  // CHECK-NEXT: host run {{.*}} overlaps
  gather("in place", x, x, at);
  // CHECK-LABEL: halfway
  // CHECK-NEXT: host run {{.*}} overlaps
  gather("halfway", arena + N / 2, arena, at);
  // CHECK-LABEL: from one
  // CHECK-NEXT: host run {{.*}} overlaps
  int *shifted = HEAP(N, 7, N);
  for (int i = 0; i < N; i++)
    shifted[i] += 8;
  gather("from one", x, x - 8, shifted);
  // CHECK-LABEL: statics
  // CHECK-NEXT: threads run
  gather("statics", statics[1], filled(statics[0], N, 3, N), at);
  // CHECK-LABEL: one static
  // CHECK-NEXT: host run {{.*}} overlaps
  gather("one static", statics[0], statics[0], at);
  // CHECK-LABEL: stack
  // CHECK-NEXT: host run {{.*}} overlaps
  gather("stack", filled(local, N, 3, N), local, at);

  // CHECK-LABEL: chains
  // CHECK-NEXT: threads run
  chase("chains", x, filled(local, N, 1, N));
  chase("chains in place", filled(x, N, 1, N), x);

  int n = N, *key = HEAP(N, 1, 2), *bins = HEAP(2, 0, 1);
  // CHECK-LABEL: bins
  // CHECK-NEXT: threads run
  count("bins", bins, key, &n);
  // CHECK-LABEL: bound in a bin
  // CHECK-NEXT: host run {{.*}} overlaps
  bins[1] = N;
  count("bound in a bin", bins, key, &bins[1]);
  // CHECK-LABEL: bound as the bin
  // CHECK-NEXT: host run {{.*}} overlaps
  count("bound as the bin", &n, HEAP(N, 0, 1), &n);
}
