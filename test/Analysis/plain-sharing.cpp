// What `independent` does not speak for, and the near misses that it does. The
// simulator runs the work-items in a shuffled order.
// RUN: g++ -std=c++20 %s -o %t.plain && %t.plain > %t.expected
// RUN: accc++ -std=c++20 -Minfo=accel %s -o %t 2>&1 | FileCheck %s
// RUN: %simulated ACCC_OFFLOAD=always ACCC_MEMORY=separate %t | diff - %t.expected
// RUN: env ACC_DEVICE_TYPE=host %t | diff - %t.expected
#include <cstdio>

constexpr int N = 600, Rows = 30, Columns = 64;
static int x[N], order[N], y[Rows * Columns], twice, digits[2];

static void show(long result = 0) {
  for (int &each : y)
    result = result * 3 % 1000003 + each, each = 0;
  std::printf("%ld\n", result);
}

// CHECK-LABEL: trusted:
// CHECK-NOT: {{Atomic|implicit|prevents|for seq}}
void trusted(int n, int m, int *to) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    to[order[i]] += x[i];
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    to[(i + 5) % n] += x[i];
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    to[i % m * (n / m) + i / m] += x[i];
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    if (order[i] % 2 && i > 0 && order[i - 1] % 2 == 0)
      to[i] = to[i - 1] + 1;
  show();
}

// CHECK-LABEL: elements:
void elements(int n) {
#pragma acc parallel loop gang vector
  for (int i = 0; i < Rows; i++)
#pragma acc loop
    for (int j = 1; j < Columns; j++)
      y[i * Columns + j] = y[i * Columns + j - 1] + x[i + j];
  show();
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    if (i > y[x[i] % 8])
      y[x[i] % 8] = i;
  show();
#pragma acc parallel loop
  for (int i = 0; i < n; i++) {
    int bin = x[i] / 10;
    if (bin > 7)
      bin = 7;
    y[bin * 20 + order[i] % 20] += i;
  }
  show();
}

void scalars() {
  long called = 0, aliased = 0, odd = 0, even = 0;
  const int *best = x;
#pragma acc parallel
  {
    auto add = [&](int value) { called += value; };
    long &alias = aliased;
#pragma acc loop
    for (int i = 0; i < N; i++) {
      add(x[i]);
      alias += i;
    }
#pragma acc loop
    for (int i = 0; i < N; i++)
      (x[i] % 2 ? odd : even) += x[i];
  }
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    if (x[i] > *best)
      best = x + i;
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    long before = odd;
#pragma acc loop seq private(odd)
    for (int j = 0; j < 2; j++)
      odd = j, y[i] += odd;
    odd = before + x[i];
  }
  show();
  std::printf("%ld %ld %ld %ld %td\n", called, aliased, odd, even, best - x);
}

void private_globals() {
#pragma acc parallel loop private(twice, digits)
  for (int i = 0; i < N; i++) {
    [](int value) { twice = 2 * value, digits[value % 2] = value; }(x[i]);
    y[i] = twice + digits[x[i] % 2];
  }
  show();
}

int main() {
  for (int i = 0; i < N; i++)
    x[i] = (i * 37 + 11) % 97, order[i] = i * 7 % N;
  trusted(N, 20, y);
  elements(N);
  scalars();
  private_globals();
}
