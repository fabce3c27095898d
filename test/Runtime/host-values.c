// Values of the host that the device's copy must not replace.
// RUN: %simulated %compare %s
// RUN: accc %s -o %t
// RUN: %simulated env ACCC_OFFLOAD=always ACCC_MEMORY=separate ACC_NOTIFY=1 \
// RUN:   %t 2>&1 >/dev/null | FileCheck %s
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

static void print(const int *v, int n) {
  long sum = 0;
  for (int i = 0; i < n; i++)
    sum += v[i] * (i % 7 + 1L);
  printf("%ld\n", sum);
}

static const int table[4] = {1, 2, 3, 4};
static const struct {
  int scale, grid[2][4];
} model = {3, {{1, 2, 3, 4}, {5, 6, 7, 8}}};
static int upper[50], lower[50];
static int *const halves[2] = {upper, lower};

// CHECK: launch kernel {{.*}} function=constants
static void constants(const int *t, const int *row) {
#pragma acc data copy(table, halves[0:2][0:50]) copyout(model.grid[1])
  {
#pragma acc parallel loop
    for (int i = 0; i < 50; i++)
      upper[i] = t[i % 4], lower[i] = row[i % 4];
#pragma acc update self(table[1:2])
  }
#pragma acc enter data copyin(model)
#pragma acc exit data copyout(model)
  print(upper, 50), print(lower, 50);
}

struct list {
  int length, *items;
};

// CHECK-COUNT-2: launch kernel {{.*}} function=read_only
static void read_only(char *text, int (*grid)[4], struct list *list, int *pages,
                      int n) {
#pragma acc data copy(text[0:50], grid[0:2][1:2], list[0:1], list->items[0:50])
  {
#pragma acc parallel loop
    for (int i = 0; i < 50; i++)
      list->items[i] = text[i] + grid[i % 2][1] + list->length;
#pragma acc update self(list[0:1], text[0:50]) async
#pragma acc wait
  }
#pragma acc enter data copyin(pages[0:n])
#pragma acc exit data copyout(pages[0:n])
#pragma acc kernels
  for (int i = 0; i < 50; i++) {
    if (text[i] < 'a')
      text[i] += 32;
    lower[i] = text[i];
  }
  print(upper, 50), print(lower, 50);
}

// CHECK: host run {{.*}} function=first_values
static void first_values(void) {
  int k = 1, unnamed = 1, w[2] = {1, 2}, heap[2] = {3, 4}, *p = heap, out[50];
#pragma acc enter data copyin(unnamed)
#pragma acc data copyin(k, w, heap) copyout(out)
  {
    k = 5, unnamed = 6, w[1] = 70, heap[1] = 800;
#pragma acc parallel loop
    for (int i = 0; i < 50; i++)
      out[i] = i;
#pragma acc parallel firstprivate(k, w, p[0:2])
    {
      unnamed += rand() < 0;
      for (int i = 0; i < 50; i++)
        out[i] += k + unnamed + w[1] + p[1];
    }
  }
#pragma acc exit data delete(unnamed)
  print(out, 50);
}

static int plane[20][30], cube[6][7][8];

// CHECK: launch kernel {{.*}} function=inner_block
static void inner_block(int skipped) {
#pragma acc data region copy(plane[1:18][1:28])
  {
#pragma acc region
    for (int i = 1; i < 19; i++)
      for (int j = 1; j < 29; j++)
        if (i * j != skipped)
          plane[i][j] = i + j + skipped;
    for (int i = 0; i < 20; i++)
      plane[i][0] = plane[i][29] = 7 + skipped;
  }
  print(plane[0], 600);
}

// CHECK: launch kernel {{.*}} function=updated_block
static void updated_block(int depth) {
#pragma acc data copy(cube[1:4][2:3][0:depth])
  {
    for (int i = 0; i < 6; i++)
      cube[i][1][0] = cube[i][5][7] = depth;
#pragma acc update device(cube[1:4][2:3][0:depth])
#pragma acc parallel loop collapse(3)
    for (int i = 1; i < 5; i++)
      for (int j = 2; j < 5; j++)
        for (int k = 0; k < depth; k++)
          cube[i][j][k] += i + j * k;
#pragma acc update self(cube[1:2][2:3][0:depth])
    print(cube[1][0], 2 * 7 * 8);
  }
  print(cube[0][0], 6 * 7 * 8);
}

int main(void) {
  constants(table, model.grid[1]);
  static const struct list list = {50, upper};
  read_only("abcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyz",
            (void *)model.grid, (void *)&list,
            mmap(0, 20 << 20, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0),
            5 << 20);
  first_values();
  inner_block(0), inner_block(18 * 28);
  updated_block(5), updated_block(8);
}
