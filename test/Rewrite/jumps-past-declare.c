// A jump may pass a `declare`, whose data still ends with its block.
// RUN: %simulated %compare --all-regions %s -Wall -Werror
// RUN: %simulated %compare --all-regions %s --acc-host-compiler=gcc
// RUN: accc++ -x c++ -fsyntax-only %s
#include <stdio.h>

static int a[100];

static void add(int amount) {
#pragma acc parallel loop present(a)
  for (int i = 0; i < 100; i++)
    a[i] += amount + i;
}

static void forward(int skips) {
  if (skips == 2)
    goto middle;
  if (skips == 1)
    goto out;
middle:;
#pragma acc declare copy(a)
  add(1);
out:
  printf("out\n");
}

static void again(int rounds) {
  if (!rounds)
    goto out;
start:;
#pragma acc declare copy(a)
  add(10);
  if (--rounds)
    goto start;
out:;
}

static void cases(int which) {
  switch (which) {
  case 0:
  case 1:;
#pragma acc declare copy(a)
    add(100);
    if (which)
      break;
    add(1000);
  default:;
  }
  printf("%d\n", a[99]);
}

int main(void) {
  for (int k = 0; k < 3; k++) {
    forward(k), again(k);
    printf("%d\n", a[99]);
    cases(k);
  }
}
