// A construct's own `reduction` starts at the identity, on a device and on the
// host.
// RUN: accc --acc-require-offload -Wall -Werror %s -o %t
// RUN: %simulated ACCC_OFFLOAD=always %t | FileCheck %s --check-prefixes=CHECK,GANGS
// RUN: env ACC_DEVICE_TYPE=host %t | FileCheck %s
// RUN: accc++ -x c++ --acc-host-compiler=g++ %s -o %t && env ACC_DEVICE_TYPE=host %t | FileCheck %s
#include <stdio.h>

int main(void) {
  int sum = 7, product = 7, all = 6, any = 1, odd = 5, every = 0, some = 1;
#pragma acc serial reduction(+:sum) reduction(*:product) reduction(&:all) \
    reduction(|:any) reduction(^:odd) reduction(&&:every) reduction(||:some)
  sum = 1, product = 2, all = 3, any = 4, odd = 1, every = 1, some = 0;
  printf("%d %d %d %d %d %d %d\n", sum, product, all, any, odd, every, some);
  // CHECK: 8 14 2 5 4 0 1

  signed char high = 3;
  unsigned short low = 9;
  float peak = 2;
  double seen[3];
#pragma acc parallel reduction(max:high, peak) reduction(min:low) copyout(seen)
  {
    seen[0] = high, seen[1] = low, seen[2] = peak;
    high = 1, low = 4, peak = 5;
  }
  printf("%g %g %g %d %d %g\n", seen[0], seen[1], seen[2], high, low, peak);
  // CHECK-NEXT: -128 65535 -inf 3 4 5

  int table[2][2] = {{1, 2}, {3, 4}}, row[4] = {1, 2, 3, 4}, *part = row;
  struct { int count; double sides[2]; } shape = {1, {2, 3}};
#pragma acc serial reduction(+:table, part[1:2], shape)
  table[1][0] = 10, part[2] = 20, shape.sides[1] = 30, shape.count++;
  printf("%d %d %d %d %d %g\n", table[0][1], table[1][0], row[1], row[2],
         shape.count, shape.sides[1]);
  // CHECK-NEXT: 2 13 2 23 2 33

  sum = 100;
#pragma acc parallel reduction(+:sum)
  {
    sum = 0;
#pragma acc loop
    for (int i = 0; i < 200; i++)
      sum += i;
  }
  product = 3;
#pragma acc serial reduction(+:product)
  product *= 5;
  printf("%d %d\n", sum, product);
  // CHECK-NEXT: 20000 3

#pragma acc parallel num_gangs(4) reduction(+:product)
  product = 1;
  printf("%d\n", product);
  // GANGS-NEXT: 7
}
