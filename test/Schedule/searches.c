// Searches through bare pointers. The arrays end where a page does, and the
// loops' bounds lie far beyond.
// RUN: %compare %s --all-regions | FileCheck %s
#include <limits.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

// CHECK-LABEL: up:
// CHECK: The first iteration that leaves is searched for in parallel
static int up(int n, const int *x, int key) {
  int i;
#pragma acc region
  for (i = 0; i < n; i++)
    if (x[i] == key)
      break;
  return i;
}

// CHECK-LABEL: down:
// CHECK: searched for in parallel
static int down(int from, int to, const int *x, int key) {
  int at = -1;
#pragma acc region
  for (int i = from; i >= to; i--)
    if (x[i] == key) {
      at = i;
      break;
    }
  return at;
}

// CHECK-LABEL: flagged:
// CHECK: searched for in parallel
static int flagged(int n, const int *x, int key) {
  int found = 0, i;
#pragma acc region
  for (i = 0; i <= n && !found; i++)
    if (i > 0 && x[i - 1] == key)
      found = 1;
  return found ? i : -i;
}

// CHECK-LABEL: nested:
// CHECK: searched for in parallel
static int nested(int n, const int *x, int key) {
  int row = -1, column = -1;
#pragma acc region
  for (int i = 0; i < n && row < 0; i++)
    for (int j = 0; j < 32; j++)
      if (x[i * 32 + j] == key) {
        row = i, column = j;
        break;
      }
  return row * 100 + column;
}

// What the iterations past the end of the search assign is not kept.
// CHECK-LABEL: before:
// CHECK: searched for in parallel
static int before(int n, const int *x, int key) {
  int last = -1;
#pragma acc region
  for (int i = 0; i < n; i++) {
    if (x[i] == key)
      break;
    last = x[i];
  }
  return last;
}

// CHECK-LABEL: endless:
// CHECK-COUNT-2: searched for in parallel
static long endless(long from, long least, long most, const int *x, int key) {
  long i, j;
#pragma acc region
  for (i = 0; i <= most; i++)
    if (x[i] == key)
      break;
#pragma acc region
  for (j = from; j >= least; j--)
    if (x[j] == key)
      break;
  return i * 10000 + j;
}

static void search(const int *x, int n) {
  // 0 is what a read outside the array yields.
  for (int key = 0; key < 1000; key += 333)
    printf("%d %d %d %d\n", up(9 * n, x, key), down(n - 1, -n, x, key), flagged(9 * n, x, key),
           nested(n, x, key));
  printf("%d %d %d %d\n", up(n, x, -1), down(n - 1, 0, x, -1), flagged(n, x, -1), up(0, x, 1));
  printf("%d %d %d %ld\n", before(n, x, 1), before(n, x, 70), up(INT_MAX, x, 70),
         endless(n - 1, LONG_MIN, LONG_MAX, x, 70));
}

int main(void) {
  long page = sysconf(_SC_PAGESIZE);
  char *memory = mmap(0, 4 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(memory + page, 2 * page, PROT_READ | PROT_WRITE);
  int *x = (int *)(memory + page), n = 2 * page / sizeof(int);
  for (int i = 0; i < n; i++)
    x[i] = (i + 1) % 1000;
  search(x, n);
#pragma acc data copyin(x[0 : n])
  search(x, n);
}
