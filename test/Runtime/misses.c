// Kernels check the accesses whose ranges are guessed or stated. After a miss
// the host runs the region, from the values that it started with.
// RUN: %simulated %compare %s
// RUN: accc %s -o %t
// RUN: %simulated env ACCC_OFFLOAD=always ACC_NOTIFY=1 ACCC_SCHEDULE=gpu ACCC_MEMORY=separate \
// RUN:   ACCC_RESIDENCY=off %t 2>&1 >/dev/null | FileCheck %s
// RUN: not %simulated env ACCC_MEMORY=separate %t late 2>&1 | FileCheck %s --check-prefix=LATE
#include <stdio.h>
#include <stdlib.h>

enum { N = 500 };

static int *filled(int n, int step, int most) {
  int *v = malloc(n * sizeof *v);
  for (int i = 0; i < n; i++) v[i] = i * step % most;
  return v;
}

static void print(const int *v, int n) {
  long sum = 0;
  for (int i = 0; i < n; i++) sum += v[i] * (i % 7 + 1L);
  printf("%ld\n", sum);
}

struct table { int count; int value[4]; };

// The declared size serves until it is too small; then a pass finds the extent.
// CHECK:      launch kernel {{.*}} function=gather
// CHECK-NEXT: launch kernel {{.*}} function=gather
// CHECK-NEXT: host run {{.*}} function=gather {{.*}} cause=it went outside the range of 't->value' that is on the device
// CHECK-NEXT: launch kernel {{.*}} function=gather
// CHECK-NOT:  host run {{.*}} function=gather
static void gather(int *y, const struct table *t, const int *at) {
#pragma acc region
  for (int i = 0; i < N; i++) y[i] += t->value[at[i]];
}

// CHECK: host run {{.*}} function=tally {{.*}} cause=it went outside the range of 't->value' that is on the device
static void tally(struct table *t, const int *at) {
#pragma acc region
  for (int i = 0; i < N; i++) t->value[at[i]] += t->count;
}

// CHECK-NEXT: launch kernel {{.*}} function=by_remainder
static void by_remainder(struct table *t, const int *x) {
#pragma acc region
  for (int i = 0; i < N; i++) t->count += x[i], t->value[x[i] % 4]++;
}

// What a miss reads in place of the data is a divisor, a subscript and a link.
// CHECK: host run {{.*}} function=misled
static void misled(int *y, const struct table *t, const int *at) {
#pragma acc region
  for (int i = 0; i < N; i++) {
    int own[3] = {i, 2, 3}, value = t->value[at[i]], steps = 0;
    for (int link = value; link % 2 == 0; link /= 2) steps++;
    y[i] = 1000 / value + steps + own[(value - 1) / 1000 - (value < 1) * (1 << 28)];
  }
}

// Only one member of a team misses, and the steps that follow have barriers.
// CHECK: host run {{.*}} function=in_teams
static void in_teams(int *y, const struct table *t, const int *at) {
#pragma acc parallel loop gang
  for (int r = 0; r < 5; r++) {
    int sum = 0, root = 0;
#pragma acc loop vector reduction(+:sum)
    for (int i = 0; i < N / 5; i++) sum += t->value[at[i]];
    while (root * root * root < sum + r) root++;
    for (int step = 0; step < root; step++) {
#pragma acc loop vector
      for (int i = 0; i < N / 5; i++) y[r * (N / 5) + i] += step;
    }
  }
}

// The search must not take what it cannot read for a mismatch.
static int find(const struct table *t, int key) {
  int found = -1;
#pragma acc region
  for (int i = 0; i < N; i++)
    if (t->value[i] == key) {
      found = i;
      break;
    }
  return found;
}

// CHECK: warning: it went outside the range of 'x' that is on the device; the host runs the region
static void too_short(int n, int *y, const int *x, const int *at) {
#pragma acc parallel loop present(x[0:10], y[0:n])
  for (int i = 0; i < n; i++) y[i] += x[at[i]];
}

// CHECK: host run {{.*}} function=solve {{.*}} cause=the pass over subscripts met memory that cannot be read
static int solve(int *x, int *y, const int *start, const int *column) {
  int steps = 0, left = 0;
#pragma acc region
  {
    for (int i = 0; i < N; i++) left += x[i];
    while (left > 0) {
      for (int r = 0; r < N; r++) {
        int sum = 0;
        for (int k = start[r]; k < start[r + 1]; k++) sum += x[column[k]];
        y[r] = sum / 4;
      }
      left = 0;
      for (int i = 0; i < N; i++) x[i] = y[i], left += y[i];
      steps++;
    }
  }
  return steps;
}

// A clean run vouches for later ones, but only while `at` and `n` stay the same.
// CHECK:      launch kernel {{.*}} function=repeat
// CHECK-NEXT: launch kernel {{.*}} function=repeat
// CHECK-NEXT: launch kernel {{.*}} function=repeat
// CHECK:      host run {{.*}} function=repeat
// CHECK:      host run {{.*}} function=repeat
static void repeat(int *y, const int *x, int *at) {
  at[N - 1] = 20;
#pragma acc data copyin(x[0:10], at[0:N]) copy(y[0:N])
  for (int round = 0; round < 5; round++) {
    int n = round == 2 ? N : N - 1;
    if (round == 4) {
      at[0] = 30;
#pragma acc update device(at[0:1])
    }
#pragma acc kernels
    for (int i = 0; i < n; i++) y[i] += x[at[i]];
  }
}

// Old values of a large array are kept only in a construct's first run.
// LATE: error: it went outside the range of 'x' that is on the device; the host no longer has the region's input in 'y'
static void miss_late(void) {
  enum { Many = 100000 };
  int *x = filled(20, 1, 20), *y = filled(Many, 1, 9);
#pragma acc data copyin(x[0:10]) copy(y[0:Many])
  {
    too_short(Many, y, x, filled(Many, 1, 10));
    too_short(Many, y, x, filled(Many, 1, 11));
  }
}

int main(int count, char **words) {
  if (count > 1) miss_late();
  struct table *t = malloc(sizeof *t + N * sizeof(int));
  t->count = 3;
  for (int i = 0; i < N; i++) t->value[i] = 1 + i * 7 % 501;
  int *y = filled(N, 3, 11), *near = filled(N, 3, 4), *far = filled(N, 37, N);
#pragma acc data copy(y[0:N])
  {
    gather(y, t, near);
    gather(y, t, far);
    gather(y, t, far);
  }
  print(y, N);
  printf("%d\n", find(t, t->value[300]));
  tally(t, far);
  by_remainder(t, far);
  print(t->value, N);
  misled(y, t, far);
  int *mostly_near = filled(N, 1, 4);
  mostly_near[9] = 20;
  in_teams(y, t, mostly_near);
  print(y, N);

#pragma acc data copyin(far[0:10]) copy(y[0:N])
  too_short(N, y, far, filled(N, 7, N));
  print(y, N);

  int *start = filled(N + 1, 1, N + 1);
  for (int r = 0; r <= N; r++) start[r] *= 4000000;
  printf("%d\n", solve(filled(N, 0, 1), y, start, near));
  repeat(y, far, near);
  print(y, N);
}
