// RUN: %compare %s | FileCheck %s
#include <stdio.h>

enum { N = 120 };
static long a[N * N], b[N * N], grid[N][N];

static void show(void) {
  long sum = 0;
  for (int i = 0; i < N * N; i++)
    sum += (a[i] + 3 * b[i] + 5 * grid[i / N][i % N]) % 1000003 * (i % 7 + 1);
  printf("%ld\n", sum);
}

// CHECK-LABEL: evenAndOdd:
// CHECK: Loop is parallelizable
static void evenAndOdd(int n) {
#pragma acc region
  for (int i = 0; i < n; i++) a[2 * i] = a[2 * i + 1] + 1;
}

// CHECK-LABEL: halves:
// CHECK: Loop is parallelizable
static void halves(int n) {
#pragma acc region
  for (int i = 0; i < n; i++) a[i] = a[2 * n - 1 - i] * 2;
}

// CHECK-LABEL: meetsInTheMiddle:
// CHECK: Loop carried dependence of 'a' prevents parallelization
// CHECK-NEXT: 'a[i]' (written at line [[@LINE+3]]) and a later iteration's 'a[2 * n - 3 - i]' (read
static void meetsInTheMiddle(int n) {
#pragma acc region
  for (int i = 0; i < n; i++) a[i] = a[2 * n - 3 - i] + i;
}

// CHECK-LABEL: doubling:
// CHECK: Loop carried dependence of 'b' prevents parallelization
static void doubling(int n) {
#pragma acc region
  for (int i = 0; i < n; i++) b[2 * i] = b[i] + 1;
}

// CHECK-LABEL: pitched:
// CHECK: Tested at launch: the rows of 'p' do not run into each other
// CHECK: #pragma acc for parallel
// CHECK: #pragma acc for parallel
static void pitched(long *p, int rows, int cols, int pitch) {
#pragma acc region
  for (int r = 0; r < rows; r++)
    for (int c = 0; c < cols; c++) p[r * pitch + c] = p[r * pitch + c] * 3 % 1009 + r;
}

// CHECK-LABEL: withHalo:
// CHECK-NOT: Loop carried
// CHECK: Accelerator kernel generated
static void withHalo(long *p, int n) {
#pragma acc region
  for (int r = 1; r <= n; r++) {
    p[r * (n + 2)] = p[r * (n + 2) + n];
    p[r * (n + 2) + n + 1] = p[r * (n + 2) + 1];
  }
}

// CHECK-LABEL: strided:
// CHECK: Tested at launch
// CHECK: Accelerator kernel generated
static void strided(long *p, int n, int step) {
#pragma acc region
  for (int i = 0; i < n; i++) p[i * step] = p[i * step] * 2 % 1013 + i;
}

// CHECK-LABEL: partOfAFixedArray:
// CHECK-NOT: Loop carried
// CHECK: Accelerator kernel generated
static void partOfAFixedArray(int n) {
#pragma acc region
  for (int i = 0; i < n; i++)
    for (int j = 0; j < i; j++) grid[i][j] = grid[j][i] + i;
}

// CHECK-LABEL: edgesAndDiagonal:
// CHECK-NOT: Loop carried
// CHECK: Accelerator kernel generated
static void edgesAndDiagonal(int n) {
#pragma acc region
  for (int i = 0; i < n; i++) {
    grid[i][0] += 1;
    grid[i][n - 1] = grid[i][0] * 2;
    for (int j = 1; j < i; j++) grid[i][j] += grid[i][i];
  }
}

// CHECK-LABEL: withUnsigned:
// CHECK-NOT: Loop carried
// CHECK: Accelerator kernel generated
static void withUnsigned(long *p, unsigned n) {
#pragma acc region
  for (unsigned i = 0; i < n; i++)
    for (unsigned j = i + 1; j < n; j++) p[i * n + j] += j;
}

// CHECK-LABEL: narrowIndex:
// CHECK-NOT: Loop carried
// CHECK: Accelerator kernel generated
static void narrowIndex(long *p, size_t rows, size_t cols) {
#pragma acc region
  for (size_t r = 0; r < rows; r++)
    for (size_t c = 0; c < cols; c++) {
      int at = r * cols + c;
      p[at] = p[at] * 5 % 1031 + c;
    }
}

// CHECK-LABEL: twoParts:
// CHECK: Tested at launch: the parts of 'a' that a loop reads and writes are apart
// CHECK: Loop is parallelizable
static void twoParts(int to, int from, int n) {
#pragma acc region
  for (int i = 0; i < n; i++) a[to + i] = a[from + i] + 1;
}

// CHECK-LABEL: blocksOfAnySize:
// CHECK-NOT: Loop carried
// CHECK: Accelerator kernel generated
static void blocksOfAnySize(int n, int size) {
#pragma acc region
  for (int start = 0; start < n; start += size)
    for (int i = start; i < start + size && i < n; i++) b[i] = b[i] * 3 % 1033 + start;
}

// CHECK-LABEL: wrapsOnPurpose:
// CHECK: Loop carried dependence of 'b'
static void wrapsOnPurpose(int n) {
#pragma acc region
  for (int i = 0; i < n; i++) b[(unsigned char)i] = b[(unsigned char)i] * 3 % 1019 + i;
}

int main(void) {
  for (int i = 0; i < N * N; i++) a[i] = i % 97, b[i] = i % 89, grid[i / N][i % N] = i % 83;
  evenAndOdd(500), show();
  halves(700), show();
  meetsInTheMiddle(300), show();
  doubling(400), show();
  pitched(a, 50, 70, 100), pitched(a, 50, 70, 69), pitched(a, 50, 70, 0), show();
  pitched(a + 9000, 50, 70, -100), show();
  withHalo(b, 100), show();
  strided(a, 300, 7), strided(a, 300, 0), strided(a + 5000, 300, -3), show();
  partOfAFixedArray(100), show();
  edgesAndDiagonal(100), show();
  withUnsigned(b, 90), show();
  narrowIndex(a, 70, 110), show();
  twoParts(3000, 0, 2000), twoParts(5, 0, 2000), twoParts(0, 5, 2000), show();
  blocksOfAnySize(5000, 37), show();
  wrapsOnPurpose(1000), show();
}
