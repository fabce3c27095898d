// Inlined, these calls would make 65,536 copies of the innermost function.
// RUN: gcc -w %s -o %t.plain && %t.plain > %t.expected
// RUN: accc -Minfo=accel %s -o %t 2>&1 | FileCheck %s
// RUN: env ACCC_OFFLOAD=always ACC_NOTIFY=1 ACCC_SCHEDULE=gpu ACCC_MEMORY=separate %simulated %t 2> %t.said | diff - %t.expected
// RUN: FileCheck %s --check-prefix=SAID --implicit-check-not='host run' < %t.said
// SAID: launch kernel
#include <stdio.h>

enum { N = 200 };
static long out[N], calls[N];

static long level0(long x, long *count) { return ++*count, x * 3 % 1001; }
#define LEVEL(own, below)                                                      \
  static long level##own(long x, long *count) {                                \
    if (x % 37 == 0)                                                           \
      return x + own;                                                          \
    long first = level##below(x + 1, count);                                   \
    return (first + (x % 3 ? own : level##below(x * 2, count))) % 1009;        \
  }
LEVEL(1, 0) LEVEL(2, 1) LEVEL(3, 2) LEVEL(4, 3) LEVEL(5, 4) LEVEL(6, 5)
LEVEL(7, 6) LEVEL(8, 7) LEVEL(9, 8) LEVEL(10, 9) LEVEL(11, 10) LEVEL(12, 11)
LEVEL(13, 12) LEVEL(14, 13) LEVEL(15, 14) LEVEL(16, 15)

int main(void) {
#pragma acc region
  // CHECK: [[@LINE+1]], Loop is parallelizable
  for (int i = 0; i < N; i++)
    out[i] = level16(i, &calls[i]);
  for (int i = 0; i < N; i++)
    printf("%ld %ld\n", out[i], calls[i]);
}
