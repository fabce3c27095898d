// One function for each kind of nest that has several kernels. All values are
// small whole numbers, so any order of the sums gives the same answer.
#include <stdio.h>
#include <stdlib.h>

static void triad(float *a, const float *b, const float *c, int from, int to) {
#pragma acc region
  for (int i = from; i < to; i++)
    a[i] += b[i] + 3 * c[i + 1];
}

static void twice(float *a, float *b, const float *c, int n) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++) {
    a[i] = c[i] + 1;
    b[i] = b[i] * 2;
  }
}

static double relax(double *a, const double *b, int rows, int n) {
  double change = 0;
#pragma acc region
  for (int i = 1; i <= rows; i++)
    for (int j = 1; j <= n; j++) {
      a[i * (n + 2) + j] = b[(i - 1) * (n + 2) + j] + b[(i + 1) * (n + 2) + j] +
                           b[i * (n + 2) + j - 1] + b[i * (n + 2) + j + 1];
      change += a[i * (n + 2) + j] - b[i * (n + 2) + j];
    }
  return change;
}

static void blur(float *a, const float *b, const float *w, int rows, int n) {
#pragma acc region copyin(b[0 : rows * n])
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < n; j++) {
      float sum = 0;
      for (int y = -2; y <= 2; y++)
        for (int x = -2; x <= 2; x++)
          if (i + y >= 0 && i + y < rows && j + x >= 0 && j + x < n)
            sum += w[(y + 2) * 5 + x + 2] * b[(i + y) * n + j + x];
      a[i * n + j] = sum;
    }
}

static void ring(float *a, const float *b, int n) {
#pragma acc region
  for (int i = 0; i < n; i++)
    a[i] = b[(i + 1) % n] - b[(i + n - 1) % n] + b[i > 0 ? i - 1 : 0];
}

static void cube(float *a, const float *b, int m, int n) {
#pragma acc region
  for (int i = 1; i < m - 1; i++)
    for (int j = 1; j < m - 1; j++)
      for (int k = 1; k < n - 1; k++) {
        int at = (i * m + j) * n + k;
        a[at] = b[at - m * n] + b[at + m * n] + b[at - n] + b[at + n] +
                b[at - 1] + b[at + 1] - 6 * b[at];
      }
}

static void turn(float *a, const float *b, int rows, int n) {
#pragma acc region
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < n; j++)
      a[j * rows + i] = b[i * n + j] + i;
}

static void forces(float *a, const float *x, const float *m, int count, int n) {
#pragma acc region
  for (int i = 0; i < count; i++) {
    float pull = 0, push = 0;
    for (int j = 0; j < n; j++) {
      pull += m[j] * (x[j] - x[i]);
      push -= x[j];
    }
    a[i] += pull + push;
  }
}

static void peaks(float *a, const float *b, int rows, int n) {
#pragma acc region
  for (int j = 0; j < n; j++) {
    float best = -1;
    int where = -1;
    for (int i = 0; i < rows; i++)
      if (b[i * n + j] > best)
        best = b[i * n + j], where = i;
    a[j] = best + where;
  }
}

static void product(double *a, const double *b, const double *c, int rows,
                    int n, int depth) {
#pragma acc region
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < depth; k++)
        a[i * n + j] -= b[i * depth + k] * c[k * n + j];
}

static void symmetric(double *a, const double *b, const double *c, int n,
                      int depth) {
#pragma acc region
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++)
      for (int k = 0; k < depth; k++)
        a[i * n + j] += b[j * depth + k] * 2 * c[i * depth + k] +
                        c[j * depth + k] * b[i * depth + k];
}

static void sweep(double *a, double *p, const double *b, int rows, int n) {
#pragma acc region
  for (int i = 0; i < rows; i++) {
    for (int j = 1; j < n; j++)
      p[i * n + j] = b[j * rows + i] - p[i * n + j - 1];
    for (int j = n - 2; j >= 0; j--)
      a[j * rows + i] = p[i * n + j] - a[(j + 1) * rows + i];
  }
}

enum { Size = 40000 * SCALE * SCALE };
static _Alignas(16) float a[Size], b[Size], c[Size];
static _Alignas(16) double x[Size], y[Size], z[Size];

static void show(const char *name) {
  double sum = 0;
  for (int i = 0; i < Size; i++) {
    sum += (a[i] + x[i]) * (i % 13 + 1);
    a[i] = x[i] = i % 3;
  }
  printf("%s %.1f\n", name, sum);
}

int main(void) {
  for (int i = 0; i < Size; i++) {
    b[i] = y[i] = i * 7u % 11 + (i % 1009 == 1008);
    c[i] = z[i] = i % 5;
  }
  for (int odd = 0; odd < 2; odd++) {
    int n = 68 * SCALE + odd, rows = 21 * SCALE + odd;
    triad(a, b, c, 1 + odd, n * rows + 2), show("triad");
    twice(a, odd ? a : a + Size / 2, c, n * rows), show("twice");
    printf("%.1f\n", relax(x, y, rows, n)), show("relax");
    blur(a, b, c, rows, n), show("blur");
    ring(a, b, n * rows), show("ring");
    cube(a, b, 11 + odd, n), show("cube");
    turn(a, b, 2 * n + 3, 37 * SCALE), show("turn");
    forces(a, b, c, 6 + odd, odd ? 300 : 33000), show("forces");
    peaks(a, b, odd ? 100 : 2100, 18), show("peaks");
    product(x, y, z, n, odd ? 130 : 20, 27 + 5 * odd), show("product");
    symmetric(x, y, z, n, 18 + odd), show("symmetric");
    sweep(x, x + Size / 2, y, rows, n), show("sweep");
  }
}
