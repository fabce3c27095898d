// The end of one mapping is the start of the next, which so vouches for nothing.
// RUN: %compare %s
#include <stdio.h>
#include <sys/mman.h>

enum { N = 1 << 16 };

static int *map(void) { return mmap(0, N * 4, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0); }

static void add(int *y, const int *x, const int *at) {
#pragma acc region
  for (int i = 0; i < 2 * N; i++)
    y[i] += x[at[i]];
}

int main(void) {
  static int y[2 * N], at[2 * N];
  int *high = map(), *low = map();
  for (int i = 0; i < N; i++)
    high[i] = i, low[i] = 3 * i, at[i] = at[N + i] = i;
  for (int round = 0; round < 3; round++)
    add(y, high, at);
  for (int i = 0; i < 2 * N; i++)
    at[i] -= N;
  add(y, low + N, at);
  printf("%d\n", y[N + 5]);
}
