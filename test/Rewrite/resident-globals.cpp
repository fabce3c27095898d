// A global that is firstprivate by default starts from the host's value and
// keeps it, however the construct names it and wherever the construct runs.
// RUN: accc++ -Wall -Werror %s -o %t
// RUN: %simulated ACCC_OFFLOAD=always %t | FileCheck %s
// RUN: accc++ -DON_HOST %s -o %t
// RUN: %simulated ACCC_OFFLOAD=always %t | FileCheck %s
#include <cstdio>

#ifdef ON_HOST
using Number = long double;
#else
using Number = int;
#endif

int scale = 1, calls = 0;
namespace grid {
int shift = 1;
}
#define SHIFT grid::shift
static int y[100];

template <int Times> static void fill(int scale) {
#pragma acc parallel loop
  for (int i = 0; i < 100; i++)
    y[i] = Number(::scale) * i * Times + SHIFT + scale;
}

int main() {
  static int bias = 1;
#pragma acc enter data copyin(scale, grid::shift, bias)
  scale = 5, grid::shift = 200, bias = 30;
  fill<1>(1000);
  std::printf("%d\n", y[3]);
  fill<2>(1000);
  std::printf("%d\n", y[3]);
  // CHECK: 1215
  // CHECK-NEXT: 1230

#pragma acc parallel loop
  for (int i = 0; i < 100; i++)
    y[i] = [](auto k) { return Number(scale) * k + bias; }(i) + scale;
  std::printf("%d\n", y[3]);
  // CHECK-NEXT: 50

#pragma acc serial
  {
    ::scale += 2;
    y[0] = [] { return ++calls, Number(scale); }() + calls;
  }
  std::printf("%d %d %d\n", y[0], scale, calls);
  // CHECK-NEXT: 8 5 1
#pragma acc exit data delete(scale, grid::shift, bias)
}
