// Laplace's equation by Jacobi's method. The grids cross to the device once;
// only the largest change comes back after each sweep.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static int solve(int n, double u[n][n], double next[n][n], double tolerance) {
  int sweeps = 0;
  double change = 1;
#pragma acc region
  while (change > tolerance) {
    change = 0;
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++) {
        next[i][j] = 0.25 * (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1]);
        change = fmax(change, fabs(next[i][j] - u[i][j]));
      }
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        u[i][j] = next[i][j];
    sweeps++;
  }
  return sweeps;
}

int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 256;
  double (*u)[n] = calloc(n, sizeof *u), (*next)[n] = calloc(n, sizeof *next);
  for (int j = 0; j < n; j++)
    u[0][j] = 1;
  int sweeps = solve(n, u, next, 1e-3);
  printf("%d sweeps; u[5][%d] = %.6f\n", sweeps, n / 2, u[5][n / 2]);
  free(u), free(next);
}
