// Two sweeps in one kernel. The arrays' edges differ, and both are results.
// RUN: %compare --all-regions %s | FileCheck %s
// RUN: accc %s -o %t && gcc -w %s -o %t.plain && %t.plain > %t.expected
// RUN: %simulated ACCC_OFFLOAD=always ACCC_SCHEDULE=gpu ACCC_WAYS=vectors,rows ACC_NOTIFY=1 \
// RUN:   %t 2> %t.err | diff - %t.expected
// RUN: grep -c 'launch.*function=relax' %t.err | FileCheck %s --check-prefix=LAUNCHES
//
// 0, 1, 2, 3, 4 and 7 steps would be 34 launches.
// LAUNCHES: {{^}}24
#include <stdio.h>

enum { Size = 44000 };
static _Alignas(16) unsigned a[Size], b[Size], c[Size];

// CHECK-LABEL: relax:
// CHECK: two sweeps of the time loop run as one
static void relax(int steps, int rows, int n) {
#pragma acc region
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < rows - 1; i++)
      for (int j = 1; j < n - 1; j++)
        b[i * n + j] = a[(i - 1) * n + j] + 3 * a[(i + 1) * n + j] +
                       5 * a[i * n + j - 1] + c[i * n + j] * a[i * n + j + 1];
    for (int i = 1; i < rows - 1; i++)
      for (int j = 1; j < n - 1; j++)
        a[i * n + j] = b[i * n + j] - 7 * b[(i - 1) * n + j + 1] + j;
  }
}

// Past the end of a row lies the next one's start, which the sweep has written.
// CHECK-LABEL: wrap:
// CHECK: two sweeps of the time loop run as one
static void wrap(int steps, int rows, int n, int pitch) {
#pragma acc region
  for (int t = 0; t < steps; t++) {
    for (int i = 0; i < rows; i++)
      for (int j = 0; j < n; j++)
        b[i * pitch + j] = a[i * pitch + j] + 3 * a[(i + 1) * pitch + j + 1];
    for (int i = 0; i < rows; i++)
      for (int j = 0; j < n; j++)
        a[i * pitch + j] = b[i * pitch + j + 1] ^ b[i * pitch + j];
  }
}

static void show(void) {
  unsigned hash = 0;
  for (int i = 0; i < Size; i++) {
    hash = (hash * 31 + a[i]) * 17 + b[i];
    a[i] = i * 7 % 13, b[i] = i % 11 + 20, c[i] = i % 3;
  }
  printf("%u\n", hash);
}

int main(void) {
  int steps[] = {0, 1, 2, 3, 4, 7};
  show();
  for (int run = 0; run < 6; run++)
    relax(steps[run], 201 + run, 200 + run % 2), show();
  for (int pitch = 200; pitch < 202; pitch++)
    wrap(5, 200, 200, pitch), show();
}
