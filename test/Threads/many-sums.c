// A loop with very many sums runs on the threads, but not in lanes.
// RUN: rm -rf %t.d && accc -O2 %s -o %t --acc-emit=%t.d
// RUN: not grep ACCC_VECTOR_SUM %t.d/many-sums.accc.h
// RUN: env ACC_DEVICE_TYPE=multicore ACC_NUM_CORES=2 ACC_NOTIFY=1 %t 2>&1 | FileCheck %s
// RUN: accc -O2 -DFEWER -c %s -o %t.o --acc-emit=%t.d && grep ACCC_VECTOR_SUM %t.d/many-sums.accc.h
// CHECK: threads=2
// CHECK: total 248500000
#include <stdio.h>

#define TEN(F, t) F(t##0) F(t##1) F(t##2) F(t##3) F(t##4) F(t##5) F(t##6) F(t##7) F(t##8) F(t##9)
#ifdef FEWER
#define ALL(F) TEN(F, 1) TEN(F, 2) TEN(F, 3) TEN(F, 4)
#else
#define ALL(F) TEN(F, 1) TEN(F, 2) TEN(F, 3) TEN(F, 4) TEN(F, 5) TEN(F, 6) TEN(F, 7)
#endif
#define DECLARE(k) double s##k = 0;
#define ADD(k) s##k += x[i] * (k - 9);
#define TERM(k) +s##k

int main(int argc, char **argv) {
  static double x[100000];
  int n = 100000 * argc;
  for (int i = 0; i < n; i++)
    x[i] = i % 2 * 2;
  ALL(DECLARE)
#pragma acc region
  for (int i = 0; i < n; i++) {
    ALL(ADD)
  }
  printf("total %.0f\n", ALL(TERM));
}
