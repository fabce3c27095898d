// Bounds at the ends of their types, where a rearranged test would overflow.
// RUN: %simulated %compare --all-regions %s
#include <limits.h>
#include <stdio.h>

#define N 8
#define TOP (1UL << 63)
typedef unsigned long U;

static long out[N];
static U lo[N] = {0, -1UL, TOP - 3, 5, -1UL, TOP + 1, -9UL, 7};
static U hi[N] = {4, 3, TOP + 3, 2, -1UL, TOP + 4, -4UL, 7};
static int ends[N] = {3, INT_MIN, 5, INT_MIN + 1, 0, 1, 2, 9};
static int caps[N] = {3, INT_MAX, 5, INT_MAX - 1, 0, INT_MIN, 2, 9};
static long long_ends[N] = {3, LONG_MIN, 5, LONG_MIN + 1, 0, 1, 2, 9};
static long long_caps[N] = {3, LONG_MAX, 5, LONG_MAX - 1, 0, LONG_MIN, 2, 9};

#define ROWS(head, term)                                                       \
  _Pragma("acc region") for (int i = 0; i < N; i++) {                          \
    long sum = 0;                                                              \
    head sum += term;                                                          \
    out[i] = sum;                                                              \
  }                                                                            \
  printf("%s:", #head);                                                        \
  for (int i = 0; i < N; i++) printf(" %ld", out[i]);                          \
  puts("")

int main(void) {
  ROWS(for (U j = lo[i]; j < hi[i]; j++), j % 7 + 1);
  ROWS(for (U j = lo[i]; j < hi[i]; j++), ends[j - lo[i]]);
  ROWS(for (U j = lo[i]; j < hi[i]; j += 2), j % 7 + 1);
  ROWS(for (U j = lo[i]; j != lo[i] + 5; j++), j % 7 + 1);
  ROWS(for (U j = lo[i] + 6; j != lo[i]; j -= 2), j % 7 + 1);

  ROWS(for (int j = 0; j + 2 < ends[i]; j++), j + 1);
  ROWS(for (int j = 5; j - 2 > caps[i] && j > 0; j--), j + 1);
  ROWS(for (int j = 0; j <= caps[i] && j < 7; j++), j + 1);
  ROWS(for (int j = 0; j - 3 < caps[i] && j < 7; j++), j + 1);
  ROWS(for (int j = 6; j >= ends[i] && j > 0; j--), j + 1);

  ROWS(for (long j = 0; j + 2 < long_ends[i]; j++), j + 1);
  ROWS(for (long j = 0; j <= long_caps[i] && j < 7; j++), j + 1);
  ROWS(for (long j = 6; j >= long_ends[i] && j > 0; j--), j + 1);
  ROWS(for (long j = 3; j < long_ends[i]; j += 2), j + 1);
  ROWS(for (long j = 1; 2 * j < long_ends[i]; j++), j + 1);
}
