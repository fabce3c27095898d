// A scalar that lacks its reduction clause gives the sequential result, by
// whatever way the loop reaches it. One that is set afresh stays firstprivate.
// RUN: %simulated %compare %s | FileCheck %s --implicit-check-not=warning:
// RUN: g++ -w %s -o %t.plain && %t.plain > %t.expected
// RUN: accc++ %s -o %t && env ACC_DEVICE_TYPE=host %t | diff - %t.expected
#include <algorithm>
#include <cstdio>
#include <tuple>

constexpr int N = 3000;
static int x[N], y[N];

struct Tally {
  long &sum;
  int *negative;
  void add(int value) const {
    sum += value;
    if (value < 0)
      *negative = 1;
  }
};

static void aggregates() {
  long sum = 1, captured = 2, ordered = 3;
  int negative = 0, low = 99, high = -99;
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    Tally{sum, &negative}.add(x[i]);
    [to = &captured](int value) { *to += value; }(x[i] & 3);
    std::tie(low, high) = std::pair(std::min(low, x[i]), std::max(high, x[i]));
  }
  // CHECK: Generating implicit reduction(+:{{.*}}sum)
#pragma acc parallel
  {
    Tally tally{ordered, &negative};
#pragma acc loop seq
    for (int i = 0; i < N; i++)
      tally.add(x[i]);
  }
  std::printf("%ld %ld %ld %d %d %d\n", sum, captured, ordered, negative, low,
              high);
}

static void pointers() {
  long gains = 0, losses = 0, total = 0, count = 0, *to;
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    long *side = &gains;
    if (x[i] < 0)
      side = &losses;
    *side += x[i];
  }
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    to = &total, *to += x[i];
    to = &count, ++*to;
  }
  // CHECK: [[@LINE+2]], {{.*}} prevents parallelization
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    long *sides[] = {&gains, &losses};
    *sides[x[i] & 1] += x[i];
  }
  std::printf("%ld %ld %ld %ld\n", gains, losses, total, count);
}

static void flags() {
  int clipped = 0, entered = 0, never = 0;
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    y[i] = x[i] > 70 ? (clipped = 1, 70) : x[i];
    for (int j = 70; j < x[i]; j++)
      entered = 1;
    for (int j = 100; j < x[i]; j++)
      never = 1;
  }
  std::printf("%d %d %d\n", clipped, entered, never);
}

static void scratch() {
  long part = 5;
  int negative = 0;
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    Tally tally{part, &negative};
    tally.sum = i;
    tally.add(x[i]);
    y[i] = part;
  }
#ifndef _OPENACC
  part = 5;
#endif
  std::printf("%ld %d %d\n", part, negative, y[N - 2]);
}

int main() {
  for (int i = 0; i < N; i++)
    x[i] = (i * 37 + 11) % 97 - 20;
  aggregates();
  pointers();
  flags();
  scratch();
}
