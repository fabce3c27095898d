// An array for regions to fill, and a checksum of it.
#include <stdio.h>

enum { N = 256 };
static long long out[N];

static void show(const char *name) {
  unsigned long long sum = 0;
  for (int i = 0; i < N; i++) {
    sum = sum * 1000003 + (unsigned long long)out[i];
    out[i] = 0;
  }
  printf("%s %llx\n", name, sum);
}
