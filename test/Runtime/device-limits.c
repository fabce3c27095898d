// Kernels with more tables and arrays than OpenCL promises room for, on a device
// with small work-groups too; and floats that must round as the host's do.
// RUN: %simulated %compare --all-regions %s
// RUN: accc -O1 %s -o %t -lm && env ACCC_OFFLOAD=never %t > %t.expected
// RUN: env POCL_MAX_WORK_GROUP_SIZE=32 ACCC_SCHEDULE=gpu ACCC_OFFLOAD=always \
// RUN:   ACC_NOTIFY=1 %t 2>%t.log | diff - %t.expected
// RUN: %if pocl %{ not grep -v "^launch kernel .* block=32 \|^spare kernels " %t.log %}
// RUN: env POCL_MAX_WORK_GROUP_SIZE=16 ACCC_SCHEDULE=gpu ACCC_OFFLOAD=always \
// RUN:   %t 2>%t.log | diff - %t.expected
// RUN: %if pocl %{ grep "lacks work-groups of 32" %t.log %}
#include <math.h>
#include <stdio.h>

enum { N = 512 };
#define SIX(F, p) F(p##0) F(p##1) F(p##2) F(p##3) F(p##4) F(p##5)
#define EACH(F) SIX(F, 1) SIX(F, 2) SIX(F, 3) SIX(F, 4) SIX(F, 5) SIX(F, 6)
#define DECLARE(k)                                                             \
  static const int table##k[N] = {[k] = k};                                    \
  static int a##k[N] = {k}, b##k[N] = {1, k};
#define TERM(k) +table##k[i] * (a##k[i] + 1) + b##k[i]
EACH(DECLARE)

int main(void) {
  static int sums[N];
  static float rounded[N];
#pragma acc region
  for (int i = 0; i < N; i++) {
    sums[i] = EACH(TERM);
    rounded[i] = sqrtf(i + 0.3f) / (i % 29 + 3);
  }
  for (int i = 0; i < N; i++)
    printf("%d %a\n", sums[i], rounded[i]);
}
