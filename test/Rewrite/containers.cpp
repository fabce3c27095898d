// A standard container in a clause stands for its elements.
// RUN: accc++ -std=c++20 %s -o %t
// RUN: env ACCC_MEMORY=separate ACCC_OFFLOAD=always %t | FileCheck %s
#include <array>
#include <cstdio>
#include <memory>
#include <openacc.h>
#include <span>
#include <string>
#include <valarray>
#include <vector>

template <class T> void show(T &First, int Count) {
  std::printf("%d", acc_is_present(&First, Count * sizeof First));
}

int main() {
  std::vector<double> Vector(100), Behind(100);
  std::array<int, 100> Array{};
  std::valarray<float> Values(100);
  std::string Text(100, 'a');
  std::span<double> Span(Behind);
  auto Owned = std::make_unique<long[]>(100);
  std::vector<std::vector<int>> Rows(100, std::vector<int>(2));
#pragma acc data copy(Vector, Array, Values, Text, Span[50 : ], Owned[ : 100]) copyout(Rows)
  {
    // CHECK: 1111110
    show(Vector[0], 100), show(Array[0], 100), show(Values[0], 100);
    show(Text[0], 100), show(Span[50], 50), show(Owned[0], 100);
    show(Span[0], 1);
#pragma acc parallel loop present(Vector, Owned)
    for (int I = 0; I < 100; ++I)
      Vector[I] = Owned[I] = Rows[I][1] = I;
  }
  // CHECK-NEXT: 99 99 99
  std::printf("\n%g %ld %d\n", Vector[99], Owned[99], Rows[99][1]);
}
