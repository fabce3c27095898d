// RUN: rm -f %t.o && not accc --acc-require-offload -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=error:
// RUN: test ! -e %t.o

float elsewhere(float, ...);

void f(float *a, int n) {
#pragma acc region
  for (int i = 0; i < n; i++)
    a[i] = 1;
    // CHECK: require-offload.c:[[#@LINE+1]]:1: error: this region stays on the host: {{.*}}'elsewhere'
#pragma acc region
  for (int i = 0; i < n; i++)
    a[i] = elsewhere(a[i]);
}
