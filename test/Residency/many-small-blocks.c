// After very many small blocks, the heap tracks no more of them. Arrays that
// overlap are still found, and a small table still needs no inspector.
// RUN: accc -O1 %s -o %t && gcc %s -o %t.plain && %t.plain > %t.expected
// RUN: env ACC_NUM_CORES=2 ACC_NOTIFY=1 %t 2> %t.log | diff - %t.expected
// RUN: FileCheck %s < %t.log
// RUN: %resident %t | diff - %t.expected
// CHECK: launch kernel {{.*}} device=threads
// CHECK-COUNT-2: host run {{.*}} overlaps
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { N = 24000, SMALL = 64 };

static void pick(unsigned *y, const unsigned *x, const int *at) {
#pragma acc region
  for (int i = 1; i < N; i++) {
    unsigned value = x[at[i]];
    for (int k = 0; k < 200; k++)
      value = value * 3 + i;
    y[i] = value;
  }
  printf("%u\n", y[N - 1]);
}

static void *volatile kept;

static unsigned *among_small(size_t bytes) {
  unsigned *block = 0;
  for (int i = 0; i < 400; i++)
    kept = i == 200 ? block = calloc(bytes, 1) : malloc(100);
  return block;
}

int main(void) {
  static int at[N];
  for (int i = 0; i < 300000; i++)
    kept = malloc(8), free(kept);
  unsigned *table = among_small(SMALL * 4), *y = among_small(N * 4);
  int *own = memcpy(among_small(sizeof at), at, sizeof at);
  for (int i = 0; i < N; i++)
    own[i] = i % SMALL;
  pick(y, table, own);
  // The end of a large block lies among small ones.
  for (int i = 0; i < N; i++)
    own[i] = i - 1 - N;
  pick(y, y + N, own);
  // So does memory that the program takes for itself.
  unsigned *taken = sbrk(8 * N);
  for (int i = 0; i < N; i++)
    own[i] = i + 999;
  pick(taken + 2000, taken + 1000, own);
}
