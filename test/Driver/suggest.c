// RUN: accc --acc-suggest -fsyntax-only %s 2>&1 | FileCheck %s --implicit-check-not=note:

void show(float *);

void f(float *a, int n) {
  for (int step = 0; step < 10; step++) {
    // CHECK: suggest.c:[[#@LINE+1]]: note: in f, this loop would run on the device
    for (int i = 0; i < n; i++)
      a[i] += step;
    show(a);
  }
  for (int i = 1; i < n; i++)
    a[i] = a[i - 1] * a[i - 1];
#pragma acc region
  for (int i = 0; i < n; i++)
    a[i] = 0;
}
