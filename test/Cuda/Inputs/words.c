// Regions that use what accc_cuda.h defines.
#include <complex.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

void numbers(int n, float *x, double *y, double complex *z, unsigned long *bits) {
  static const int table[] = {3, 1, 4, 1};
#pragma acc parallel loop
  for (int i = 0; i < n; i++) {
    // Names that the kernels' languages have too.
    float native_sin = x[i] * i, cudaStreamLegacy = x[i] + i, a = native_sin * native_sin - cudaStreamLegacy * cudaStreamLegacy;
    x[i] = sinf(a) + cosf(a) + tanf(a) + expf(a) + exp2f(a) + logf(a) + log2f(a) + log10f(a) / sqrtf(a);
    y[i] = jn(2, y[i]) + y1(y[i]) + isnormal(y[i]) + ilogb(y[i]) + table[i % 4] + remainder(y[i], 3);
    z[i] /= y[i] + a * I;
    bits[i] = __builtin_clzl(bits[i]) + __builtin_popcount(i) + ((unsigned __int128)bits[i] * bits[i] >> 64);
    if (a < 0)
      printf("%d %ld %f\n", i, bits[i], a);
  }
}

struct Node { struct Node *next; long value; };

void lists(int n, struct Node **heads, long *sums) {
#pragma acc region
  for (int i = 0; i < n; i++) {
    long sum = 0;
    for (struct Node *each = heads[i]; each; each = each->next) {
      if (each->value == 0)
        abort();
      sum += n / each->value;
    }
    sums[i] = sum;
  }
}
