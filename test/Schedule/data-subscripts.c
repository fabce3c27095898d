// Loops whose subscripts hold data, each beside one that must stay in order.
// RUN: %simulated %compare --anywhere %s | FileCheck %s
#include <stdio.h>

#define N 600
#define MAX(a, b) ((a) > (b) ? (a) : (b))

typedef struct { int r[2], f[2]; } Atom;
static Atom at[N];
static int next[N], nb[4 * N], wt[12], t[40 * N];

static void show(void) {
  unsigned sum = 0;
  for (int i = 0; i < N; i++) sum = sum * 31 + at[i].f[0] + 7 * at[i].f[1];
  for (int i = 0; i < 40 * N; i++) sum = sum * 31 + t[i];
  printf("%u\n", sum);
  for (int i = 0; i < N; i++) at[i] = (Atom){{i % 17, i % 5}, {1, 2}};
  for (int i = 0; i < 40 * N; i++) t[i] = i * 7 % 23;
}

// CHECK-LABEL: members:
static void members(int n) {
#pragma acc region
  // CHECK: [[@LINE+1]], Loop is parallelizable
  for (int i = 0; i < n; i++)
    for (int j = next[i]; j != -1; j = next[j])
      for (int k = 0; k < 2; k++) at[i].f[k] += at[j].r[0];
  show();
#pragma acc region
  // CHECK: [[@LINE+1]], Loop carried dependence of 'at'
  for (int i = 0; i < n; i++)
    for (int j = next[i]; j != -1; j = next[j]) at[i].r[0] ^= at[j].r[0];
  show();
}

// CHECK-LABEL: half_list:
static void half_list(int n) {
#pragma acc region
  // CHECK: Atomic updates generated for 'at'
  for (int i = 0; i < n; i++)
    for (int k = 0; k < 4; k++) {
      int j = nb[4 * i + k];
      for (int c = 0; c < 2; c++) {
        int d = at[j].r[c] - at[i].r[c];
        at[i].f[c] += d;
        at[j].f[c] -= d;
      }
    }
  show();
#pragma acc region
  // CHECK: [[@LINE+1]], Loop carried dependence of 'at'
  for (int i = 0; i < n; i++) at[nb[i]].f[0] += at[i].f[0] % 5;
  show();
}

// A negative weight reaches into the row that is being written.
// CHECK-LABEL: knapsack:
static void knapsack(int n, int m) {
#pragma acc region
  // CHECK: after a test that no shift is negative
  for (int i = 0; i <= n; i++)
    for (int w = 0; w < m; w++)
      if (i == 0)
        t[i * m + w] = 0;
      else if (wt[i - 1] <= w)
        t[i * m + w] = MAX(i + t[(i - 1) * m + w - wt[i - 1]], t[(i - 1) * m + w]);
      else
        t[i * m + w] = t[(i - 1) * m + w];
  show();
}

// CHECK-LABEL: align:
static void align(int n, int m) {
  int best = 0, bi = 0, bj = 0;
#pragma acc region
  // CHECK: Loops skewed into a wavefront
  for (int i = 1; i < n; i++)
    for (int j = 1; j < m; j++) {
      int h = MAX(t[(i - 1) * m + j], t[i * m + j - 1]) + (i * j % 3 - 1);
      t[i * m + j] = h;
      if (h > best) best = h, bi = i, bj = j;
    }
  printf("%d %d %d\n", best, bi, bj);
  show();
  // The next row overwrites what would be read back.
  best = 0;
#pragma acc region
  for (int i = 1; i < n; i++)
    for (int j = 1; j < m; j++) {
      int h = (t[j] + t[j - 1] + i) % 1000;
      t[j] = h;
      if (h > best) best = h, bi = i, bj = j;
    }
  printf("%d %d %d\n", best, bi, bj);
  show();
}

// CHECK-LABEL: columns:
static void columns(int h, int w, int pitch, int c) {
#pragma acc region
  // CHECK-NOT: wavefront
  // CHECK: [[@LINE+2]], Loop is parallelizable
  for (int y = 1; y < h; y++)
    for (int x = 0; x < w; x++) t[(y * pitch + x) * c] ^= t[((y - 1) * pitch + x) * c];
  // CHECK-NOT: wavefront
  show();
}

// CHECK-LABEL: relax:
static void relax(int n) {
  for (int round = 0; round < 2; round++) {
    int changed = 0;
#pragma acc region
    // CHECK: Whether an element will change is found first
    for (int e = 0; e < n; e++)
      if (e % 19 < t[nb[e]]) t[nb[e]] = e % 19, changed = 1;
    printf("%d\n", changed);
  }
  show();
  int last = 0;
#pragma acc region
  // CHECK: [[@LINE+1]], Loop carried dependence of 't'
  for (int e = 0; e < n; e++)
    if (e % 19 < t[nb[e]]) t[nb[e]] = e % 19, last = e;
  printf("%d\n", last);
  show();
}

// CHECK-LABEL: whole_elements:
static void whole_elements(int n) {
#pragma acc region
  // CHECK: The last iteration to store to an element is found first
  for (int i = 0; i < n; i++) at[nb[i]].f[0] = i, at[nb[i]].f[1] = -i;
  show();
#pragma acc region
  // CHECK: [[@LINE+1]], Loop carried dependence of 't'
  for (int i = 0; i < n; i++) t[nb[i]] = i, t[nb[i] + 1] = -i;
  show();
}

int main(void) {
  for (int i = 0; i < N; i++) next[i] = i % 10 ? i - 1 : -1;
  for (int i = 0; i < 4 * N; i++) nb[i] = i * 7 % 97;
  for (int i = 0; i < 12; i++) wt[i] = 3 + i * 7 % 23;
  show();
  members(N);
  half_list(N);
  knapsack(12, N);
  wt[5] = -40;
  knapsack(12, N);
  align(30, 50);
  columns(20, 90, 100, 2);
  columns(20, 90, 30, 2);
  relax(4 * N);
  whole_elements(4 * N);
}
