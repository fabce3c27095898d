// A program links and starts on a machine without the OpenCL loader, and says
// nothing of it. Here, a file that is no library hides the loader.
// RUN: rm -rf %t && mkdir %t && echo damaged > %t/libOpenCL.so.1
// RUN: accc -L%t %s -o %t/shared && accc -L%t -static-libaccc %s -o %t/static
// RUN: env LD_LIBRARY_PATH=%t %t/shared 2>&1 | FileCheck %s
// RUN: env LD_LIBRARY_PATH=%t %t/static 2>&1 | FileCheck %s
// RUN: %simulated %t/shared 2>&1 | FileCheck %s --check-prefix=FOUND
// RUN: %simulated %t/static 2>&1 | FileCheck %s --check-prefix=FOUND

// CHECK-NOT: warning
// CHECK:     last 63, on the host
// FOUND:     last 63, on a device
#include <openacc.h>
#include <stdio.h>

int main(void) {
  int a[64];
#pragma acc parallel loop copyout(a)
  for (int i = 0; i < 64; i++)
    a[i] = i;
  printf("last %d, on %s\n", a[63], acc_get_current_opencl_device() ? "a device" : "the host");
}
