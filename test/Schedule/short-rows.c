// A team's loops over rows that are shorter than the team.
// RUN: %compare --all-regions %s
#include <stdio.h>

static float grid[9 * 600], flags[9];

static void reverse(int n, int m, int pitch) {
  float line[512], all = 0, least = 1;
#pragma acc parallel loop gang private(line) reduction(&&:all) reduction(min:least)
  for (int i = 0; i < n; i++) {
    float any = 0;
#pragma acc loop vector reduction(||:any)
    for (int j = 0; j < m; j++)
      any = any || grid[i * pitch + j] > 2;
    flags[i] += any;
#pragma acc loop seq
    for (int j = 0; j < m; j++)
      line[j] = grid[i * pitch + j] + (any > 1);
#pragma acc loop worker
    for (int j = 0; j < m; j++)
      grid[i * pitch + j] = line[m - 1 - j];
#pragma acc loop reduction(&&:all) reduction(min:least)
    for (int j = 0; j < m; j++) {
      all = all && grid[i * pitch + j] < 5;
      if (grid[i * pitch + j] < least)
        least = grid[i * pitch + j];
    }
  }
  unsigned hash = 0;
  for (int i = 0; i < 9 * 600; i++)
    hash = hash * 31 + (int)grid[i];
  printf("%u %g %g %g\n", hash, all, least, flags[0]);
}

int main(void) {
  for (int i = 0; i < 9 * 600; i++)
    grid[i] = i * i % 17 - 3;
  reverse(7, 511, 515), reverse(9, 239, 243), reverse(1, 13, 17);
}
