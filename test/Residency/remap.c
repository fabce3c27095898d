// Protection can leave a mapping in several areas, which Linux would not remap.
// RUN: accc -O1 %s -o %t && %resident ACC_NOTIFY=1 %t 2>&1 | FileCheck %s --implicit-check-not='residency off'
// CHECK: launch kernel {{.*}} device=0
// CHECK: churns 1, then 31
#define _GNU_SOURCE
#include "churn.h"

#include <sys/mman.h>

// Such advice divides it for good, as protection may.
static void divide(unsigned *x) { madvise(x + 1024, 4096, MADV_NOHUGEPAGE); }

int main(void) {
  unsigned *x = mmap(0, N * 4, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  churn(x), divide(x);
  x = mremap(x, N * 4, N * 64, MREMAP_MAYMOVE);
  int churns = churns_of(x);
  divide(x);
  x = mremap(x, N * 64, 3 * 4096, 0);
  x = mremap(x, 3 * 4096, N * 128, MREMAP_MAYMOVE);
  printf("churns %d, then %u\n", churns, x[1]);
}
