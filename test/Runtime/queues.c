// What the host does for an async region comes after the queue's earlier work.
// RUN: %compare %s
#include <stdio.h>
#include <stdlib.h>

enum { N = 600 };

static void hold_up(unsigned *x) {
#pragma acc parallel loop async(1)
  for (int i = 0; i < N; i++)
    for (int k = 0; k < 50000; k++)
      x[i] = x[i] * 3 + k;
}

int main(int argc, char **argv) {
  unsigned *x = calloc(4 * N, sizeof *x), *y = x + N, *z = y + N, *w = z + N;
  // In the second round, no kernel is built meanwhile.
  for (int round = 1; round <= 2; round++) {
    hold_up(x);
#pragma acc kernels async(1) if(argc > 1)
    for (int i = 0; i < N; i++)
      x[i] ^= i;
    hold_up(x);
#pragma acc kernels async(1)
    for (int i = 0; i < N; i++)
      z[i] = y[i];
#pragma acc kernels async(1)
    {
      y[0] = round;
      for (int i = 0; i < N; i++)
        w[i] = i;
    }
#pragma acc wait
    printf("%u %u\n", x[N - 1], z[0]);
  }
}
