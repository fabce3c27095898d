// An atomic outside compute constructs is atomic among the host's threads.
// RUN: accc -O2 -mp %s -o %t && %t | FileCheck %s
#include <stdio.h>

long total, calls;

static long one(void) {
#pragma acc atomic
  calls++;
  return 1;
}

int main(void) {
#pragma omp parallel for num_threads(4)
  for (int i = 0; i < 400000; i++) {
#pragma acc atomic update
    total += one();
  }
  // CHECK: 400000 400000
  printf("%ld %ld\n", total, calls);
}
