// The ranges in reports and advice count what a clause counts, and the advice
// serves every region in the loop.
// RUN: accc -O1 -Minfo=accel %s -o %t 2>&1 | FileCheck %s --check-prefix=REPORT
// RUN: env ACCC_OFFLOAD=always ACCC_MEMORY=separate ACCC_PROFILE=1 %t 2>&1 | FileCheck %s
// REPORT-DAG: Generating copy(sum[0:n-1])
// REPORT-DAG: Generating copyin(cell[0:n-1])
// REPORT-DAG: Generating copyout(grid[1:n-1])
// CHECK-DAG: put `#pragma acc data copy(sum[0:499])`
// CHECK-DAG: put `#pragma acc data copy(cell[0:500])`
// CHECK-DAG: {{^24$}}
#include <stdio.h>
#include <stdlib.h>

typedef struct { double s[9]; } Cell;

static void run(int n, Cell *cell, Cell *sum, double (*grid)[9]) {
  for (int step = 0; step < 4; step++) {
#pragma acc region
    for (int i = 0; i < n - 1; i++)
      for (int k = 0; k < 9; k++) sum[i].s[k] += cell[i].s[k];
#pragma acc region
    for (int i = 1; i < n; i++)
      for (int k = 0; k < 9; k++) grid[i][k] = ++cell[i].s[k];
  }
}

int main(int argc, char **argv) {
  int n = 499 + argc;
  Cell *cell = calloc(n, sizeof *cell), *sum = calloc(n, sizeof *sum);
  double (*grid)[9] = calloc(n, sizeof *grid);
  run(n, cell, sum, grid);
  printf("%g\n", sum[7].s[3] * grid[7][3]);
}
