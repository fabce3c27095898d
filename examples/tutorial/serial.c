// Heat spreads from the top edge of a square plate. See docs/tutorial.md.
#include <stdio.h>
#include <stdlib.h>

static void diffuse(const float *u, float *next, int n) {
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      next[i * n + j] = 0.25f * (u[(i - 1) * n + j] + u[(i + 1) * n + j] + u[i * n + j - 1] + u[i * n + j + 1]);
}

static int count_warm(const float *u, int n) {
  int warm = 0;
  for (int i = 0; i < n * n; i++)
    warm += u[i] > 30;
  return warm;
}

int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 4096, steps = n, probe = 5 * n + n / 2;
  float *u = calloc(n * n, sizeof *u), *next = calloc(n * n, sizeof *next);
  for (int j = 0; j < n; j++)
    u[j] = next[j] = 100;
  for (int step = 1; step <= steps; step++) {
    diffuse(u, next, n);
    float *old = u;
    u = next, next = old;
    if (step % 32 == 0) {
      int warm = count_warm(u, n);
      printf("step %d: %d warm cells, %.2f degrees\n", step, warm, u[probe]);
    }
  }
  free(u), free(next);
}
