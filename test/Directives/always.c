// With `always`, data moves although it is present; and only once if it is not.
// RUN: accc %s -o %t
// RUN: env ACCC_OFFLOAD=always ACCC_MEMORY=separate ACC_NOTIFY=3 %simulated %t 2>&1 | FileCheck %s
// RUN: not accc -fsyntax-only -DWRONG %s 2>&1 | FileCheck %s --check-prefix=WRONG
#include <stdio.h>

enum { N = 100 };
static int x[N];

static void add(void) {
#pragma acc parallel loop present(x)
  for (int i = 0; i < N; i++) x[i] += 1;
}

static void show(const char *what) { fprintf(stderr, "%s %d\n", what, x[9]); }

int main(void) {
  // CHECK: upload
  // CHECK-NOT: upload
  // CHECK: launch kernel
  // CHECK: download
  // CHECK-NOT: download
  // CHECK: absent 1
#pragma acc data copy(always: x)
  add();
  show("absent");

#pragma acc enter data copyin(x)
  x[9] = 10;
#pragma acc data copy(alwaysin, capture: x)
  add();
  // CHECK: in 10
  show("in");
#pragma acc data copy(alwaysout: x)
  add();
  // CHECK: out 12
  show("out");

  x[9] = 20;
#pragma acc enter data copyin(always, readonly: x)
  add();
#pragma acc exit data copyout(always: x)
  // CHECK: dynamic 21
  show("dynamic");

  x[9] = 30;
#pragma acc parallel loop copy(always: x)
  for (int i = 0; i < N; i++) x[i] *= 2;
  // CHECK: compute 60
  show("compute");
#ifdef WRONG
  // WRONG: unknown 'copyin' keyword 'alwaysout'
#pragma acc enter data copyin(readonly, alwaysout: x)
#endif
}
