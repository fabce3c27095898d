// Values at the ends of their types, and arithmetic that wraps.
// RUN: %simulated %compare --all-regions %s
#include <limits.h>
#include <stdint.h>
#include <stdio.h>

#define N 600
static unsigned a[N], b[N], grid[40][40];

static void show(void) {
  unsigned hash = 0;
  for (int i = 0; i < 1600; i++) hash = hash * 31 + a[i % N] + grid[i / 40][i % 40];
  printf("%u\n", hash);
  for (int i = 0; i < N; i++) a[i] = i, b[i] = i * 7 + 1;
}

static void blocks(long count, size_t limit) {
#pragma acc region
  for (long k = 0; k < count; k++) {
    size_t end = k + 8;
    long last = end < limit ? end : limit;
    for (long i = 0; i < last; i++) grid[k][i] += i + 1;
  }
  show();
}

static void ring(unsigned *to, const unsigned *from, size_t n, size_t size) {
#pragma acc region
  for (size_t i = 0; i < n; i++) to[i] = from[i % size];
  show();
}

static void no_remainder(unsigned *to, const unsigned *from, size_t n) {
#pragma acc region
  for (size_t i = 0; i < n; i++) to[i] = from[i % SIZE_MAX];
  show();
}

static void hashed(unsigned *to, size_t n) {
#pragma acc region
  for (size_t i = 0; i < n; i++)
    if (i * 0x10000001b3 * 0x1000193 < 0x4000000000000000) to[i] = 5;
  show();
}

static void pivot(int n, int k) {
#pragma acc region
  for (int i = 0; i < n; i++) a[i] += k < n ? a[k] : 1;
  show();
}

// The bound of the last iteration is no int, and is never computed.
static void guarded_bound(int n, int step) {
#pragma acc region
  for (int k = 0; k < n; k++)
    if (k < 1)
      for (int j = k * step; j < 100; j++) a[j] = a[j] * 3 + k;
  show();
}

// The shifts extend a sign, so that subscripts repeat.
static void low_bits(int n) {
#pragma acc region
  for (int i = 0; i < n; i++) a[(i << 29 >> 29) + 4] = i;
  show();
}

int main(void) {
  show();
  blocks(30, 20), blocks(30, SIZE_MAX);
  ring(a, b, N, 7), ring(a, b, N, SIZE_MAX), no_remainder(a, b, N);
  hashed(a, N);
  pivot(N, 5), pivot(N, INT_MAX);
  guarded_bound(5, 1 << 29);
  low_bits(N);
}
