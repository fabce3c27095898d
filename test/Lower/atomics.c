// Every form of the atomic directive.
// RUN: %compare --all-regions %s
#include <stdio.h>

enum { N = 1000 };
static int before[N], after[N], swapped[N];

static long sum(const int *values) {
  long total = 0;
  for (int i = 0; i < N; i++)
    total += values[i];
  return total;
}

int main(void) {
  int up = 0, down = 0, flips = 7, slot = -1, fixed = 9, bins[4] = {0};
  unsigned char narrow = 0;
  double real = 0;
#pragma acc parallel loop copy(up, down, flips, slot, fixed, narrow, real)
  for (int i = 0; i < N; i++) {
    int seen;
#pragma acc atomic read
    seen = fixed;
#pragma acc atomic
    bins[i % 4] = bins[i % 4] + seen;
#pragma acc atomic update
    flips = 1 - flips;
#pragma acc atomic
    narrow += 3;
#pragma acc atomic
    real -= i / 2;
#pragma acc atomic capture
    before[i] = up++;
#pragma acc atomic capture
    {
      down -= 2;
      after[i] = down;
    }
#pragma acc atomic capture
    {
      swapped[i] = slot;
      slot = i;
    }
  }
  printf("%d %d %d %d %d %.1f\n", up, down, flips, bins[3], narrow, real);
  printf("%ld %ld %ld\n", sum(before), sum(after), sum(swapped) + slot);
}
