// A dot product. accc finds the reduction; no clause names it.
#include <stdio.h>
#include <stdlib.h>

static double dot(int n, const double *x, const double *y) {
  double sum = 0;
#pragma acc region
  for (int i = 0; i < n; i++)
    sum += x[i] * y[i];
  return sum;
}

int main(void) {
  int n = 1 << 20;
  double *x = malloc(n * sizeof *x), *y = malloc(n * sizeof *y);
  for (int i = 0; i < n; i++)
    x[i] = i % 10, y[i] = i % 3;
  printf("x . y = %.0f\n", dot(n, x, y));
  free(x), free(y);
}
