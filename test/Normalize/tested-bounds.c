// An extreme bound fails a launch test, or leads into an error branch.
// RUN: %simulated %compare %s
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

static int a[64], b[64];

static void neighbours(int n, long m) {
#pragma acc region
  for (int i = 0; i + 1 < n; i++) a[i] += i;
#pragma acc region
  for (long i = 1; i < m; i += 2) a[i] += 3;
}

static void capped(int cap, int n) {
#pragma acc region
  for (int i = 0; i <= cap && i < n; i++) a[i] += 5;
}

static void keys(unsigned long first, unsigned long last) {
#pragma acc region
  for (unsigned long key = first; key != last; key++) a[key - first] += key % 7;
}

static void overrun(void) {
  int sum = 0;
  for (int i = 0; i < 64; i++) sum += a[i] * i + b[i];
  printf("ran over: %d\n", sum);
}

// `count[i] - 1` is huge for an empty row.
static void checked(const unsigned long *count, int n) {
#pragma acc region
  for (int i = 0; i < n; i++)
    for (unsigned long j = 0; j < count[i] - 1; j++) {
      if (j >= 8) exit(0);
      b[i * 8 + j] += 1;
    }
}

int main(void) {
  atexit(overrun);
  neighbours(64, 64);
  neighbours(INT_MIN, LONG_MIN);
  keys(100, 140);
  keys(LONG_MAX - 20UL, LONG_MAX + 20UL);
  capped(9, 64);
  capped(INT_MAX, 64);
  checked((unsigned long[]){3, 4, 2}, 3);
  checked((unsigned long[]){3, 0, 2}, 3);
  puts("no error");
}
