// y = a x + y. One pass would not repay the transfers, so a data region keeps
// both arrays on the device for all of them.
#include <stdio.h>
#include <stdlib.h>

static void saxpy(int n, float a, const float *x, float *y) {
#pragma acc region
  for (int i = 0; i < n; i++)
    y[i] += a * x[i];
}

int main(void) {
  int n = 1 << 20;
  float *x = malloc(n * sizeof *x), *y = malloc(n * sizeof *y);
  for (int i = 0; i < n; i++)
    x[i] = i % 100, y[i] = 1;
#pragma acc data region copyin(x[0:n-1]) copy(y[0:n-1])
  for (int pass = 0; pass < 100; pass++)
    saxpy(n, 0.5f, x, y);
  printf("y[1] = %g, y[%d] = %g\n", y[1], n - 1, y[n - 1]);
  free(x), free(y);
}
