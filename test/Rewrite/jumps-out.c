// A region that a jump leaves runs on the host, with the device's values.
// RUN: %compare %s -Wall -Werror | FileCheck %s
// RUN: %compare %s --acc-host-compiler=gcc | FileCheck %s
// RUN: not accc -fsyntax-only --acc-require-offload %s
#include <stdio.h>

enum { N = 500 };
int a[N];

int markUpTo(int key) {
  // CHECK: A 'return' out of the region is taken to be rare
#pragma acc region
  for (int i = 0; i < N; i++) {
    if (a[i] == key) return a[i] + i;
    a[i] += 2000;
  }
  return -1;
}

int find(int key) {
  int i;
  // CHECK: out of the region prevents parallelization
#pragma acc kernels loop
  for (i = 0; i < N; i++)
    if (a[i] == key) goto found;
  return -1;
found:
  return i;
}

int halve(void) {
  int steps = 0;
  for (;; steps++) {
    // CHECK: A 'break' out of the region keeps its statement on the host
#pragma acc region
    {
      if (a[0] < 100) break;
      for (int i = 0; i < N; i++) a[i] /= 2;
    }
    // CHECK: A 'continue' out of the region prevents parallelization
#pragma acc region
    {
      a[steps + 1] = steps;
      if (steps % 2) continue;
      a[steps + 1]++;
    }
  }
  return steps;
}

int total(void) {
  // CHECK: A 'return' out of the region keeps its statement on the host
#pragma acc region
  {
    int sum = 0;
    for (int i = 0; i < N; i++) sum += a[i];
    return sum;
  }
}

int main(void) {
  int marked, found, missing, steps;
#pragma acc data copy(a)
  {
#pragma acc region
    for (int i = 0; i < N; i++) a[i] = 3 * i;
    marked = markUpTo(300);
    found = find(2030);
    missing = find(1);
    steps = halve();
#pragma acc region
    for (int i = 0; i < N; i++) a[i] += i;
  }
  printf("%d %d %d %d %d\n", marked, found, missing, steps, total());
  for (int i = 0; i < N; i++) printf("%d\n", a[i]);
}
