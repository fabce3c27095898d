// Regions over one megabyte, with no data directive.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 1 << 18 };

static void churn(unsigned *x) {
  for (int round = 0; round < 3; round++) {
#pragma acc region
    for (long i = 0; i < N; i++)
      x[i] = x[i] * 5 + i;
  }
}

// How often churn has run on an array of zeros; -1 if that is no such array.
static int churns_of(const unsigned *x) {
  unsigned factor = 0;
  for (int count = 0; count < 10; count++, factor = factor * 125 + 31) {
    long i = 0;
    while (i < N && x[i] == (unsigned)i * factor)
      i++;
    if (i == N)
      return count;
  }
  return -1;
}
