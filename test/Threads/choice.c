// With no GPU, regions run on the threads: with no warning, and no kernel built.
// RUN: rm -rf %t && mkdir -p %t/cache %t/none && accc -O2 %s -o %t/program
// RUN: export ACC_NOTIFY=1 ACC_NUM_CORES=3 ACCC_CACHE_DIR=%t/cache
// RUN: %t/program 2>&1 | FileCheck %s --implicit-check-not=warning
// RUN: env OCL_ICD_VENDORS=%t/none %t/program 2>&1 | FileCheck %s --implicit-check-not=warning
// RUN: find %t/cache -type f | count 0
// RUN: env ACC_DEVICE_TYPE=multicore %t/program 2>&1 | FileCheck %s --check-prefixes=CHECK,ASKED

// A CPU device is there for those who ask.
// RUN: env ACCC_OFFLOAD=always %t/program 2>&1 | FileCheck %s --check-prefix=DEVICE
// RUN: env ACC_DEVICE_TYPE=cpu %t/program 2>&1 | FileCheck %s --check-prefix=DEVICE
// RUN: accc -O2 -DOBJECTS %s -o %t/objects && %t/objects 2>&1 | FileCheck %s --check-prefix=DEVICE

// The flag beats any device, and the variable beats the flag.
// RUN: accc -O2 -acc=multicore %s -o %t/flag
// RUN: env ACCC_OFFLOAD=always %t/flag 2>&1 | FileCheck %s --check-prefix=FLAG
// RUN: env ACC_DEVICE_TYPE=cpu %t/flag 2>&1 | FileCheck %s --check-prefix=DEVICE

// RUN: env ACCC_OFFLOAD=never %t/program 2>&1 | FileCheck %s --check-prefix=HOST --implicit-check-not=launch
// RUN: env ACC_DEVICE_TYPE=host %t/program 2>&1 | FileCheck %s --check-prefix=HOST --implicit-check-not=launch

// Any dialect of C and of C++, under GCC too.
// RUN: accc -O2 -std=gnu89 --acc-host-compiler=gcc %s -o %t/gcc && %t/gcc 2>&1 | FileCheck %s
// RUN: accc++ -x c++ -std=c++11 --acc-host-compiler=g++ %s -o %t/g++ && %t/g++ 2>&1 | FileCheck %s
// RUN: accc -O2 -static-libaccc -ffast-math %s -o %t/static && %t/static 2>&1 | FileCheck %s
#include <openacc.h>
#include <stdio.h>

#define N 400000
static float a[N], b[N];

int main(void) {
  int i;
  double sum = 0;
  // CHECK: host run {{.*}} line=[[#@LINE+1]] cause=the work would not repay a launch
#pragma acc region
  for (i = 0; i < 100; i++)
    a[i] = 1;
  // CHECK: threads run {{.*}} line=[[#@LINE+3]] threads=3 cause=
  // ASKED-SAME: they were asked for
  // CHECK-NEXT: launch kernel {{.*}} device=threads
#pragma acc region
  for (i = 0; i < N; i++)
    b[i] = a[i] + i % 4;
  // As programs do that keep the type for a while.
  acc_set_device_type(acc_get_device_type());
#pragma acc data copyin(b)
  {
    // CHECK: threads run {{.*}} line=[[#@LINE+3]] threads=3
    // DEVICE: launch kernel {{.*}} line=[[#@LINE+3]] device=0
    // FLAG: threads run {{.*}} line=[[#@LINE+1]] threads=3 cause=they were asked for
#pragma acc parallel loop present(b) reduction(+ : sum)
    for (i = 0; i < N; i++)
      sum += b[i];
#ifdef OBJECTS
    size_t offset;
    sum *= acc_get_opencl_buffer(b, &offset) != 0;
#endif
  }
  // CHECK: sum 600100
  // DEVICE: sum 600100
  // HOST: sum 600100
  printf("sum %.0f\n", sum);
  return 0;
}
