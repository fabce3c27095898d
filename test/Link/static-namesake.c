// The address of another file's function is not that of a static one with its name, which the host compiler has dropped.
// RUN: accc -O2 -DCALLER -c %s -o %t.o && accc -O2 %s %t.o -o %t
// RUN: env ACC_DEVICE_TYPE=multicore ACCC_OFFLOAD=always %t | FileCheck %s
// CHECK: 81 2
#include <stdio.h>

void map(int (*f)(int));

#ifdef CALLER
int kernel(int x) { return x * x; }
int main(void) { map(kernel); }
#else
static int out[1000];
static int kernel(int x) { return x + 1; }
static int once(int (*f)(int), int x) { return f(x); }

void map(int (*f)(int)) {
#pragma acc region
  for (int i = 0; i < 1000; i++)
    out[i] = f(i);
  printf("%d %d\n", out[9], once(kernel, 1));
}
#endif
