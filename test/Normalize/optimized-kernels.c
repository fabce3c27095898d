// Kernels whose text an optimizing OpenCL compiler must not misread.
// RUN: %compare --all-regions %s
#include <stdio.h>

#define N 4000
static long out[N];
static int a[N + 32];

static void show(const char *name) {
  long sum = 0;
  for (int i = 0; i < N; i++) sum += out[i] * (i % 5);
  printf("%s %ld\n", name, sum);
}

// The sums are unsigned, so these ints wrap.
static void wrapping(int n, int h, unsigned seed) {
#pragma acc region
  for (int i = 0; i < n; i++) {
    int g = 0, t = 0x7ffffff0;
    long sum = h;
    for (int j = 0; j < i % 9; j++) {
      sum += (g < 0) + (long)t;
      g += 0x61c88647u;
      t += (long)j;
    }
    out[i] = sum;
    h += seed;
  }
  show("wrapping");
}

static void punned(int n) {
#pragma acc region
  for (int i = 0; i < n; i++) {
    union { float real[4]; int bits[4]; } u;
    u.bits[a[i] & 3] = 5;
    u.real[a[i + 4] & 3] = i;
    out[i] = u.bits[a[i] & 3];
  }
  show("punned");
}

// As macros, the maxima would expand to 2^25 terms.
#define ONE(k) most = most < a[i + k] ? a[i + k] : most;
#define FIVE(k) ONE(k) ONE(k + 1) ONE(k + 2) ONE(k + 3) ONE(k + 4)
static void pooled(int n) {
#pragma acc region
  for (int i = 0; i < n; i++) {
    int most = 0;
    FIVE(0) FIVE(5) FIVE(10) FIVE(15) FIVE(20)
    out[i] = most;
  }
  show("pooled");
}

int main(void) {
  for (int i = 0; i < N + 32; i++) a[i] = i * 37 % 1000;
  wrapping(N, 1, 2654435761u);
  punned(N);
  pooled(N);
}
