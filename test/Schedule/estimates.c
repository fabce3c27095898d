// The work that a launcher tells the runtime of.
// RUN: rm -rf %t && accc -fsyntax-only --acc-emit=%t %s
// RUN: grep -h 'cost.parallel_work' %t/*.h | FileCheck %s
#include <math.h>

enum { N = 1000000 };
double a[N], b[N];
int p[N], q[N];

// One sweep is 6,000,000 operations.
#define SWEEP                                                                  \
  error = 0;                                                                   \
  for (int i = 0; i < N; i++)                                                  \
    error += a[i] * b[i] + b[i];

// CHECK: = 6e+06;
double once(double error) {
#pragma acc region
  { SWEEP }
  return error;
}

// Sweeps until a value is small enough count for half of their bound.
// CHECK-COUNT-4: = 6e+09;
int breaks(double error) {
  int sweep;
#pragma acc region
  for (sweep = 0; sweep < 2000; sweep++) {
    SWEEP
    if (error < 1e-6)
      break;
  }
  return sweep;
}

void tests_first(double error) {
#pragma acc region
  for (int sweep = 0; sweep < 2000 && error > 1e-6; sweep++) {
    SWEEP
    a[sweep] = error;
  }
}

void tests_last(double error, int sweep) {
#pragma acc region
  do {
    SWEEP
    a[0] = error;
  } while (error > 1e-6 && ++sweep < 2000);
}

void sets_a_flag(double error) {
#pragma acc region
  for (int sweep = 0, done = 0; !done && sweep < 2000; sweep++) {
    SWEEP
    a[0] = error;
    if (error < 1e-6)
      done = 1;
  }
}

// A huge bound counts for 4,096 sweeps, a small one in full, and none for 256.
// CHECK-NEXT: = 2.4576e+10;
// CHECK-NEXT: = 6e+08;
// CHECK-NEXT: = 1.536e+09;
// CHECK-NEXT: {{.*}}most
#define CONVERGE(name, goes_on)                                                \
  void name(double error, int most) {                                          \
    _Pragma("acc region") for (int sweep = 0; goes_on; sweep++) {              \
      SWEEP                                                                    \
      a[0] = error;                                                            \
    }                                                                          \
  }
CONVERGE(huge, error > 1e-6 && sweep < 1000000)
CONVERGE(small, error > 1e-6 && sweep < 100)
CONVERGE(unbounded, error > 1e-6)
CONVERGE(given, error > 1e-6 && sweep < most)

// A loop that does not wait for a floating value is not taken to converge.
// CHECK-NEXT: = 9.6e+07;
CONVERGE(halves, (most /= 2) > 1)

// Two operations load and store; the rest is the weight.
#define WEIGH(name, statement)                                                 \
  void name(void) {                                                            \
    _Pragma("acc region") for (int i = 0; i < N; i++) statement;               \
  }
// CHECK-NEXT: = 3e+06;
WEIGH(halving, a[i] = b[i] / 2)
// CHECK-NEXT: = 8e+06;
WEIGH(division, a[i] = b[i] / 3)
// CHECK-NEXT: = 4e+06;
WEIGH(by_constant, p[i] = q[i] / 7)
// CHECK-NEXT: = 1.2e+07;
WEIGH(by_integer, p[i] = 7 / q[i])
// CHECK-NEXT: = 1.4e+07;
WEIGH(root, a[i] = sqrt(b[i]))
// CHECK-NEXT: = 3.4e+07;
WEIGH(exponential, a[i] = exp(b[i]))
// CHECK-NEXT: = 5.2e+07;
WEIGH(sine, a[i] = sin(b[i]))
// CHECK-NEXT: = 8.2e+07;
WEIGH(power, a[i] = pow(b[i], 1.7))
