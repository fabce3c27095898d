// Shallow water on a torus. The grid is small and the steps are many, so each region lasts some tens of microseconds.
// scale: 8
#include "parallel.h"

static void advance(int n, float *restrict h, float *restrict u, float *restrict v, float dt) {
  PARALLEL() for (int y = 0; y < n; y++)
    for (int x = 0; x < n; x++) {
      u[y * n + x] -= dt * (h[y * n + (x + 1) % n] - h[y * n + x]);
      v[y * n + x] -= dt * (h[(y + 1) % n * n + x] - h[y * n + x]);
    }
  PARALLEL() for (int y = 0; y < n; y++)
    for (int x = 0; x < n; x++)
      h[y * n + x] -= dt * (u[y * n + x] - u[y * n + (x + n - 1) % n] + v[y * n + x] - v[(y + n - 1) % n * n + x]);
}

static float fastest(int cells, const float *u, const float *v) {
  float most = 0;
  PARALLEL(simd reduction(max : most)) for (int at = 0; at < cells; at++) {
    float speed = fabsf(u[at]) + fabsf(v[at]);
    most = speed > most ? speed : most;
  }
  return most;
}

int main(int argc, char **argv) {
  int n = 200 + 25 * SCALE, cells = n * n, steps = 500 * SCALE;
  float *h = malloc(cells * sizeof(float)), *u = calloc(cells, sizeof(float)), *v = calloc(cells, sizeof(float));
  for (int at = 0; at < cells; at++) h[at] = 1 + 0.5f * sinf(at % n * 12.566371f / n) * cosf(at / n * 6.2831853f / n);
  for (int step = 0; step < steps; step++) advance(n, h, u, v, 0.4f / (1 + fastest(cells, u, v)));
  double energy = 0;
  PARALLEL(reduction(+ : energy)) for (int at = 0; at < cells; at++) energy += h[at] * h[at] + u[at] * u[at] + v[at] * v[at];
  printf("energy %.3g\n", energy / cells);
}
