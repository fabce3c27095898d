// A product that was blocked by hand for a CPU's cache. accc runs the blocks,
// and the elements within them, in parallel.
#include <stdio.h>
#include <stdlib.h>

enum { BLOCK = 64 };

static int min(int a, int b) { return a < b ? a : b; }

static void multiply(int n, double *c, const double *a, const double *b) {
#pragma acc region
  for (int ib = 0; ib < n; ib += BLOCK)
    for (int kb = 0; kb < n; kb += BLOCK)
      for (int jb = 0; jb < n; jb += BLOCK)
        for (int i = ib; i < min(ib + BLOCK, n); i++)
          for (int k = kb; k < min(kb + BLOCK, n); k++)
            for (int j = jb; j < min(jb + BLOCK, n); j++)
              c[i * n + j] += a[i * n + k] * b[k * n + j];
}

int main(void) {
  int n = 300;
  double *a = malloc(n * n * sizeof *a), *b = malloc(n * n * sizeof *b);
  double *c = calloc(n * n, sizeof *c), check = 0;
  for (int i = 0; i < n * n; i++)
    a[i] = i % 7, b[i] = i % 11 - 5;
  multiply(n, c, a, b);
  for (int i = 0; i < n * n; i++)
    check += c[i] * (i % 13);
  printf("checksum %.0f\n", check);
  free(a), free(b), free(c);
}
