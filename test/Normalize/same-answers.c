// Odd loops and pointer habits give the host's answers on a device, at the
// sizes where bounds and last values are easiest to get wrong.
// RUN: %compare %s
#include <stddef.h>
#include <stdio.h>

static int a[4096], b[4096];
static int i, j, k;

static void show(const char *name) {
  long sum = 0;
  for (int q = 0; q < 4096; q++)
    sum += (a[q] + 3L * b[q]) * (q % 31 + 1);
  printf("%s %ld %d %d %d\n", name, sum, i, j, k);
}

static void last_values(int n) {
#pragma acc region
  for (i = 0; i < n; i++)
    for (j = i + 1; j < n; j++)
      for (k = j; k > i; k -= 2)
        a[(i * n + j) * n + k] += k;
  show("last_values");
}

static void unsigned_counters(size_t n, unsigned m) {
#pragma acc region
  {
    for (size_t r = 0; r < n; r++)
      for (size_t c = r - 1; c < n; c++)
        a[r * n + c] += 1;
    for (size_t r = n - 1; r < n; r--)
      b[r] += r;
    for (unsigned r = m; r-- > 0;)
      b[2 * r + 1] ^= 5;
  }
  show("unsigned_counters");
}

static void walking(int *to, const int *from, int rows, int step) {
#pragma acc region
  for (int r = 0; r < rows; r++) {
    for (const int *p = from, *end = from + 9; p < end; p += step)
      *to++ = *p + r;
    to += 2;
  }
  k = to - a;
  show("walking");
}

static void swapped(int *u, int *v, int n, int sweeps) {
#pragma acc region
  for (int s = 0; s < sweeps; s++) {
    for (int c = 1; c < n; c++)
      v[c] = (u[c - 1] + u[c]) % 101;
    int *old = u;
    u = v;
    v = old;
  }
  k = u == a;
  show("swapped");
}

static void picked(int n) {
#pragma acc region
  for (int c = 0; c < n; c++) {
    int own[2] = {c, -c};
    const int *from[2] = {own + 1, b + c};
    a[c] = *from[c % 2] + (from[c % 2] == own + 1);
  }
  show("picked");
}

int main(void) {
  for (int q = 0; q < 4096; q++)
    a[q] = q % 17, b[q] = q % 23;
  static const int sizes[] = {0, 1, 2, 13};
  for (int s = 0; s < 4; s++) {
    int n = sizes[s];
    i = j = k = -7;
    last_values(n);
    unsigned_counters(n, n);
    walking(a, b, n, s + 1);
    swapped(a, b, 100, n);
    picked(n);
  }
}
