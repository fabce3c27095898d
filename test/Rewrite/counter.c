// __COUNTER__ counts on after a macro that holds a directive.
// RUN: %simulated %compare --all-regions %s
// RUN: %simulated %compare --all-regions %s --acc-host-compiler=gcc
#include <stdio.h>

// clang-format off
#define FILL(value)                                                            \
  _Pragma("acc parallel loop") for (int i = 0; i < 50; i++)                    \
    a[i] += i + value + value + __COUNTER__;

int main(void) {
  int a[50] = {__COUNTER__};
  FILL(0) FILL(__COUNTER__)
  printf("%d %d\n", a[49], __COUNTER__);
}
