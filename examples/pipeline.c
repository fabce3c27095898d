// Upload, kernel and download in chunks on three queues, so that they overlap;
// and the same work in one piece, for comparison.
// usage: pipeline [N [ROUNDS]]
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static int rounds = 1500;

static double process(const float *in, float *out, int n, int chunks) {
  struct timespec start, end;
  timespec_get(&start, TIME_UTC);
#pragma acc data present(in[0:n], out[0:n])
  {
    for (int c = 0; c < chunks; c++) {
      int from = (long)n * c / chunks, length = (long)n * (c + 1) / chunks - from;
#pragma acc update device(in[from:length]) async(c % 3)
#pragma acc parallel loop async(c % 3)
      for (int i = from; i < from + length; i++) {
        float value = in[i];
        for (int round = 0; round < rounds; round++)
          value = sqrtf(value + round);
        out[i] = value + in[i];
      }
#pragma acc update self(out[from:length]) async(c % 3)
    }
#pragma acc wait
  }
  timespec_get(&end, TIME_UTC);
  return (end.tv_sec - start.tv_sec) + (end.tv_nsec - start.tv_nsec) * 1e-9;
}

int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 1 << 27, same = 1;
  if (argc > 2)
    rounds = atoi(argv[2]);
  float *in = malloc(n * sizeof *in);
  float *whole = malloc(n * sizeof *whole), *piped = malloc(n * sizeof *piped);
  for (int i = 0; i < n; i++)
    in[i] = i % 1000;

#pragma acc data create(in[0:n], whole[0:n], piped[0:n])
  {
    // The first runs build the kernel and touch the pages.
    process(in, whole, n, 1), process(in, piped, n, 16);
    printf("in one piece  %.4f s\n", process(in, whole, n, 1));
    printf("in 16 chunks  %.4f s\n", process(in, piped, n, 16));
  }
  for (int i = 0; i < n; i++)
    same &= whole[i] == piped[i] && whole[i] > in[i];
  printf("the results %s\n", same ? "agree" : "DIFFER");
  free(in), free(whole), free(piped);
  return !same;
}
