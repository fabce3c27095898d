// Heat spreads from the top edge of a square plate. See docs/tutorial.md.
#include <stdio.h>
#include <stdlib.h>

static void diffuse(const float *u, float *next, int n) {
#pragma acc region
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      next[i * n + j] = 0.25f * (u[(i - 1) * n + j] + u[(i + 1) * n + j] + u[i * n + j - 1] + u[i * n + j + 1]);
}

int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 4096, probe = 5 * n + n / 2;
  float *u = calloc(n * n, sizeof *u), *next = calloc(n * n, sizeof *next);
  for (int j = 0; j < n; j++)
    u[j] = next[j] = 100;
#pragma acc data copyin(u[0:n * n], next[0:n * n])
  for (int step = 1; step <= 200; step++) {
    diffuse(u, next, n);
    float *old = u;
    u = next, next = old;
    if (step % 100 == 0) {
#pragma acc update host(u[probe:1])
      printf("step %d: %.2f degrees\n", step, u[probe]);
    }
  }
  free(u), free(next);
}
