// Values at the ends of their types. A region whose test fails at launch runs on
// the host, and the rest must give a kernel the same answer.
// RUN: %simulated %compare %s
#include <limits.h>
#include <stdint.h>
#include <stdio.h>

enum { N = 64 };
static int a[N], b[N];

static void show(const char *name, long more) {
  unsigned long sum = 0;
  for (int i = 0; i < N; i++) {
    sum = sum * 1000003 + b[i];
    b[i] = 0;
  }
  printf("%s %lx %ld\n", name, sum, more);
}

static void saturating(int limit) {
#pragma acc region
  for (int i = 0; i < N; i++) {
    int x = a[i], y = a[N - 1 - i];
    b[i] = x > INT_MAX - y ? INT_MAX : x + y;
    b[i] ^= (x < limit ? x + 1 : limit) / 2;
    b[i] ^= (-x - 1 < INT_MIN + y ? INT_MIN : -x - 1 - y) / 4;
  }
  show("saturating", 0);
#pragma acc region
  for (int i = 0; i < N; i++) b[i] = i > INT_MAX - limit ? INT_MAX : i + limit;
  show("saturating counter", 0);
}

static void empty_range(int lo, int hi) {
  int k = 0;
#pragma acc region
  for (int i = lo; i < hi; i++) b[k++] = i;
  show("up", k);
#pragma acc region
  for (int i = lo; i < hi; i += 2) b[i & 63] = 1;
  show("by two", 0);
#pragma acc region
  for (int i = hi; i > lo; i--) b[i & 63] = 1;
  show("down", 0);
#pragma acc region
  for (int i = hi; i > 5; i--) b[i & 63] = 1;
  show("down to five", 0);
}

static void empty_long_range(long lo, long hi) {
#pragma acc region
  for (long i = lo; i < hi; i += 2) b[i & 63] = 1;
  show("long by two", 0);
}

static void top_bit(uint64_t lo, uint64_t hi) {
#pragma acc region
  for (uint64_t i = lo; i < hi; i++) b[i - lo] = 1;
  show("across", 0);
#pragma acc region
  for (uint64_t i = hi; i > lo; i--) b[i - lo] = 1;
  show("back across", 0);
#pragma acc region
  for (uint64_t x = 0; x < hi; x += 1ULL << 60) b[x >> 60] = 1;
  show("in strides", 0);
}

static void tested_last(void) {
#pragma acc region
  for (int i = 0; i < N; i++) {
    int j = 5;
    do b[i] += j++;
    while (j < 3 && a[0] == 0);
    j = 5;
    do b[i] += j++;
    while (a[0] != 7 && j < 3);
  }
  show("tested last", 0);
}

int main(void) {
  for (int i = 0; i < N; i++) a[i] = i % 3 ? INT_MAX - i % 2 * i : i;
  saturating(INT_MAX);
  saturating(255);
  empty_range(INT_MAX, INT_MIN);
  empty_range(3, 40);
  empty_long_range(LONG_MAX, LONG_MIN);
  empty_long_range(3, 40);
  top_bit((1ULL << 63) - 5, (1ULL << 63) + 5);
  top_bit(3, 40);
  tested_last();
}
