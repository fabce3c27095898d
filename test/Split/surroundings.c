// A split region leaves registers, macros and handlers as they were.
// RUN: accc -O1 %s -o %t
// RUN: env ACCC_OFFLOAD=always ACCC_MEMORY=separate ACC_NOTIFY=1 %t 2>&1 | FileCheck %s
#include <signal.h>
#include <stdio.h>

#define flags 6
#define is_inside 7
#define state 8

enum { N = 100000 };
static int a[N], b[N];

static long bump(int *x) {
  for (int i = 0; i < N; i++)
    x[i]++;
  long seen = 7;
#ifdef __x86_64__
  register long held __asm__("r10") = 7;
  __asm__ volatile("mov %%r10, %0" : "=r"(seen) : "r"(held));
#endif
  return seen;
}

static void handle(int number) { bump(b); }

int main(void) {
  signal(SIGUSR1, handle);
  // CHECK: launch kernel {{.*}} function=bump {{.*}} device=0
  // CHECK-NEXT: register 7
  // CHECK-NEXT: handled 1
#pragma acc region
  for (int step = 0; step < 1; step++) {
    fprintf(stderr, "register %ld\n", bump(a));
    raise(SIGUSR1);
    fprintf(stderr, "handled %d\n", b[5]);
  }
}
