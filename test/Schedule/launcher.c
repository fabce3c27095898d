// What the host computes around kernels must be what the source would.
// RUN: %simulated %compare %s -Dsize=3 -Dblock=4 -Dname=5
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#ifdef _OPENACC
#include <openacc.h>
#define HAS_DEVICE (acc_get_device_type() != acc_device_host)
#else
#define acc_on_device(type) 1
#define HAS_DEVICE 1
#endif

#define N 100000
static int x[N], y[N];

static void show(int n) {
  unsigned hash = 0;
  for (int i = 0; i < n; i++) hash = hash * 31 + y[i];
  printf("%u\n", hash);
}

static void add(int *to, int value) { *to += value; }

// Inlining gives both sums one name.
static void one_place_twice(int *p, int *q, int n) {
#pragma acc region
  for (int i = 0; i < n; i++) add(p, x[i]), add(q, 2 * x[i]);
  printf("%d\n", *p);
}

static void steered_by_row(int **rows, int n) {
#pragma acc region
  for (int step = 0; step < 2; step++) {
    if (rows[step][1] != 7) break;
    for (int i = 0; i < n; i++) y[i] += i + 1;
    y[0] = y[5];
  }
  show(n);
}

static void on_device(int n) {
  int away = HAS_DEVICE;
#pragma acc region
  if (acc_on_device(acc_device_opencl) == away) {
    for (int i = 0; i < n; i++)
      y[i] += acc_on_device(acc_device_current) + acc_on_device(acc_device_not_host) +
              (away == (acc_on_device(acc_device_cpu) || acc_on_device(acc_device_gpu)));
    y[0] = y[5];
  }
  show(n);
}

// `at` is wild wherever the loop is not entered.
static void loop_not_entered(int *table, int *via, int *at, int n) {
#pragma acc region
  for (int i = 0; i < n; i++) {
    int sum = 0;
    for (int left = i % 3; left > 0; left /= 2) sum += table[via[at[i]]];
    y[i] = sum;
  }
  show(n);
}

// No point of the source reads `never`, so none past a tile's edge may.
static void past_the_tile(int *never, int n) {
#pragma acc region
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      int bits = 1;
      for (int k = 0; k < n; k++) {
        if (bits == 0) bits += never[k];
        bits |= x[i * 40 + k] * x[k * 40 + j];
      }
      y[i * 40 + j] = bits;
    }
  show(n * n);
}

static void guarded_division(int m, int d) {
#pragma acc region
  {
    for (int j = 0; j < 300; j++) y[j] += size * block + name;
    if (d > 0)
      for (int j = 0; j < m / d; j++) y[j] += 2;
  }
  show(300);
}

static void output_before_error(int n) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++) {
    if (i == 3) printf("once\n");
    if (x[i] == 50) exit(0);
  }
}

int main(void) {
  int total = 0, row[2] = {0, 7}, *rows[2] = {row, row}, at[100];
  for (int i = 0; i < N; i++) x[i] = i % 100;
  for (int i = 0; i < 100; i++) at[i] = i % 3 ? i : INT_MAX;
  one_place_twice(&total, &total, 100);
  steered_by_row(rows, N);
  on_device(N);
  loop_not_entered(x, x, at, 100);
  past_the_tile(NULL, 40);
  guarded_division(INT_MIN, -1);
  output_before_error(100);
}
