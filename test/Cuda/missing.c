// Where CUDA cannot be used, a message says why, and the program goes on.
// RUN: rm -rf %t && mkdir -p %t/old && accc %s -o %t/program
// RUN: echo 'int cuDriverGetVersion(int *version) { *version = 11040; return 0; }' > %t/old.c
// RUN: gcc -shared -fPIC %t/old.c -o %t/old/libcuda.so.1
// RUN: env ACC_DEVICE_TYPE=cuda ACCC_OFFLOAD=always ACC_NOTIFY=1 LD_LIBRARY_PATH=%t/old %t/program 2>&1 | FileCheck %s --check-prefixes=OLD,CHECK
// RUN: %if !cuda-card %{ env ACC_DEVICE_TYPE=cuda ACCC_OFFLOAD=always ACC_NOTIFY=1 %t/program 2>&1 | FileCheck %s --check-prefixes=NONE,CHECK %}
// OLD: warning: CUDA is not used: NVIDIA's driver is for CUDA 11.4, and accc needs 12.0 or later
// NONE: warning: CUDA is not used: {{libcuda.so.1, of NVIDIA's driver, is not found|cuInit failed}}
// CHECK: launch kernel
// CHECK: 198
//
// RUN: env CUDA_HOME=%t accc -cuda %s -o %t/program 2>&1 | FileCheck %s --check-prefix=IGNORED
// RUN: env CUDA_HOME=%t not accc -cudalib=cublas %s -o %t/program 2>&1 | FileCheck %s --check-prefix=LACKS
// RUN: not accc -cudalib=blas %s -o %t/program 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// IGNORED: warning: -cuda is ignored: there is no CUDA toolkit in
// LACKS: error: -cudalib: there is no CUDA toolkit in
// UNKNOWN: error: 'blas' is no value for -cudalib
#include <stdio.h>

int main(void) {
  int x[100];
#pragma acc parallel loop
  for (int i = 0; i < 100; i++)
    x[i] = 2 * i;
  printf("%d\n", x[99]);
}
