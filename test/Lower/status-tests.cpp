// A region stays on the host if later code would miss the errno or the floating
// flags that it sets, and only then.
// RUN: %simulated %compare --anywhere %s > %t
// RUN: FileCheck %s < %t
// RUN: accc++ -fno-math-errno -Minfo=accel -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --check-prefix=NO-ERRNO --implicit-check-not="'errno'"
#include <cerrno>
#include <cfenv>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <fstream>

constexpr int N = 100;
static double X[N], Y[N];

// CHECK-LABEL: inCallee
// CHECK: A later test of 'errno' prevents parallelization
static void inCallee() {
#pragma acc region
  for (int I = 0; I < N; ++I)
    Y[I] = std::sqrt(X[I]);
}

static void tell() { std::printf("%d\n", errno); }

// CHECK-LABEL: inNextRound
// CHECK: A later test of 'errno' prevents parallelization
static void inNextRound() {
  for (int Round = 0; Round < 2; ++Round) {
    tell();
    errno = 0;
#pragma acc parallel loop
    for (int I = 0; I < N; ++I)
      Y[I] = std::sqrt(X[I]);
  }
  errno = 0;
}

// CHECK-LABEL: aboutOtherCalls
// CHECK: Accelerator kernel generated
static void aboutOtherCalls() {
#pragma acc region
  for (int I = 0; I < N; ++I)
    Y[I] = std::sqrt(X[I]);
  if (Y[1] > 0) {
    std::ifstream Missing("/");
    if (!Missing)
      std::puts(std::strerror(errno));
  }
  if (!std::fopen("", "r"))
    tell();
}

// CHECK-LABEL: withoutMath
// CHECK: Accelerator kernel generated
static void withoutMath() {
  errno = 0;
#pragma acc region
  for (int I = 0; I < N; ++I)
    Y[I] = std::fabs(X[I]) * 2;
  tell();
}

// CHECK-LABEL: raises
// CHECK: A later test of the floating flags prevents parallelization
// NO-ERRNO: A later test of the floating flags prevents parallelization
static void raises() {
#pragma acc region
  for (int I = 0; I < N; ++I)
    Y[I] = 1 / X[I];
}

int main() {
  for (int I = 0; I < N; ++I)
    X[I] = I == 7 ? -1 : I;
  errno = 0;
  inCallee();
  std::time_t Now = std::time(nullptr);
  std::printf("%d %d\n", errno == EDOM, Now > 0);
  inNextRound();
  aboutOtherCalls();
  withoutMath();
  std::feclearexcept(FE_ALL_EXCEPT);
  raises();
  std::printf("%d\n", std::fetestexcept(FE_DIVBYZERO) != 0);
}
