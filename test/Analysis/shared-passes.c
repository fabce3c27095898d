// One pass finds several accesses of an array, each with its own range.
// RUN: %simulated %compare --all-regions %s | FileCheck %s
// CHECK-NOT: Its extent is not known
#include <stdio.h>
#include <stdlib.h>

enum { N = 200, Size = 4 * N };

struct Body { int x, y, mass; };

static void members(int *out, const struct Body *p, const int *near, int n) {
#pragma acc region
  for (int i = 0; i < n; i++) {
    int j = near[i];
    out[i] = p[j].mass * (p[j].x - p[j + N].y);
  }
}

static void insideItself(int *out, const int *next, int n) {
#pragma acc region
  for (int i = 0; i < n; i++) out[i] = next[next[next[i] + N] + 2 * N];
}

static void readHereWriteThere(int *a, const int *at, int n) {
#pragma acc kernels loop independent
  for (int i = 0; i < n; i++) a[at[i] + 2 * N] = a[at[i]] + a[at[i] + N];
}

// The first read is guarded, and the same one is not.
static void repeated(int *out, const int *a, const int *at, int n) {
#pragma acc region
  for (int i = 0; i < n; i++)
    out[i] = (i % 2 ? a[at[i]] : 1) * a[at[i]] + (i == 7 ? a[at[i] + N] : 0);
}

// The host cannot know whether the store runs.
static void guardedByItself(int *a, const int *at, int n) {
#pragma acc kernels loop independent
  for (int i = 0; i < n; i++)
    if (a[at[i]] > a[at[i] + N]) a[at[i]] = -i;
}

// One read needs the pass to go ahead of the loop's test; the other does not.
static void beforeAndInSolver(int *out, const int *a, const int *at, int n) {
#pragma acc region
  {
    for (int i = 0; i < n; i++) out[i] = a[at[i] + 3 * N] % 50;
    while (out[0] < 1000)
      for (int i = 0; i < n; i++) out[i] += 100 + a[at[i]] % 7;
  }
}

// Only the device has the subscripts that lead to the others.
static void throughResident(int *out, const int *a, int *first, const int *second, int n) {
#pragma acc data copy(first[0:n])
  {
#pragma acc region
    for (int i = 0; i < n; i++) first[i] += N;
#pragma acc region
    for (int i = 0; i < n; i++) out[i] = a[second[first[i]] + N] - a[second[first[i]]];
  }
}

static int *filled(int step, int modulus) {
  int *values = malloc(Size * sizeof *values);
  for (int i = 0; i < Size; i++) values[i] = i * step % modulus;
  return values;
}

static void show(const int *values) {
  long sum = 0;
  for (int i = 0; i < Size; i++) sum += (long)values[i] * (i + 1);
  printf("%ld\n", sum);
}

int main(void) {
  int *out = filled(0, 1), *a = filled(37, 1009), *at = filled(7, N);
  struct Body *p = malloc(2 * N * sizeof *p);
  for (int i = 0; i < 2 * N; i++) p[i] = (struct Body){i, 3 * i, i % 5};
  members(out, p, at, N), show(out);
  insideItself(out, at, N), show(out);
  readHereWriteThere(a, at, N), show(a);
  repeated(out, a, at, N), show(out);
  beforeAndInSolver(out, a, at, N), show(out);
  guardedByItself(a, at, N), show(a);
  throughResident(out, a, at, filled(11, 3 * N - 1), N), show(out);
}
