// LU factorization, row by row. As written, each element waits for the one
// before it; accc moves the innermost loops outermost, which frees the others.
// usage: lu [N]
#include <stdio.h>
#include <stdlib.h>

static void factor(int n, double a[n][n]) {
#pragma acc region
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < i; j++) {
      double rest = a[i][j];
      for (int k = 0; k < j; k++)
        rest -= a[i][k] * a[k][j];
      a[i][j] = rest / a[j][j];
    }
    for (int j = i; j < n; j++)
      for (int k = 0; k < i; k++)
        a[i][j] -= a[i][k] * a[k][j];
  }
}

int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 200;
  double (*a)[n] = malloc(n * sizeof *a), sum = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      a[i][j] = i == j ? 4.0 * n : (i * 3 + j * 5) % 7;
  factor(n, a);
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      sum += a[i][j] * (j < i ? 100 : 1);
  printf("checksum %.4f\n", sum);
  free(a);
}
