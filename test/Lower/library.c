// Library functions whose device versions would mean something else.
// RUN: %compare %s -I%S/Inputs | FileCheck %s
#include "check.h"
#include "parity.h"
#include <math.h>

int main(void) {
  static double x[N];
  for (int i = 0; i < N; i++)
    x[i] = i % 3 ? i - 2 : NAN;
#pragma acc region
  for (int i = 0; i < N; i++)
    out[i] = ilogb(x[i]) + parity(i);
  show("exponents");

  // CHECK: Call to 'lgamma' prevents parallelization
#pragma acc region
  for (int i = 0; i < N; i++)
    out[i] = lgamma(-0.5 - 2 * i) < 0;
  printf("%d\n", signgam);
}
