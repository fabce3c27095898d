// Under `kernels`, rows may overlap also if their table is from acc_malloc.
// RUN: %simulated %compare %s
// RUN: accc %s -o %t
// RUN: %simulated env ACCC_OFFLOAD=always ACC_NOTIFY=1 ACCC_SCHEDULE=gpu ACCC_MEMORY=separate \
// RUN:   %t 2>&1 >/dev/null | FileCheck %s
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef _OPENACC
#include <openacc.h>
#else
#define acc_malloc malloc
#define acc_memcpy_to_device memcpy
#define acc_memcpy_from_device memcpy
#endif

enum { ROWS = 64, WIDTH = 32 };
static int values[ROWS * WIDTH];

static void update(int **table) {
#pragma acc kernels deviceptr(table)
  for (int r = 0; r < ROWS; r++)
    for (int j = 0; j < WIDTH; j++) table[r][j] = table[r][j] * 3 % 1001 + r;
}

static void follow(int **table, int *pool) {
#pragma acc kernels deviceptr(table, pool)
  for (int r = 1; r < ROWS; r++) pool[r * WIDTH] = table[r - 1][0] + 1;
}

static void nested(int ***planes) {
#pragma acc kernels deviceptr(planes)
  for (int p = 0; p < 2; p++)
    for (int r = 0; r < ROWS / 2; r++)
      for (int j = 0; j < WIDTH; j++) planes[p][r][j] = planes[p][r][j] * 3 % 1001 + r;
}

static void print(int *data, int count) {
  acc_memcpy_from_device(values, data, count * sizeof(int));
  long sum = 0;
  for (int i = 0; i < count; i++) sum += values[i] * (i % 7 + 1L);
  printf("%ld\n", sum);
}

int main(void) {
  int *rows[ROWS], **table = acc_malloc(sizeof rows), *pool = acc_malloc(sizeof values);
  for (int i = 0; i < ROWS * WIDTH; i++) values[i] = i % 19;
  acc_memcpy_to_device(pool, values, sizeof values);

  // CHECK:      launch kernel {{.*}} function=update
  // CHECK-NEXT: launch kernel {{.*}} function=follow
  for (int r = 0; r < ROWS; r++) {
    rows[r] = acc_malloc(WIDTH * sizeof(int));
    acc_memcpy_to_device(rows[r], values + r, WIDTH * sizeof(int));
  }
  acc_memcpy_to_device(table, rows, sizeof rows);
  update(table);
  follow(table, pool);
  print(rows[5], WIDTH);

  // CHECK-NEXT: launch kernel {{.*}} function=update
  // CHECK-NEXT: host run {{.*}} function=follow
  // CHECK-NEXT: host run {{.*}} function=update
  for (int step = WIDTH; step > 0; step -= WIDTH / 2) {
    for (int r = 0; r < ROWS; r++) rows[r] = pool + r * step;
    acc_memcpy_to_device(table, rows, sizeof rows);
    update(table);
    follow(table, pool);
    print(pool, ROWS * WIDTH);
  }

  // CHECK:      launch kernel {{.*}} function=nested
  // CHECK-NEXT: host run {{.*}} function=nested
  int **halves[] = {acc_malloc(sizeof rows / 2), acc_malloc(sizeof rows / 2)};
  int ***planes = acc_malloc(sizeof halves);
  acc_memcpy_to_device(planes, halves, sizeof halves);
  for (int r = 0; r < ROWS; r++) {
    rows[r] = acc_malloc(WIDTH * sizeof(int));
    acc_memcpy_to_device(rows[r], values + r, WIDTH * sizeof(int));
  }
  for (int round = 0; round < 2; round++) {
    for (int p = 0; p < 2; p++)
      acc_memcpy_to_device(halves[p], rows + p * ROWS / 2, sizeof rows / 2);
    nested(planes);
    print(rows[5], WIDTH);
    rows[40] = rows[5];
  }
}
