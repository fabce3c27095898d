// Sparse rows of very unequal length.
// RUN: %compare %s --all-regions | FileCheck %s
// RUN: accc -O1 %s -o %t
// RUN: env ACCC_OFFLOAD=always ACCC_SCHEDULE=gpu ACCC_MEMORY=separate \
// RUN:   oclgrind --data-races %t 2>&1 | FileCheck %s --check-prefix=RACES
// RACES-NOT: {{race|Invalid|divergence}}
// RACES: wrong 0
#include <stdio.h>

enum { Rows = 200, Room = 12000 };
static int start[Rows + 1], column[Room], best[Rows];
static double value[Room], x[Rows], y[Rows];

static int length(int row) {
  return row == 0 ? 3001 : row == 70 ? 511 : row == 71 || row == 72 ? 512 : row == Rows - 1 ? 1500 : row % 7;
}

int main(void) {
  for (int r = 0; r < Rows; ++r)
    start[r + 1] = start[r] + length(r), x[r] = r % 5, y[r] = r;
  for (int k = 0; k < Room; ++k)
    column[k] = k * 31 % Rows, value[k] = k * 17 % 1009;
  int n = Rows;
#pragma acc region
  for (int r = 0; r < n; ++r) {
    double sum = y[r];
    // CHECK: [[@LINE+2]], #pragma acc for vector
    // CHECK-NEXT: Rows of 512 iterations or more get a whole work-group
    for (int k = start[r]; k < start[r + 1]; ++k)
      sum += value[k] * x[column[k]];
    y[r] = sum;
  }
#pragma acc region
  for (int r = 0; r < n; ++r) {
    if (r % 9 == 8)
      continue;
    double most = -1;
    int at = -1, end = start[r + 1];
    // CHECK: Rows of 512 iterations
    for (int k = start[r]; k < end; ++k)
      if (value[k] > most)
        most = value[k], at = k;
    best[r] = at;
  }
  int wrong = 0;
  for (int r = 0; r < Rows; ++r) {
    double sum = r;
    for (int k = start[r]; k < start[r + 1]; ++k)
      sum += value[k] * x[column[k]];
    wrong += sum != y[r];
    printf("%d ", best[r]);
  }
  printf("\nwrong %d\n", wrong);
}
