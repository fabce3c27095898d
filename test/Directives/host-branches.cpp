// What only the host runs is no obstacle, and no part of any kernel.
// RUN: accc++ --acc-require-offload %s -o %t
// RUN: env ACCC_OFFLOAD=always ACC_NOTIFY=1 %simulated %t 2>&1 | FileCheck %s
// RUN: env ACCC_OFFLOAD=always ACC_DEVICE_TYPE=multicore ACC_NOTIFY=1 %t 2>&1 | FileCheck %s
// RUN: accc++ --acc-host-compiler=g++ %s -o %t && env ACCC_OFFLOAD=never %t | FileCheck %s --check-prefix=HOST
// CHECK: launch kernel
// CHECK: 99 kernels, 1 on the host
// HOST: 0 kernels, 101 on the host
#include <cstdio>
#include <openacc.h>

static thread_local long onHost;

static int mark(int value) {
  if (acc_on_device(acc_device_host))
    ++onHost;
  if (!__builtin_is_device_code())
    return std::fflush(stdout);
  return value;
}

int main() {
  int marks[100];
#pragma acc parallel loop
  for (int i = 0; i < 100; i++)
    marks[i] = mark(i);
  mark(5);
  std::printf("%d kernels, %ld on the host\n", marks[99], onHost);
}
