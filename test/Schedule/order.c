// Reductions whose order would show in more than rounding. Each region runs on
// plain values, and then on each pattern of rare ones.
// RUN: %simulated %compare --all-regions %s | FileCheck %s
// RUN: %simulated %compare --all-regions -DREAL=float -DHUGE_TERM=0x1.8p127f %s
// RUN: %simulated ACCC_DEVICE_MEMORY=64K %compare -DCHUNKS %s
// CHECK-NOT: depend on the order
#include "Inputs/patterns.h"

#ifndef CHUNKS
static void extremes(void) {
  real a = 0, b = -5, c = -5, d = 5, e = -5, f = NAN, g = -0.0, h = -5;
  int where = -1;
#pragma acc region
  for (int i = 0; i < n; i++) {
    a = MAX(a, x[i]);
    b = x[i] > b ? x[i] : b;
    if (x[i] >= c) c = x[i];
    if (i % 7 == 6) continue;
    d = d < -x[i] ? d : -x[i];
    if (x[i] > e) e = x[i], where = i;
  }
#pragma acc region
  for (int i = 0; i < n; i++) f = MAX(f, fabs(y[i]));
#pragma acc region
  for (int i = 0; i < 3; i++) g = MAX(g, fabs(y[i] - y[i]));
#pragma acc region
  for (int j = 0; j < COLUMNS; j++)
    for (int i = 0; i < ROWS; i++)
      if (x[i * COLUMNS + j] > h) h = x[i * COLUMNS + j];
  SHOW(a, b, c, d, e, where, f, g, h);
}

static void rowsAndColumns(void) {
#pragma acc region
  for (int r = 0; r < 2; r++) {
    real sum = 0, top = -9;
    for (int i = 0; i < n; i++) sum += x[i] * y[r], top = MAX(top, x[i]);
    out[r] = sum, out[r + 2] = top;
  }
  SHOW(out[0], out[1], out[2], out[3]);
#pragma acc region
  for (int j = 0; j < 4; j++) {
    out[j] = 0;
    for (int i = 0; i < n / 4; i++) out[j] += x[i * 4 + j];
  }
  showAll(out, 4);
#pragma acc region
  for (int r = 0; r < ROWS; r++) {
    real sum = 0;
    for (int j = 0; j < COLUMNS; j++) sum += x[r * COLUMNS + j];
    for (int j = 0; j < COLUMNS; j++) out[r * COLUMNS + j] = sum + j;
  }
  showAll(out, n);
}

// A redo finds in memory the terms that the loop has stored.
static void storedTerms(void) {
  real total = 0, top = -9;
  for (int i = 0; i < n; i++) out[i] = x[i];
#pragma acc region
  for (int i = 0; i < n; i++) {
    real next = out[i] * y[i];
    total += next, top = MAX(top, next * y[i]);
    out[i] = next;
  }
  SHOW(total, top);
#pragma acc region
  for (int r = 0; r < rows; r++) {
    real sum = 0;
    for (int j = 0; j < columns; j++) {
      real next = -out[r * columns + j];
      out[r * columns + j] = next;
      sum += next;
    }
    y[r] = sum;
  }
  SHOW(y[0], y[2], y[3], y[5], y[ROWS - 1]);
  for (int r = 0; r < ROWS; r++) y[r] = 1;
}

static void scans(void) {
  real sum = 0, top = -9, lagging = 0;
#pragma acc region
  for (int i = 0; i < n; i++) out[i] = top = MAX(top, x[i]);
  showAll(out, n);
#pragma acc region
  for (int i = 0; i < n; i++) x[i] = sum += x[i], lagging = MAX(lagging, x[i]);
  showAll(x, n);
  SHOW(sum, top, lagging);
}

static void bins(void) {
  real totals[3] = {-0.0, -0.0, -0.0};
#pragma acc region
  for (int i = 0; i < n; i++) totals[key[i] % 3] += x[i];
  showAll(totals, 3);
  real marked[3] = {0, 0, 0};
#pragma acc region
  for (int i = 0; i < n; i++) {
#pragma acc atomic
    marked[key[i] % 3] += x[i];
  }
  showAll(marked, 3);
}

static void products(void) {
  for (int span = 1; span <= n; span *= 8) {
    for (int i = 0; i < n; i++) x[i] = i / span % 2 ? 0x1p-60 : 0x1p60;
    real p = 1;
    REAL _Complex z = 1 + I;
#pragma acc region
    for (int i = 0; i < n; i++) p *= x[i];
#pragma acc region
    for (int i = 0; i < n; i++) z *= x[i] * (REAL _Complex)I;
    SHOW(p, creal(z), cimag(z));
  }
  REAL _Complex unit = -1, units[ROWS * COLUMNS];
  for (int i = 0; i < n; i++)
    units[i] = __builtin_complex((real)(i * 31 % 17 & 1 ? 1 : -1),
                                 (real)(i * 31 % 17 & 2 ? 0.0 : -0.0));
#pragma acc region
  for (int i = 0; i < n; i++) unit *= units[i];
  SHOW(creal(unit), cimag(unit));
}

// A start stays what it is until an update has run.
static void truths(void) {
  real any = -0.0, all = NAN;
#pragma acc region
  for (int i = 0; i < n; i++) {
    if (i == 700) any = any || key[i] < 0;
    if (key[i] < 0) all = all && x[i];
  }
  SHOW(any, all);
}
#endif

static void sweeps(void) {
  real error = 0, sum = 0, squares = -HUGE_TERM;
#pragma acc region
  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < COLUMNS; j++) {
      int at = i * COLUMNS + j;
      out[at] = x[at] * y[j];
      error = MAX(error, fabs(out[at] - y[j]));
      sum += out[at];
    }
#pragma acc region
  for (int i = 0; i < n; i++) squares += i % 512 == 0 ? fabs(x[i]) : 0;
  SHOW(error, sum, squares);
}

// Members of a team that meet no term still hold the start.
static void startsAsNaN(void) {
  for (int i = 0; i < n; i++) y[i] = i % COLUMNS == i / COLUMNS ? 7 : 1;
#pragma acc region
  for (int i = 0; i < rows; i++) {
    real top = NAN;
    for (int j = 0; j < columns; j++)
      if (j % 4 != 1) top = MAX(top, y[i * COLUMNS + j]);
    out[i] = top;
  }
  real total = 0;
  for (int i = 0; i < rows; i++) total += out[i];
  SHOW(total);
}

int main(void) {
  for (int pattern = 0; fill(pattern); pattern++) {
    sweeps();
#ifndef CHUNKS
    extremes(), rowsAndColumns(), storedTerms(), bins(), scans();
  }
  {
    products(), truths(), startsAsNaN();
#endif
  }
}
