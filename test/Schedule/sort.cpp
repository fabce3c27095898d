// The radix sort's GPU kernels under Oclgrind, on two tiles.
// RUN: accc++ -O1 %s -o %t
// RUN: env ACCC_OFFLOAD=always ACCC_SCHEDULE=gpu ACCC_MEMORY=separate ACC_NOTIFY=1 \
// RUN:   oclgrind --data-races --local-mem-size 1000000 %t 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not="data race" --implicit-check-not=Invalid --implicit-check-not=warning:
// CHECK: launch kernel {{.*}}block=256
// CHECK: sorted 1
#include <algorithm>
#include <cstdio>

int main() {
  static short keys[6200], expected[6200];
  for (unsigned i = 0; i < 6200; ++i)
    keys[i] = expected[i] = i * 2654435761u >> 13;
#pragma acc region
  std::sort(keys, keys + 6200);
  std::sort(expected, expected + 6200);
  std::printf("sorted %d\n", std::equal(keys, keys + 6200, expected));
}
