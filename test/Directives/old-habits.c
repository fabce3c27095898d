// Subscripts for lengths, `cache` with no braces around it, and `gang vector`
// on each loop of a nest.
// RUN: %simulated %compare --all-regions --acc-ranges=counts %s | FileCheck %s
#include <stdio.h>
#include <stdlib.h>

// CHECK-NOT: warning
// CHECK: Generating copyin(weights[2][3])

struct Field { int *y; };

int main(void) {
  int n = 100, weights[2][3] = {{1, 2, 3}, {4, 5, 6}};
  int *x = calloc(n, sizeof *x);
  struct Field fields[2] = {{0}, {calloc(n, sizeof(int))}};
#pragma acc data create(x[n]) copyin(fields[1].y[0 : n])
  {
#pragma acc kernels copyin(weights[2][3]) present(x[n])
#pragma acc cache(weights)
#pragma acc loop independent
    for (int i = 0; i < n; i++) x[i] = weights[i % 2][i % 3] + i;

#pragma acc parallel loop
    for (int i = 1; i < n; i++)
#pragma acc cache(x[i - 1 : 2])
      fields[1].y[i] = x[i - 1] + x[i];
#pragma acc update host(x[n], fields[1].y[n])
  }
  for (int i = 0; i < n; i++) printf("%d %d\n", x[i], fields[1].y[i]);

#pragma acc parallel loop gang vector copy(x[0 : n])
  for (int row = 0; row < 10; row++)
#pragma acc loop gang vector
    for (int column = 0; column < 10; column++) x[10 * row + column] += row;

  // No elements need not be present.
  for (n = 0; n < 200; n += 100)
#pragma acc data copy(x[n])
#pragma acc parallel loop present(x[n])
    for (int i = 0; i < n; i++) x[i] *= 2;
  printf("%d\n", x[99]);
}
