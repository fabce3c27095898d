// A lambda with an explicit object reads its captures, not the originals. And
// the left side of a subscript runs first, also if it is the index.
// RUN: accc++ -std=c++23 -w --acc-require-offload %s -o %t
// RUN: %simulated ACCC_OFFLOAD=always %t | FileCheck %s
// CHECK: 297 200
#include <cstdio>

int main() {
  static int scaled[100], table[101], picked[100];
  int gain = 3;
  auto scale = [gain](this auto &&, int i) { return i * gain; };
  gain = 5;
  table[100] = 200;
#pragma acc region
  for (int i = 0; i < 100; i++) {
    scaled[i] = scale(i);
    int k = 0;
    picked[i] = (k++)[table + i + k];
  }
  std::printf("%d %d\n", scaled[99], picked[99]);
}
