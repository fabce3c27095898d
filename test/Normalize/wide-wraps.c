// What is proved or tested of 64-bit arithmetic holds where that wraps, too.
// An optimizer may hide a launch test that overflows.
// RUN: %simulated %compare -O0 %s
// RUN: %simulated %compare -fwrapv -DWRAPV %s
#include <limits.h>
#include <stdio.h>

enum { N = 1025 };
static char from[N], to[N];

static void show(const char *name) {
  unsigned sum = 0;
  for (int i = 0; i < N; i++)
    sum = sum * 31 + to[i], to[i] = 0;
  printf("%s %u\n", name, sum);
}

// The product of the last iteration wraps to a small number, and those before
// it do not.
static void taggedStride(unsigned long stride) {
#pragma acc region
  for (int i = 0; i < N; i++)
    if ((int)(i * stride) < 500)
      to[i] = from[i];
  show(__func__);
}

// The sum is above zero at its start, and below INT_MAX at its end.
static void taggedStart(int n, unsigned long start) {
#pragma acc region
  for (int i = 0; i < n; i++)
    if ((int)(start + i) < 500)
      to[i] = from[i];
  show(__func__);
}

// The bound is above the counter only until it wraps.
static void farAbove(unsigned long n) {
#pragma acc region
  for (long i = 0; i < (long)n; i++)
    to[i] = i < (long)(n + (LONG_MAX - 8)) ? 1 : 2;
  show(__func__);
}

static void nearTheTop(long first, unsigned long end) {
#pragma acc region
  for (long i = first; i < (long)end; i++)
    to[i - first] = i < (long)(end + 5) ? 1 : 2;
  show(__func__);
}

#ifdef WRAPV
static void signedFarAbove(long n) {
#pragma acc region
  for (long i = 0; i < n; i++) {
    long limit = n + (LONG_MAX - 8);
    to[i] = i < limit ? 1 : 2;
  }
  show(__func__);
}

// The launch must not test `base + 1`, which wraps itself.
static void pastTheTop(int n, long base) {
#pragma acc region
  for (int i = 0; i < n; i++) {
    long next = base + 1;
    if (next + i > base + i)
      to[i] = 1;
    else
      to[i] = 2;
    if (next + i > base)
      to[i] += 4;
  }
  show(__func__);
}

static void justPastTheTop(int n, long base) {
#pragma acc region
  for (int i = 0; i < n; i++)
    if ((base + 2) * 2 > base * 2 + i)
      to[i] = 1;
    else if (base + 1 > base)
      to[i] = 3;
  show(__func__);
}

static void onlyPastTheTop(int n, long base) {
#pragma acc region
  for (int i = 0; i < n; i++)
    if (base + 1 + i > base)
      to[i] = 1;
  show(__func__);
}
#endif

int main(void) {
  for (int i = 0; i < N; i++)
    from[i] = i % 101;
  taggedStride(1);
  taggedStride((1UL << 54) + 1);
  taggedStart(N, 3);
  taggedStart(N, LONG_MAX - 2);
  farAbove(100);
  nearTheTop(0, 100);
  nearTheTop(LONG_MAX - 101, LONG_MAX - 1);
#ifdef WRAPV
  signedFarAbove(100);
  pastTheTop(100, 7), pastTheTop(100, LONG_MAX);
  justPastTheTop(100, 7), justPastTheTop(100, LONG_MAX);
  onlyPastTheTop(100, 7), onlyPastTheTop(100, LONG_MAX);
#endif
}
