// -cuda and -cudalib find the toolkit, and make the program ask for CUDA. A
// routine that is called with no declaration still returns a whole pointer.
// REQUIRES: cuda-toolkit
// RUN: accc -acc -c %s -o %t.o && accc -Mcudalib=cublas %t.o -o %t
// RUN: env ACCC_MEMORY=separate %t 2>&1 | FileCheck %s %if !cuda-card %{ --check-prefixes=CHECK,ASKS %}
// RUN: accc -cuda -fsyntax-only %S/Inputs/sharing.c %root/examples/interop/{cuda-caller,cuda-libraries,scale}.c
// ASKS: CUDA is not used
// CHECK: CUBLAS_STATUS_SUCCESS 8
#include <cublas_v2.h>
#include <stdio.h>

int main(void) {
  int x[4];
#pragma acc enter data create(x)
  printf("%s %zu\n", cublasGetStatusName(0), acc_hostptr(acc_deviceptr(x)) == (void *)x ? sizeof(void *) : 0);
}
