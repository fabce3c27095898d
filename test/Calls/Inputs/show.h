// An array for regions to fill, and a weighted sum of it.
#include <cstdio>

constexpr int N = 256;
static long out[N];

static void show() {
  long sum = 0;
  for (int i = 0; i < N; ++i)
    sum += out[i] * (i % 7 + 1);
  printf("%ld\n", sum);
}
