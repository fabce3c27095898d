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

// No hint of the user's allows these loops any order.
static void rewritten(void) {
  static int start[ROWS + 1], last[ROWS * COLUMNS];
  real inRows = -9, scattered = -9;
  for (int r = 0; r <= ROWS; r++) start[r] = r * COLUMNS;
  for (int i = 0; i < n; i++) y[i] = out[i] = x[i];
  // CHECK: an overflow makes 'inRows' depend on the order, the host runs
#pragma acc region
  for (int r = 0; r < rows; r++)
    for (int k = start[r]; k < start[r + 1]; k++)
      inRows = MAX(inRows, y[k]), y[k] = 1;
  // CHECK: an overflow makes 'scattered' depend on the order, the host runs
#pragma acc region
  for (int i = 0; i < n; i++)
    scattered = MAX(scattered, out[i]), out[i] = 0, last[key[i]] = i;
  SHOW(inRows, scattered, last[7]);
}

// What one of two fused loops allows does not speak for the other.
static void fused(void) {
  real peak = -9;
  for (int i = 0; i < n; i++) y[i] = x[i];
  // CHECK: an overflow makes 'peak' depend on the order, the host runs
#pragma acc region
  {
    for (int i = 0; i < n; i++) peak = MAX(peak, y[i]);
#pragma acc loop independent
    for (int i = 0; i < n; i++) y[i] = 1;
  }
  SHOW(peak);
}

// Terms of one sign need no redo, even if they overflow without their start.
static void rising(void) {
  real sum = -HUGE_TERM;
  for (int i = 0; i < n; i++) y[i] = i == 3000 || i == 3002 ? HUGE_TERM : 0;
  // CHECK: rising:
  // CHECK-NOT: depend on the order
  // CHECK: wavefront:
#pragma acc region
  for (int i = 0; i < n; i++) sum += fabs(y[i]), y[i] = 1;
  SHOW(sum);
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

// Only at launch does it show that this loop overwrites its terms.
static void drain(const real *from, real *to) {
#pragma acc parallel loop gang vector copy(from[0:n], to[0:n])
  for (int r = 0; r < n / 16; r++) {
    real sum = 0;
    for (int j = 0; j < 16; j++) sum += from[r * 16 + j], to[r * 16 + j] = 1;
    out[r] = sum;
  }
  SHOW(out[0], out[1]);
}

int main(void) {
  for (int pattern = 0; fill(pattern); pattern++)
    wavefront(), rewritten(), fused(), inPlace();
  rising();
  fill(0), x[3] = NAN, drain(x, x);
}
