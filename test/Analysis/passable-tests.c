// Ordinary loops pass their launch tests.
// RUN: %simulated %compare --all-regions %s | FileCheck %s
// CHECK-NOT: + 2147483{{...}} <= 2147483647
#include <stdio.h>

#define N 1024
static int a[N], b[N], *rows[16];
static int small[10][10], large[100][100];

static void show(const int *from, int n) {
  unsigned sum = 0;
  for (int i = 0; i < n; i++) sum = sum * 31 + from[i];
  printf("%u\n", sum);
  for (int i = 0; i < N; i++) a[i] = i * i % 23, b[i] = i * 7 % 5;
}

static void red_black(int n, int *u) {
#pragma acc region
  for (int c = 0; c < 2; c++)
    for (int i = 1; i < n - 1; i++)
      for (int j = 1 + (i + c) % 2; j < n - 1; j += 2)
        u[i * n + j] = u[(i - 1) * n + j] - u[i * n + j + 1];
#pragma acc region
  for (int i = 0; i < n; i++)
    for (int j = i & 1; j < n; j += 2) u[i * n + j] += j;
  show(u, n * n);
}

static void butterflies(int n, int *u) {
#pragma acc region
  for (int h = 1; h < n; h *= 2)
    for (int i = 0; i < n; i += 2 * h)
      for (int j = i; j < i + h; j++) {
        int x = u[j], y = u[j + h];
        u[j] = x + y, u[j + h] = x - y;
      }
  show(u, n);
}

static void bounds_from_data(int n, int zero, const int *at) {
#pragma acc region
  for (int i = 0; i < n; i++) {
    for (int j = n; j >= at[i]; j--) large[i][j] += j;
    for (int j = at[i]; j < n; j += 3) large[i][j] += i;
    for (int j = zero; j < at[i]; j += 2) large[i][j] += 5;
  }
  show(large[0], 100 * n);
}

static void sweeps(int nx, int ny, int nz, int *u) {
#pragma acc region
  for (int k = 0; k < nz; k++)
    for (int i = 0; i < nx; i++) {
      int *d = &u[k * ny * nx + i];
      d[(ny - 1) * nx] += 3;
      for (int j = 1; j < ny; j++) d[j * nx] += d[(j - 1) * nx];
      for (int j = ny - 2; j >= 0; j--) d[j * nx] -= d[(j + 1) * nx];
    }
  show(u, nx * ny * nz);
}

static void periodic(int nx, int ny, const int *f, int *g) {
  static const int cx[3] = {0, 1, -1}, cy[3] = {1, 0, -1};
#pragma acc region
  for (int y = 0; y < ny; y++)
    for (int x = 0; x < nx; x++)
      for (int k = 0; k < 3; k++)
        g[((y + cy[k] + ny) % ny * nx + (x + cx[k] + nx) % nx) * 3 + k] =
            f[(y * nx + x) * 3 + k];
#pragma acc region
  for (int y = 0; y < ny; y++)
    for (int x = 0; x < nx; x++)
      for (int k = 0; k < 3; k++) g[y * nx + (x + cx[k] + nx) % nx] += x * k;
#pragma acc region
  for (int y = 0; y < ny; y++)
    for (int x = 0; x < nx; x++)
      for (int k = 0; k < 3; k++)
        g[(y * nx + (x + f[k] + nx) % nx) * 3 + k] += x;
  show(g, nx * ny * 3);
}

#define CHAIN(m)                                                               \
  for (int l = 2; l < n; l++)                                                  \
    for (int i = 1; i < n - l + 1; i++) {                                      \
      int j = i + l - 1;                                                       \
      for (int k = i; k < j; k++)                                              \
        m[i][j] = (m[i][j] + m[i][k] + m[k + 1][j] + 1) % 1000;                \
    }

static void chains(int n) {
#pragma acc region
  CHAIN(small)
  show(small[0], 100);
  n *= 10;
#pragma acc region
  CHAIN(large)
  show(large[0], 10000);
}

// The host cannot know these guards, and need not.
static void guarded_again(int n, int **r, int *u, const int *at) {
  int most = 0;
#pragma acc region
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      r[i][j] = i * j % 7 - 5 * r[i][j];
      if (-r[i][j] * 2 > most) most = -2 * r[i][j];
      if (r[i][j] > 3) r[i][j] = 0;
    }
#pragma acc region
  for (int i = 0; i < n; i++) {
    if (u[i * 5 + at[i]] > 9) u[i * 5 + at[i]] = -1;
    large[0][i] = i;
  }
  printf("%d\n", most);
  show(u, N);
}

int main(void) {
  show(a, 0);
  for (int i = 0; i < 16; i++) rows[i] = a + 16 * i;
  red_black(17, a);
  butterflies(32, a);
  bounds_from_data(20, 0, b);
  sweeps(9, 7, 6, a);
  periodic(9, 7, b, a);
  chains(10);
  guarded_again(16, rows, a, b);
}
