// PGI's ranges include their second end. An update follows the mapping.
// RUN: accc %s -o %t && env ACCC_MEMORY=separate %t | FileCheck %s
// RUN: accc --acc-ranges=pgi %s -o %t
// RUN: env ACCC_MEMORY=separate %t | FileCheck %s --check-prefix=PGI
// RUN: accc --acc-ranges=openacc %s -o %t
// RUN: env ACCC_MEMORY=separate %t | FileCheck %s --check-prefix=ACC

// CHECK: 00110000
// CHECK-NEXT: 00111000
// PGI-COUNT-2: 00110000
// ACC-COUNT-2: 00111000
#include <stdio.h>
#include <string.h>

int main(void) {
  char a[9] = "11111111";
#pragma acc data region copyin(a[0 : 7])
  {
    memset(a, '0', 8);
#pragma acc update host(a[2 : 3])
    puts(a);
  }
  memset(a, '1', 8);
#pragma acc data copyin(a[0 : 7])
  {
    memset(a, '0', 8);
#pragma acc update host(a[2 : 3])
    puts(a);
  }
}
