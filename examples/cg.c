// Conjugate gradients on a sparse matrix in compressed rows. The whole solver
// is one region: only the residual comes back to the host at each step.
#include <stdio.h>
#include <stdlib.h>

static int solve(int n, const int *start, const int *column, const double *value,
                 double *x, double *r, double *p, double *q) {
  int steps = 0;
#pragma acc region
  {
    double residual = 0;
    for (int i = 0; i < n; i++) {
      x[i] = 0, p[i] = r[i];
      residual += r[i] * r[i];
    }
    while (residual > 1e-12) {
      double curvature = 0, next = 0;
      for (int i = 0; i < n; i++) {
        double sum = 0;
        for (int k = start[i]; k < start[i + 1]; k++)
          sum += value[k] * p[column[k]];
        q[i] = sum;
        curvature += p[i] * sum;
      }
      double length = residual / curvature;
      for (int i = 0; i < n; i++) {
        x[i] += length * p[i];
        r[i] -= length * q[i];
        next += r[i] * r[i];
      }
      for (int i = 0; i < n; i++)
        p[i] = r[i] + next / residual * p[i];
      residual = next;
      steps++;
    }
  }
  return steps;
}

int main(void) {
  int side = 100, n = side * side, used = 0;
  int *start = malloc((n + 1) * sizeof *start), *column = malloc(5 * n * sizeof *column);
  double *value = malloc(5 * n * sizeof *value), *vectors = malloc(4 * n * sizeof *vectors);
  const int apart[] = {-side, -1, 0, 1, side};
  for (int i = 0; i < n; i++) {
    start[i] = used;
    for (int k = 0; k < 5; k++)
      if (i + apart[k] >= 0 && i + apart[k] < n)
        column[used] = i + apart[k], value[used++] = apart[k] ? -1 : 5;
    vectors[n + i] = i % 7;
  }
  start[n] = used;
  int steps = solve(n, start, column, value, vectors, vectors + n, vectors + 2 * n, vectors + 3 * n);
  printf("%d steps; x[%d] = %.5f\n", steps, n / 2, vectors[n / 2]);
  free(start), free(column), free(value), free(vectors);
}
