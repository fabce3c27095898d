// Each row behind a table of pointers gets its own slot on the device.
// RUN: %compare --all-regions %s
#include <stdio.h>

static long total(int n, int m, int **rows) {
  long sum = 0;
#pragma acc region
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      sum += rows[i][j] * (i + 1);
  return sum;
}

int main(void) {
  static int values[40][9], *rows[40];
  for (int i = 0; i < 40 * 9; i++)
    rows[i / 9] = values[39 - i / 9], values[i / 9][i % 9] = i;
  printf("%ld %ld\n", total(40, 9, rows), total(2, 1, rows));
}
