// Where a loop overwrites what a redo would read, rare values send the region
// to the host, and plain ones do not.
// RUN: %simulated %compare %s | FileCheck %s
// RUN: %simulated %compare --all-regions -DPATTERNS=1 %s
#include "Inputs/patterns.h"

static void inPlace(void) {
  real change = 0, total = 0, least[3] = {9, 9, 9};
  // CHECK: an overflow makes 'least' depend on the order, the host runs
#pragma acc region
  for (int i = 0; i < n; i++)
    least[key[i] % 3] = least[key[i] % 3] < -x[i] ? least[key[i] % 3] : -x[i];
  // CHECK: an overflow makes 'change' depend on the order, the host runs
#pragma acc data copy(x, out)
#pragma acc region
  for (int i = 0; i < n; i++) {
    change = MAX(change, x[i] - out[i]);
    total += x[i];
    out[i] = x[i], x[i] = 1;
  }
  SHOW(change, total, least[0], least[1], least[2]);
}

static void wavefront(void) {
  real (*grid)[COLUMNS] = (void *)y, (*cost)[COLUMNS] = (void *)x, top = -9;
  // CHECK: an overflow makes 'top' depend on the order, the host runs
#pragma acc region
  for (int i = 1; i < rows; i++)
    for (int j = 1; j < columns; j++) {
      real next = 3 - fabs(grid[i - 1][j] - grid[i][j - 1]);
      top = MAX(top, cost[i][j] * (next + grid[i][j]));
      grid[i][j] = next;
    }
  SHOW(top);
}

int main(void) {
  for (int pattern = 0; fill(pattern); pattern++)
    wavefront(), inPlace();
}
