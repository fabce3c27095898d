// An allocation stands for rows only if it holds them all.
// RUN: %compare --anywhere %s
// RUN: accc -O1 %s -o %t && ACC_NOTIFY=1 ACC_NUM_CORES=2 %t 2>&1 | FileCheck %s
// CHECK: launch kernel {{.*}} device=threads
// CHECK-COUNT-2: host run {{.*}} overlaps
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { N = 1 << 18 };

static void add(unsigned *y, unsigned **rows, int count, int first) {
#pragma acc region
  for (int i = 1; i < N; i++) {
    unsigned sum = i;
    for (int r = 0; r < count; r++)
      sum += rows[r][first + i - 1];
    y[i] = sum;
  }
  printf("%u\n", y[N - 1]);
}

static unsigned *map(void) { return mmap(0, N * 4, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0); }

int main(void) {
  // One mapping ends where the other starts.
  unsigned *high = map(), *low = map();
  add(high, (unsigned *[]){low, low}, 2, 0);
  add(high, (unsigned *[]){low, high}, 2, 0);
  // A pointer that is offset from its row lies in the neighbour.
  add(high, (unsigned *[]){high - 100}, 1, 100);
}
